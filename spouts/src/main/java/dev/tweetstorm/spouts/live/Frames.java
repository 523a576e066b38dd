package dev.tweetstorm.spouts.live;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One connection, whose messages are taken one at a time. The server is held back when they are not. */
public interface Frames extends AutoCloseable {
    /**
     * Returns the next message, cut just past the size limit of a record, or null if none comes in this time.
     *
     * @throws IOException if the connection has ended
     */
    @Nullable
    String poll(Duration timeout) throws IOException, InterruptedException;

    /** Returns whether the server has pinged since the last call, which shows that an idle connection is alive. */
    default boolean wasPinged() {
        return false;
    }

    @Override
    void close();
}
