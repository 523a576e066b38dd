package dev.tweetstorm.tweets;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** What a spout is handed of the place where its posts end, so that no source opens a database. Any thread may call it. */
public interface Storage extends AutoCloseable {
    /** For a sink that keeps nothing. */
    Storage NONE = new Storage() {};

    /** Some of the tweets that a class shed in an interval. The time is in milliseconds since the epoch. */
    record ShedCount(
            String id, String corpus, String priorityClass, long startsAt, long seconds, long dropped, long deferred) {}

    /** Whether {@link #scan} gives this name's records as they are stored here, with their kept fields under {@code extra}. */
    default boolean holdsOwnPosts(String dataset) {
        return false;
    }

    default Checkpoints checkpoints() {
        return new Checkpoints() {};
    }

    /** Passes on each record of a user's dataset or view, as JSON. Dots part the name. */
    default void scan(String dataset, Consumer<byte[]> records) throws IOException {
        throw new UsageException("there is no database to read " + dataset + " from");
    }

    /** Saving a count again changes nothing. */
    default void saveShed(List<ShedCount> counts) throws IOException {}

    @Override
    default void close() {}
}
