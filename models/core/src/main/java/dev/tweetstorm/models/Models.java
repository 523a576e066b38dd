package dev.tweetstorm.models;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;

/** Finds a model by the name of a bundled one or by its path. */
public final class Models {
    private static final Set<String> BUNDLED = Set.of("default", "thesis");

    /** Loading holds the file, its values and an engine's copy at once, beside the tweets. */
    private static final int HEAP_PER_BYTE = 6;

    private Models() {}

    public static LstmModel load(String nameOrPath) {
        try (InputStream in = open(nameOrPath)) {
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
