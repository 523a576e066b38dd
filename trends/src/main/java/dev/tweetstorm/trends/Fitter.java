package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.trends.filter.FilterExecutor;
import dev.tweetstorm.trends.filter.Mood;
import dev.tweetstorm.trends.filter.MoodFilter;
import dev.tweetstorm.trends.filter.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs the filter over the intervals that have changed, and writes their rows.
 *
 * <p>Time is cut into eras, and an era's estimates come from a filter that starts from the prior one era before. So the noise that it
 * has learnt is recent, the result does not depend on the order in which posts came, and a late post reaches two eras at most.
 */
final class Fitter {
    private static final int ERA = 1_440;

    /** Eras times topics that are read at once. */
    private static final int READ_AT_ONCE = 128;

    /** Fewer steps than this are quicker done at home than sent to the executor, which matters when there are many eras. */
    private static final int STEPS_FOR_THE_EXECUTOR = 1_000;

    /** How far the mood of dropped posts may be from that of the kept, which are mostly of other classes: a standard deviation. */
    private static final double SHED_BIAS = 0.1;

    /** The filter just before an interval, with each topic's latest models. */
    private record Snapshot(long at, MoodFilter moods, Map<String, String> models) {}

    private record Evidence(Map<String, NavigableMap<Long, Cell>> cells, Map<Long, Long> dropped) {
        NavigableMap<Long, Cell> of(String topic, long from, long to) {
            return cells.getOrDefault(topic, Collections.emptyNavigableMap()).subMap(from, true, to, false);
        }
    }

    private final Series series;
    private final List<String> topics;
    private final FilterExecutor executor;
    private final MoodFilter prior;
    private final Consumer<TrendRows.Row> written;

    /** By era, for the few that posts are arriving in. */
    private final Map<Long, Snapshot> snapshots = new LinkedHashMap<>();

    Fitter(
            Series series,
            List<String> topics,
            Settings settings,
            FilterExecutor executor,
            Consumer<TrendRows.Row> written) {
        this.series = series;
        this.topics = topics;
        this.executor = executor;
        this.written = written;
        prior = MoodFilter.prior(
                topics.size(),
                executor.size(),
                settings.get(Keys.FILTER) == Keys.Filter.ENSEMBLE
                        ? OptionalDouble.of(settings.get(Keys.CORRELATION))
                        : OptionalDouble.empty());
    }

    static long eraOf(long interval) {
        return Math.floorDiv(interval, ERA);
    }

    /** Forgets where the filter had got to, as when others have added to the sums. */
    void forget() {
        snapshots.clear();
    }

    /**
     * Returns how many rows it wrote.
     *
     * @param changed the first interval to write in each era
     * @param unsaved what to add to the stored sums
     */
    int fit(NavigableMap<Long, Long> changed, Map<String, NavigableMap<Long, Cell>> unsaved, boolean withShed)
            throws IOException, InterruptedException {
        NavigableMap<Long, Long> open = new TreeMap<>(changed);
        changed.keySet().forEach(era -> snapshots.remove(era + 1));
        int count = 0;
        while (!open.isEmpty()) {
            long first = open.firstKey();
            long last = requireNonNull(open.floorKey(first + READ_AT_ONCE / topics.size()));
            Evidence evidence =
                    read(start(first, open.firstEntry().getValue()).at, (last + 2) * ERA, unsaved, withShed);
            List<TrendRows.Row> rows = new ArrayList<>();
            while (!open.isEmpty() && open.firstKey() <= last) {
                Map.Entry<Long, Long> next = open.pollFirstEntry();
                long era = next.getKey();
                if (changed.containsKey(era)
                        && !evidence.of(Topic.ALL, (era + 1) * ERA, (era + 2) * ERA)
                                .isEmpty()) {
                    open.put(era + 1, (era + 1) * ERA);
                }
                fitEra(era, next.getValue(), evidence, open.isEmpty(), rows);
            }
            series.store().trends(series.corpus(), series.seconds()).save(rows);
            rows.forEach(written);
            count += rows.size();
        }
        return count;
    }

    private Snapshot start(long era, long from) {
        Snapshot kept = snapshots.get(era);
        return kept != null && kept.at <= from ? kept : new Snapshot((era - 1) * ERA, prior, Map.of());
    }

    private Evidence read(long from, long to, Map<String, NavigableMap<Long, Cell>> unsaved, boolean withShed)
            throws IOException {
        Map<String, NavigableMap<Long, Cell>> cells = series.cells(from, to);
        unsaved.forEach((topic, more) -> more.subMap(from, to)
                .forEach((interval, cell) ->
                        cells.computeIfAbsent(topic, name -> new TreeMap<>()).merge(interval, cell, Cell::plus)));
        return new Evidence(cells, withShed ? series.sums().dropped(from, to) : Map.of());
    }

    private void fitEra(long era, long from, Evidence evidence, boolean newest, List<TrendRows.Row> rows)
            throws InterruptedException {
        Snapshot start = start(era, from);
        Map<String, String> models = new HashMap<>(start.models);
        MoodFilter before = advance(start.moods, steps(evidence, start.at, from, models), newest)
                .moods();
        snapshots.remove(era);
        snapshots.put(era, new Snapshot(from, before, Map.copyOf(models)));
        snapshots.keySet().stream()
                .limit(Math.max(0, snapshots.size() - 3))
                .toList()
                .forEach(snapshots::remove);
        List<List<Mood>> estimates = advance(before, steps(evidence, from, (era + 1) * ERA, models), newest)
                .estimates();
        for (int d = 0; d < topics.size(); d++) {
            String topic = topics.get(d);
            Iterator<Mood> each = estimates.get(d).iterator();
            evidence.of(topic, from, (era + 1) * ERA)
                    .forEach((interval, cell) -> rows.add(series.row(
                            topic, interval, cell, each.next(), evidence.dropped.getOrDefault(interval, 0L))));
        }
    }

    private MoodFilter.Run advance(MoodFilter moods, List<List<Step>> steps, boolean newest)
            throws InterruptedException {
        return moods.advance(
                steps,
                newest || steps.stream().mapToInt(List::size).sum() >= STEPS_FOR_THE_EXECUTOR
                        ? executor
                        : FilterExecutor.ALONE);
    }

    private List<List<Step>> steps(Evidence evidence, long from, long to, Map<String, String> models) {
        Map<Long, Cell> all = evidence.of(Topic.ALL, from, to);
        List<List<Step>> steps = new ArrayList<>();
        for (String topic : topics) {
            List<Step> own = new ArrayList<>();
            evidence.of(topic, from, to).forEach((interval, cell) -> {
                double dropped = (double) evidence.dropped.getOrDefault(interval, 0L);
                double bias = SHED_BIAS
                        * dropped
                        / (dropped + (double) all.getOrDefault(interval, cell).count());
                String before = models.put(topic, cell.models());
                own.add(new Step(
                        interval,
                        cell.mean(),
                        cell.varianceOfMean() + bias * bias,
                        before != null && !before.equals(cell.models())));
            });
            steps.add(own);
        }
        return steps;
    }
}
