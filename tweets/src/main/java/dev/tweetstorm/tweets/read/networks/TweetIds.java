package dev.tweetstorm.tweets.read.networks;

/** A tweet's id has held its time since November 2010. Times are in milliseconds since the epoch. */
public final class TweetIds {
    private static final long FIRST_ID_MILLIS = 1_288_834_974_657L;
    private static final int SEQUENCE_BITS = 22;

    private TweetIds() {}

    public static long timeOf(long id) {
        return (id >> SEQUENCE_BITS) + FIRST_ID_MILLIS;
    }

    /** Returns the lowest id that a tweet of this time can have. */
    public static long lowestAt(long time) {
        return (time - FIRST_ID_MILLIS) << SEQUENCE_BITS;
    }
}
