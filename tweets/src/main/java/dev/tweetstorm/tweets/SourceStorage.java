package dev.tweetstorm.tweets;

import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The part of the database that sources use, so that no source opens one itself. Any thread may call it. */
public interface SourceStorage extends AutoCloseable {
    /** The storage of a run that has no database. */
    SourceStorage NONE = new SourceStorage() {};

    /** A count of tweets that a class shed in an interval. The time is in milliseconds since the epoch. */
    record ShedCount(
            String id, String corpus, String priorityClass, long startsAt, long seconds, long dropped, long deferred) {}

    /**
     * Stored posts that a network no longer has.
     *
     * @param name the author, or the post's id
     * @param version for one text of an edited post, what {@link #versionOf} gives. It is empty otherwise
     */
    record Removal(Kind kind, String name, String version) {
        public enum Kind {
            POST,
            AUTHOR,
            VERSION
        }

        public static Removal ofPost(String id) {
            return new Removal(Kind.POST, id, "");
        }

        public static Removal ofAuthor(String author) {
            return new Removal(Kind.AUTHOR, author, "");
        }

        public static String versionOf(String id, String text) {
            return new Digest().add(id).add(text).finish().substring(0, 16);
        }
    }

    /** Returns whether {@link #scan} gives this name's records as they are stored here, with their kept fields under {@code extra}. */
    default boolean holdsOwnPosts(String dataset) {
        return false;
    }

    default Checkpoints checkpoints() {
        return new Checkpoints() {};
    }

    /** Passes on each record of a user's dataset or view, as JSON. Dots separate the parts of the name. */
    default void scan(String dataset, Consumer<byte[]> records) throws IOException {
        throw new UsageException("there is no database to read " + dataset + " from");
    }

    /** Durably queues these deletions. {@code spooled} means that some of their posts may be in a spool. */
    default void recordDeletions(List<Removal> removals, boolean spooled) throws IOException {}

    /** Returns the name and then the query of each of the corpus's current topics, if the corpus has saved settings. */
    default Optional<List<String>> topics() throws IOException {
        return Optional.empty();
    }

    /** Returns the definition of some themes that is stored under this id. */
    default Optional<String> themes(String id) throws IOException {
        return Optional.empty();
    }

    /** Saving a count again changes nothing. */
    default void saveShed(List<ShedCount> counts) throws IOException {}

    @Override
    default void close() {}
}
