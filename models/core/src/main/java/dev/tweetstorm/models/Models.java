package dev.tweetstorm.models;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;

/** Finds a model by the name of a bundled one or by its path. */
public final class Models {
    private static final Map<String, String> BUNDLED = Map.of("default", "thesis", "thesis", "thesis");

    private Models() {}

    public static LstmModel load(String nameOrPath) {
        return ModelFile.parse(nameOrPath, bytes(nameOrPath));
    }

    private static byte[] bytes(String nameOrPath) {
        String bundled = BUNDLED.get(nameOrPath);
        try (InputStream in = bundled == null
                ? Files.newInputStream(Path.of(nameOrPath))
                : requireNonNull(Models.class.getResourceAsStream(bundled + ".safetensors"))) {
            if (bundled == null && Files.size(Path.of(nameOrPath)) > ModelFile.MAX_BYTES) {
                throw new UserException(
                        "model " + nameOrPath + " is past the limit of " + (ModelFile.MAX_BYTES >> 20) + " MiB");
            }
            return in.readNBytes(ModelFile.MAX_BYTES);
        } catch (NoSuchFileException e) {
            throw new UserException(
                    "there is no model '" + nameOrPath + "'; give default, thesis or the path of a model file", e);
        } catch (IOException e) {
            throw UserException.cannot("read model " + nameOrPath, e);
        }
    }
}
