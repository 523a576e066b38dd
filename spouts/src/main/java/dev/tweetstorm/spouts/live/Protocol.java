package dev.tweetstorm.spouts.live;

import dev.tweetstorm.tweets.Checkpoints.Cursor;
import java.io.IOException;
import java.time.Duration;

/** How one network is read. {@link LiveReader} connects again after each break, and {@link Feed} does what all networks need. */
public interface Protocol {
    /** Names the server of the current connection in messages. It must hold no secret. */
    String server();

    /**
     * Reads over one connection, from the feed's position on. It returns when the feed is stopped or the source has no more to give.
     *
     * @throws IOException if the connection cannot be made, or breaks
     */
    void follow(Feed feed) throws IOException, InterruptedException;

    /**
     * Returns how long to wait before the next connection.
     *
     * @param failures how many have failed since the server last sent anything, counting from one
     * @throws UserException if another try cannot help
     */
    Duration afterFailure(IOException fault, int failures, Feed feed);

    /** Returns the time in the stream that a position stands for, in milliseconds since the epoch. */
    long timeOf(Cursor position);

    /** Saves what the protocol keeps beside its position. It is called before each save of that. */
    default void save() throws IOException {}

    /** It is called once all that was read is stored. */
    default void finish(Feed feed) throws IOException {}
}
