package dev.tweetstorm.trends;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.config.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A record of the dataset TrendCounters: how far one topology, or a rebuild, has counted a corpus. Times are in milliseconds since the epoch.
 *
 * @param epoch its sums of a later one were being saved when it died, and do not count
 * @param settledBefore all that it stored before this is in its sums
 * @param earliest the start of its first interval, and likewise {@code latest}; the wrong way round while it has none
 * @param rows at least as many as it has added to Trends
 * @param coverage the stretches of sources that are in the sums
 */
public record TrendCounter(
        String corpus,
        long seconds,
        String counter,
        long epoch,
        boolean running,
        long savedAt,
        long settledBefore,
        long earliest,
        long latest,
        long rows,
        List<Topic> topics,
        String coverage) {
    /** One that runs saves more often than this. */
    public static final Duration SILENCE = Duration.ofSeconds(30);

    private static final JsonMapper JSON = new JsonMapper();

    /** Those of all corpora. They are few. */
    public static List<TrendCounter> all(AsterixClient client, String dataverse, boolean withCoverage)
            throws IOException {
        return client
                .list(Schema.use(dataverse) + "SELECT VALUE " + (withCoverage ? "c" : "object_put(c, 'coverage', '')")
                        + " FROM TrendCounters c;")
                .stream()
                .map(record -> JSON.convertValue(record, TrendCounter.class))
                .sorted(Comparator.comparingLong(TrendCounter::savedAt))
                .toList();
    }

    /** The topics that any of them tracks, as the last to do so defines them. */
    public static Map<String, Topic> topicsOf(List<TrendCounter> counters) {
        Map<String, Topic> topics = new TreeMap<>();
        counters.forEach(counter -> counter.topics.forEach(topic -> topics.put(topic.name(), topic)));
        return topics;
    }

    public boolean seemsAliveAt(long now) {
        return running && now - savedAt < SILENCE.toMillis();
    }
}
