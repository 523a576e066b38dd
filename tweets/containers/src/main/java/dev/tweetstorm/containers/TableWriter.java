package dev.tweetstorm.containers;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows whose columns have types. Closing it ends the file, and leaves the stream open. */
public interface TableWriter extends Closeable {
    /** The column types, whose values are String, Long, Double, Boolean, OffsetDateTime and a list of strings respectively. */
    enum Kind {
        TEXT,
        WHOLE,
        NUMBER,
        TRUTH,
        TIME,
        LIST
    }

    record Column(String name, Kind kind) {}

    /** Writes a row, in which null is an empty cell. */
    void write(List<@Nullable Object> row) throws IOException;
}
