package dev.tweetstorm.tweets;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Where scored posts end. Several threads call it at once, and it may be given the same chunk again. */
public interface Sink extends AutoCloseable {
    /**
     * How a chunk's posts ended.
     *
     * @param refused by row, the posts that the sink cannot take, and has kept as dead letters
     */
    record Receipt(Map<Integer, DeadLetter> refused) {
        public static final Receipt WHOLE = new Receipt(Map.of());
    }

    /**
     * Returns when the chunks' posts and dead letters are durable, with a receipt for each chunk.
     *
     * @throws IOException to be called again later. The message must mark what it quotes with {@link Excerpt}
     */
    List<Receipt> write(List<ScoredChunk> chunks) throws IOException;

    /**
     * Does beforehand what would hold up the first write. A write that comes meanwhile is safe, and does whatever this has failed to.
     */
    default void prepare() throws IOException {}

    /** How many writes it wants under way at once. */
    default int threads() {
        return 1;
    }

    /** The least time between the starts of two writes, in which windows gather. */
    default Duration spacing() {
        return Duration.ZERO;
    }

    @Override
    default void close() {}
}
