package dev.tweetstorm.insights.events;

import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** One topic's posts over time. Times are in milliseconds since the epoch. For one thread. */
public final class Timeline {
    final NavigableMap<Long, Tally> tallies = new TreeMap<>();
    private final Map<String, LongSummaryStatistics> models = new HashMap<>();
    final long grain;

    /** @param grain the time within which posts are summed */
    public Timeline(long grain) {
        this.grain = grain;
    }

    public void add(long time, Tally posts, List<String> labelledBy) {
        long start = time - Math.floorMod(time, grain);
        tallies.computeIfAbsent(start, key -> new Tally()).add(posts);
        labelledBy.forEach(model -> models.computeIfAbsent(model, key -> new LongSummaryStatistics())
                .accept(start));
    }

    /** Forgets the posts outside this span. */
    public void keep(long from, long to) {
        tallies.headMap(from).clear();
        tallies.tailMap(to).clear();
    }

    /** When each model began and ceased to label. Scores on the two sides of such a time cannot be compared. */
    LongStream changesOfModel() {
        return models.size() < 2
                ? LongStream.empty()
                : models.values().stream()
                        .flatMapToLong(times -> LongStream.of(times.getMin(), times.getMax() + grain));
    }
}
