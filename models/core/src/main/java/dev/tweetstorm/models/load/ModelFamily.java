package dev.tweetstorm.models.load;

import dev.tweetstorm.models.Model;
import java.io.IOException;
import java.nio.file.Path;

/** A kind of model other than the LSTM. Implementations are found by {@link java.util.ServiceLoader}. */
public interface ModelFamily {
    /** Whether this file or folder is one of its own. */
    boolean owns(Path path) throws IOException;

    /**
     * Checks it and opens it. The model goes on working if its files are then removed, or another is moved into its place.
     *
     * @param origin names it in errors
     * @param memory the bytes of its weights that it may hold
     */
    Model open(String origin, Path file, long memory) throws IOException;
}
