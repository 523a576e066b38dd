package dev.tweetstorm.tweets;

import java.util.List;

/**
 * What one tuple carries: the records of one stretch of one source, each a tweet, rejected or skipped.
 *
 * @param serial unique within the spout task that read it, and the same when it is replayed
 * @param arrivedAt when its first record was read, in milliseconds since the epoch
 * @param priorityClass chunks of different classes never share a window
 * @param skipped records that are not posts, such as delete notices
 */
public record Chunk(
        long serial,
        Origin origin,
        long arrivedAt,
        int priorityClass,
        Tweets tweets,
        List<DeadLetter> rejected,
        int skipped) {
    public static final int MAX_RECORDS = 1_000;

    public int size() {
        return tweets.size();
    }

    public int records() {
        return size() + rejected.size() + skipped;
    }

    /** Roughly the bytes of heap that it holds. */
    public long footprint() {
        return 512
                + tweets.footprint()
                + rejected.stream().mapToLong(DeadLetter::footprint).sum();
    }

    public Chunk numbered(long number) {
        return new Chunk(number, origin, arrivedAt, priorityClass, tweets, rejected, skipped);
    }
}
