package dev.tweetstorm.tweets;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    /**
     * Durably notes that the posts with these ids, and all of these authors, are to be deleted. That follows within a while.
     *
     * @param spooled whether some of them may still be in a spool
     */
    default void withdraw(List<String> ids, List<String> authors, boolean spooled) throws IOException {}

    /** The keywords of the topics that the corpus has now, by name, if it remembers any settings. */
    default Optional<Map<String, List<String>>> topics() throws IOException {
        return Optional.empty();
    }

    /** Saving a count again changes nothing. */
    default void saveShed(List<ShedCount> counts) throws IOException {}

    @Override
    default void close() {}
}
