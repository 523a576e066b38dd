package dev.tweetstorm.models.load;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/** Finds a model by the name of a bundled one, or by the path of its file or folder. What no other family owns is taken for an LSTM. */
public final class Models {
    private static final Set<String> BUNDLED = Set.of("default", "thesis");

    private static final List<ModelFamily> FAMILIES =
            ServiceLoader.load(ModelFamily.class, Models.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Models() {}

    /** A model of any family, which the caller closes. {@code memory} bounds the weights that it holds, if it keeps them on disk. */
    public static Model load(String nameOrPath, long memory) {
        try {
            return isBundled(nameOrPath) || !Files.exists(Path.of(nameOrPath))
                    ? lstm(nameOrPath)
                    : read(nameOrPath, Path.of(nameOrPath), memory);
        } catch (IOException e) {
            throw UserException.cannot("read model " + nameOrPath, e);
        }
    }

    private static Model read(String origin, Path path, long memory) throws IOException {
        Optional<ModelFamily> family = familyOf(path);
        if (family.isPresent()) {
            return family.get().open(origin, path, memory);
        }
        try (InputStream in = Files.newInputStream(path)) {
            return ModelFile.read(origin, in);
        }
    }

    /** A pipe can be read only once, so no family is shown one. */
    private static Optional<ModelFamily> familyOf(Path path) throws IOException {
        for (ModelFamily family : FAMILIES) {
            if ((Files.isRegularFile(path) || Files.isDirectory(path)) && family.owns(path)) {
                return Optional.of(family);
            }
        }
        return Optional.empty();
    }

    /** For what works with LSTMs alone. */
    public static LstmModel lstm(String nameOrPath) {
        try (InputStream in = open(nameOrPath)) {
            if (!isBundled(nameOrPath) && familyOf(Path.of(nameOrPath)).isPresent()) {
                throw new UserException("model " + nameOrPath + " is not an LSTM, which this needs");
            }
            return ModelFile.read(nameOrPath, in);
        } catch (IOException e) {
            throw UserException.cannot("read model " + nameOrPath, e);
        }
    }

    public static boolean isBundled(String nameOrPath) {
        return BUNDLED.contains(nameOrPath);
    }

    /** The model as one stream, in which it can travel: the bytes of its file, or a zip of its folder. */
    public static InputStream open(String nameOrPath) throws IOException {
        if (isBundled(nameOrPath)) {
            return requireNonNull(Models.class.getResourceAsStream(nameOrPath + ".safetensors"));
        }
        Path path = Path.of(nameOrPath);
        if (!Files.exists(path)) {
            throw new UserException(
                    "there is no model '" + nameOrPath + "'; give default, thesis or the path of a model file");
        }
        if (!Files.isDirectory(path)) {
            return Files.newInputStream(path);
        }
        Path work = Files.createTempDirectory("tweetstorm-model");
        try {
            try (FileSystem zip = FileSystems.newFileSystem(work.resolve("model.zip"), Map.of("create", "true"))) {
                PathUtils.copyDirectory(path.toRealPath(), zip.getPath("/"));
            }
            return Files.newInputStream(work.resolve("model.zip"));
        } finally {
            PathUtils.deleteDirectory(work);
        }
    }

    /** Opens a file that holds what {@link #open} gave. {@code origin} names it in errors. */
    public static Model unpack(String origin, Path file, long memory) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            if (!Arrays.equals(in.readNBytes(4), new byte[] {'P', 'K', 3, 4})) {
                return read(origin, file, memory);
            }
        }
        Path folder = Files.createTempDirectory("tweetstorm-model");
        try (FileSystem zip = FileSystems.newFileSystem(file)) {
            PathUtils.copyDirectory(zip.getPath("/"), folder);
            return read(origin, folder, memory);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }
}
