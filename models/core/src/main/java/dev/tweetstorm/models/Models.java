package dev.tweetstorm.models;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.UserException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** Finds a model by the name of a bundled one or by its path. */
public final class Models {
    private static final Set<String> BUNDLED = Set.of("default", "thesis");

    /** Loading holds the file, its values and an engine's copy at once, beside the tweets. */
    private static final int HEAP_PER_BYTE = 6;

    private static final int HEAD_BYTES = 128;
    private static final List<ModelFamily> FAMILIES =
            ServiceLoader.load(ModelFamily.class, Models.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Models() {}

    /** A model of any family. {@code memory} bounds the weights that it holds, if it keeps them on disk. */
    public static Model load(String nameOrPath, long memory) {
        if (isBundled(nameOrPath) || !Files.isRegularFile(Path.of(nameOrPath))) {
            return load(nameOrPath);
        }
        try {
            return read(nameOrPath, Path.of(nameOrPath), memory);
        } catch (IOException e) {
            throw UserException.cannot("read model " + nameOrPath, e);
        }
    }

    /** The same of a file, which {@code origin} names in errors. */
    public static Model read(String origin, Path file, long memory) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            Optional<ModelFamily> family = familyOf(in);
            return family.isPresent() ? family.get().open(origin, file, memory) : read(origin, in);
        }
    }

    /** Leaves the stream where it was. */
    private static Optional<ModelFamily> familyOf(InputStream buffered) throws IOException {
        buffered.mark(HEAD_BYTES);
        String head = new String(buffered.readNBytes(HEAD_BYTES), ISO_8859_1);
        buffered.reset();
        return FAMILIES.stream().filter(family -> family.owns(head)).findFirst();
    }

    /** For what works with LSTMs alone. */
    public static LstmModel load(String nameOrPath) {
        try (InputStream in = new BufferedInputStream(open(nameOrPath))) {
            if (familyOf(in).isPresent()) {
                throw new UserException("model " + nameOrPath + " is not an LSTM, which this needs");
            }
            return read(nameOrPath, in);
        } catch (IOException e) {
            throw UserException.cannot("read model " + nameOrPath, e);
        }
    }

    public static boolean isBundled(String nameOrPath) {
        return BUNDLED.contains(nameOrPath);
    }

    /** The bytes of its file. */
    public static InputStream open(String nameOrPath) throws IOException {
        try {
            return isBundled(nameOrPath)
                    ? requireNonNull(Models.class.getResourceAsStream(nameOrPath + ".safetensors"))
                    : Files.newInputStream(Path.of(nameOrPath));
        } catch (NoSuchFileException e) {
            throw new UserException(
                    "there is no model '" + nameOrPath + "'; give default, thesis or the path of a model file", e);
        }
    }

    /** {@code origin} names it in errors. */
    public static LstmModel read(String origin, InputStream in) throws IOException {
        int limit = (int) Math.min(ModelFile.MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);
        byte[] file = in.readNBytes(limit);
        if (in.read() >= 0) {
            throw new UserException("model " + origin + " is past the limit of " + (limit >> 20) + " MiB"
                    + (limit < ModelFile.MAX_BYTES ? ", a sixth of the heap" : ""));
        }
        return ModelFile.parse(origin, file);
    }
}
