package dev.tweetstorm.bolts;

import com.codahale.metrics.Counter;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.Spread;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Totals;
import java.util.EnumMap;
import java.util.Map;

/** What the sink measures. Any thread may call it. */
final class SinkMeters {
    final Counter retries;
    private final Map<Sentiment, Counter> stored = new EnumMap<>(Sentiment.class);
    private final Counter rejected;
    private final Counter skipped;
    private final Spread writes;
    private final Spread latency;
    private volatile long writtenAt = System.nanoTime();

    SinkMeters(Meters meters) {
        for (Sentiment sentiment : Sentiment.values()) {
            stored.put(sentiment, meters.counter(Metric.RECORDS, "stored", sentiment.label()));
        }
        rejected = meters.counter(Metric.RECORDS, "rejected", "");
        skipped = meters.counter(Metric.RECORDS, "skipped", "");
        retries = meters.counter(Metric.WRITE_RETRIES);
        writes = meters.spread(Metric.STAGE_SECONDS, "store");
        latency = meters.spread(Metric.LATENCY_SECONDS);
        meters.gauge(Metric.LAST_WRITE_AGE_SECONDS, () -> (System.nanoTime() - writtenAt) / 1e9);
    }

    void wrote(long startNanos) {
        writes.addSince(startNanos);
        writtenAt = System.nanoTime();
    }

    void durable(Chunk chunk, Totals totals) {
        stored.forEach((sentiment, counter) -> counter.inc(totals.count(sentiment)));
        rejected.inc(totals.rejected());
        skipped.inc(totals.skipped());
        latency.add(Math.max(0, System.currentTimeMillis() - chunk.arrivedAt()) / 1e3);
    }
}
