package dev.tweetstorm.models;

import java.io.IOException;
import java.nio.file.Path;

/** A kind of model other than the LSTM. Implementations are found by {@link java.util.ServiceLoader}. */
public interface ModelFamily {
    /** Whether a file that starts with these bytes, taken as Latin-1, is one of its own. */
    boolean owns(String head);

    /**
     * Checks the file and opens it. The model goes on working if the file is then removed, or another is moved into its place.
     *
     * @param origin names it in errors
     * @param memory the bytes of its weights that it may hold
     */
    Model open(String origin, Path file, long memory) throws IOException;
}
