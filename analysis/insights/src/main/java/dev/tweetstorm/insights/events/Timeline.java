package dev.tweetstorm.insights.events;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/** One topic's posts over time. Times are in milliseconds since the epoch. Only one thread may use it. */
public final class Timeline {
    /** Retention is applied up to an hour late, and posts may have been stored late. */
    private static final long LONGEST_THINNING = Duration.ofHours(2).toMillis();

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

    public void forEach(long from, long to, BiConsumer<Long, Tally> out) {
        tallies.subMap(from, to).forEach(out);
    }

    /** Forgets the posts outside this span. */
    public void keep(long from, long to) {
        tallies.headMap(from).clear();
        tallies.tailMap(to).clear();
    }

    /**
     * Returns the time from which retention has deleted no posts. Retention goes by when posts were stored, so it thins
     * the oldest times before it empties them, and later times would look like a surge. An archive that reaches further
     * back is left whole, as it was stored at once and is deleted at once.
     *
     * @param retention in milliseconds, or 0 for none
     */
    public long wholeFrom(long now, long retention) {
        long edge = now - retention;
        return retention > 0 && !tallies.isEmpty() && tallies.firstKey() > edge - Math.min(retention, LONGEST_THINNING)
                ? edge
                : Long.MIN_VALUE;
    }

    /** Returns when each model began and ceased to label. Scores on the two sides of such a time cannot be compared. */
    LongStream changesOfModel() {
        return models.size() < 2
                ? LongStream.empty()
                : models.values().stream()
                        .flatMapToLong(times -> LongStream.of(times.getMin(), times.getMax() + grain));
    }
}
