package dev.tweetstorm.trends;

import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.tweets.JsonBytes;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Span;
import dev.tweetstorm.tweets.StoredChunk;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The sums that have been counted and not yet saved, and what they and all earlier ones cover. */
final class Tally {
    final Coverage coverage = new Coverage();

    /** By topic, and then by interval. */
    final Map<String, NavigableMap<Long, Cell>> cells = new HashMap<>();

    /** The first interval that has changed in each era, since the filter last ran there. */
    final NavigableMap<Long, Long> changed = new TreeMap<>();

    long repeats;

    private final long intervalMillis;

    /** Posts mostly come in order of time, so each topic's last cell is kept at hand. */
    private final Map<String, Cell> current = new HashMap<>();

    private long currentInterval = Long.MIN_VALUE;

    Tally(long intervalMillis) {
        this.intervalMillis = intervalMillis;
    }

    /** Counts those of its posts that have not been counted. */
    void add(StoredChunk chunk) {
        boolean seen = coverage.touches(chunk.span());
        Span.Mark mark = chunk.span().after();
        for (int row = 0; row < chunk.times().length; row++) {
            mark = seen ? mark.then(chunk.positions(), row, row + 1) : mark;
            if (!seen || !coverage.has(chunk.span().stream(), mark)) {
                add(
                        chunk.times()[row],
                        chunk.scores().sentiment(row),
                        JsonBytes.tenThousandths(chunk.scores().scores()[row]),
                        Tagger.names(chunk.topics(), row),
                        chunk.model(),
                        chunk.records()[row / chunk.perRecord()]);
            } else {
                repeats++;
            }
        }
        coverage.add(chunk.span());
    }

    void add(long time, Sentiment sentiment, long score, List<String> topics, String model, String record) {
        if (sentiment == Sentiment.UNKNOWN) {
            return;
        }
        long interval = Math.floorDiv(time, intervalMillis);
        if (interval != currentInterval) {
            currentInterval = interval;
            current.clear();
            changed.merge(Fitter.eraOf(interval), interval, Math::min);
        }
        cell(Topic.ALL).add(time, sentiment, score, model, record);
        for (int i = 0; i < topics.size(); i++) {
            cell(topics.get(i)).add(time, sentiment, score, model, record);
        }
    }

    private Cell cell(String topic) {
        Cell cell = current.get(topic);
        if (cell == null) {
            cell = cells.computeIfAbsent(topic, name -> new TreeMap<>())
                    .computeIfAbsent(currentInterval, key -> new Cell());
            current.put(topic, cell);
        }
        return cell;
    }

    int size() {
        return cells.values().stream().mapToInt(Map::size).sum();
    }

    void fitted() {
        changed.clear();
        currentInterval = Long.MIN_VALUE;
    }

    void saved() {
        cells.clear();
        currentInterval = Long.MIN_VALUE;
    }
}
