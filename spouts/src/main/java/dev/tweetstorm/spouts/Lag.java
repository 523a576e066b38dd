package dev.tweetstorm.spouts;

/**
 * How far a stream's reader is behind.
 *
 * @param since the time, in milliseconds since the epoch, of the record that it has got to, or at which it last found no more
 */
record Lag(long records, long since) {
    static final Lag NONE = new Lag(0, Long.MAX_VALUE);

    Lag plus(Lag other) {
        return new Lag(records + other.records, Math.min(since, other.since));
    }

    double seconds(long nowMillis) {
        return Math.max(0, nowMillis - since) / 1e3;
    }
}
