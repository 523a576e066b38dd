package dev.tweetstorm.tweets;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

    /** Returns a chunk of these tweets alone, which has no number, class or tagging yet. */
    public static Chunk of(String source, long arrivedAt, Tweets tweets) {
        return new Chunk(0, new Origin(source), arrivedAt, 0, tweets, List.of(), 0);
    }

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

    /** For what has no class, and waits in this lane. */
    public Chunk inLane(int number) {
        return new Chunk(serial, origin, arrivedAt, number, tweets, rejected, skipped);
    }

    /** Marks the chunk as a file's or a dataset's. Its posts that have no time are then undated. */
    public Chunk archived() {
        return from(new Origin(origin.source(), true, origin.tagging(), origin.pendingTopics()));
    }

    public Chunk from(Origin other) {
        return new Chunk(serial, other, arrivedAt, priorityClass, tweets, rejected, skipped);
    }

    /** Keeps these rows, which are in ascending order, and counts the others as skipped. */
    public Chunk skippingAllBut(int[] rows) {
        return new Chunk(
                serial,
                origin,
                arrivedAt,
                priorityClass,
                tweets.select(rows),
                rejected,
                skipped + size() - rows.length);
    }

    public Chunk arrived(long millis) {
        return new Chunk(serial, origin, millis, priorityClass, tweets, rejected, skipped);
    }

    /** These tweets alone, with no rejected or skipped record. The rows are in ascending order. */
    public Chunk select(int[] rows) {
        return new Chunk(serial, origin, arrivedAt, priorityClass, tweets.select(rows), List.of(), 0);
    }

    /** Cuts the chunk into pieces of at most this many tweets. The first has the rejected and skipped records. */
    public List<Chunk> inPiecesOf(int most) {
        if (size() <= most) {
            return List.of(this);
        }
        List<Chunk> pieces = new ArrayList<>();
        for (int from = 0; from < size(); from += most) {
            int[] rows = IntStream.range(from, Math.min(size(), from + most)).toArray();
            pieces.add(from == 0 ? with(tweets.select(rows)) : select(rows));
        }
        return pieces;
    }

    public Chunk with(Tweets changed) {
        return new Chunk(serial, origin, arrivedAt, priorityClass, changed, rejected, skipped);
    }

    public Chunk withLetters(Collection<DeadLetter> more) {
        List<DeadLetter> all = Stream.concat(rejected.stream(), more.stream()).toList();
        return new Chunk(serial, origin, arrivedAt, priorityClass, tweets, all, skipped);
    }

    /** Returns the chunk with dead letters in place of the tweets in those rows. */
    public Chunk rejecting(Map<Integer, DeadLetter> letters) {
        int[] kept = IntStream.range(0, size())
                .filter(row -> !letters.containsKey(row))
                .toArray();
        return with(tweets.select(kept)).withLetters(letters.values());
    }

    public Chunk withoutTweets() {
        return with(tweets.select(new int[0]));
    }

    /** A post's own time where it has one, and else its arrival. */
    public long timeOf(int row) {
        return tweets.createdAt()[row] == Tweets.NO_TIME ? arrivedAt : tweets.createdAt()[row];
    }
}
