package dev.tweetstorm.tweets;

import java.util.BitSet;

/** How records ended. Every record read is counted once: under its sentiment, as rejected or as skipped. */
public record Totals(long negative, long neutral, long positive, long unknown, long rejected, long skipped) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0, 0);

    /** Counts a chunk, of which the database refused the given rows. */
    public static Totals of(Chunk chunk, Scores scores, BitSet refused) {
        long[] counts = new long[Sentiment.values().length];
        for (int row = refused.nextClearBit(0); row < chunk.size(); row = refused.nextClearBit(row + 1)) {
            counts[scores.sentiments()[row]]++;
        }
        long rejected = (long) chunk.rejected().size() + refused.cardinality();
        return new Totals(counts[0], counts[1], counts[2], counts[3], rejected, chunk.skipped());
    }

    public long stored() {
        return negative + neutral + positive + unknown;
    }

    public long read() {
        return stored() + rejected + skipped;
    }

    public long count(Sentiment sentiment) {
        return switch (sentiment) {
            case NEGATIVE -> negative;
            case NEUTRAL -> neutral;
            case POSITIVE -> positive;
            case UNKNOWN -> unknown;
        };
    }

    public Totals plus(Totals other) {
        return new Totals(
                negative + other.negative,
                neutral + other.neutral,
                positive + other.positive,
                unknown + other.unknown,
                rejected + other.rejected,
                skipped + other.skipped);
    }
}
