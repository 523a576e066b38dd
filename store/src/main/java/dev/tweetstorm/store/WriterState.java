package dev.tweetstorm.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tweetstorm.config.Topic;
import java.time.Duration;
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
public record WriterState(
        String corpus,
        long seconds,
        @JsonProperty("counter") String writer,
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

    /** The topics that any of them tracks, as the last to do so defines them. */
    public static Map<String, Topic> topicsOf(List<WriterState> writers) {
        Map<String, Topic> topics = new TreeMap<>();
        writers.forEach(writer -> writer.topics.forEach(topic -> topics.put(topic.name(), topic)));
        return topics;
    }

    public boolean seemsAliveAt(long now) {
        return running && now - savedAt < SILENCE.toMillis();
    }
}
