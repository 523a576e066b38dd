package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.store.model.TrendsExtent;
import dev.tweetstorm.store.upkeep.Rollup;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.trends.filter.FilterExecutor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the intervals that a change has touched again from the stored posts, runs the filter from there on, and writes the rows that
 * differ. The rows are replaced where they stand, so there are trends at every moment. Only one thread may use it.
 */
public final class Recount implements Rollup {
    /** A cell and its rows take about 1 KB. Time is taken in slices that have this many at most. */
    private static final long MOST_CELLS = Runtime.getRuntime().maxMemory() / 5_000;

    private final FilterExecutor executor;
    private final Consumer<TrendRows.Row> written;

    private @Nullable Fitter lastFitter;

    /** The corpus and the version of its state at which that fitter is still right. */
    private List<Object> lastFitted = List.of();

    /** @param written is given each row once it is stored, and again when it has changed */
    public Recount(FilterExecutor executor, Consumer<TrendRows.Row> written) {
        this.executor = executor;
        this.written = written;
    }

    /** Returns the upkeep for a command, which has no bolts to share the work. */
    public static Upkeep upkeep(Store store, ModelSource models) {
        return new Upkeep(store, new Recount(FilterExecutor.ALONE, row -> {}), models);
    }

    /** Returns such an upkeep for a caller that has no models. */
    public static Upkeep upkeep(Store store) {
        return upkeep(store, ModelSource.NONE);
    }

    @Override
    public TrendsExtent recount(
            Store store,
            Corpus corpus,
            long version,
            TrendsExtent before,
            @Nullable TimeSpans changed,
            PostScore.Source posts)
            throws IOException, InterruptedException {
        Fitter fitter = lastFitter != null && changed != null && lastFitted.equals(List.of(corpus, version))
                ? lastFitter
                : new Fitter(corpus, executor);
        lastFitter = null;
        Job job = new Job(store, corpus, fitter, changed, posts, changed == null ? TrendsExtent.NONE : before);
        List<long[]> spans = job.touched.list();
        long last = spans.get(spans.size() - 1)[1] / job.millis - 1;
        for (long from = spans.get(0)[0] / job.millis; from <= last; ) {
            from = job.slice(from, last) + 1;
        }
        if (changed == null) {
            job.rows.removeOtherIntervals();
        }
        lastFitter = fitter;
        lastFitted = List.of(corpus, version + 1);
        return job.extent;
    }

    private final class Job {
        final Corpus corpus;
        final Fitter present;
        final boolean isWhole;
        final TimeSpans touched;
        final PostScore.Source posts;
        final TrendRows rows;
        final long millis;
        TrendsExtent extent;

        Job(
                Store store,
                Corpus corpus,
                Fitter present,
                @Nullable TimeSpans changed,
                PostScore.Source posts,
                TrendsExtent extent) {
            this.corpus = corpus;
            this.present = present;
            this.posts = posts;
            this.extent = extent;
            rows = store.trends(corpus.id(), corpus.seconds());
            millis = corpus.seconds() * 1_000;
            isWhole = changed == null;
            touched = requireNonNullElse(changed, TimeSpans.all()).inSteps(millis, Long.MIN_VALUE, Long.MAX_VALUE);
        }

        boolean isTouched(long interval) {
            return touched.contains(interval * millis);
        }

        /** Does as much of the time between two intervals as fits in memory, and returns the last that it has done. */
        long slice(long first, long wanted) throws IOException, InterruptedException {
            Cells fresh = new Cells();
            AtomicLong last = new AtomicLong(wanted);
            posts.forEach(touched.inSteps(millis, first * millis, (wanted + 1) * millis), post -> {
                long interval = Math.floorDiv(post.time(), millis);
                if (interval <= last.get()) {
                    fresh.at(interval, Topic.ALL).add(post);
                    for (String topic : post.topics()) {
                        if (present.follows(topic)) {
                            fresh.at(interval, topic).add(post.on(topic));
                        }
                    }
                    if (fresh.size() > MOST_CELLS) {
                        last.set(fresh.dropLast() - 1);
                    }
                }
            });
            for (long[] stretch : stretches(first, last.get())) {
                // A post with a stray date must not cost the filter its place at the present.
                boolean isStray = !isWhole
                        && (stretch[1] + Fitter.ERA < extent.latest() / millis
                                || stretch[0] > System.currentTimeMillis() / millis + 1);
                replace(
                        isStray ? new Fitter(corpus, executor) : present,
                        stretch[0],
                        stretch[1],
                        fresh.byInterval.subMap(stretch[0], true, stretch[1], true));
            }
            return last.get();
        }

        /** Returns the first and last interval of each run of touched ones that are near enough to affect each other. */
        List<long[]> stretches(long first, long last) {
            List<long[]> stretches = new ArrayList<>();
            for (long[] span :
                    touched.inSteps(millis, first * millis, (last + 1) * millis).list()) {
                if (stretches.isEmpty()
                        || span[0] / millis - stretches.get(stretches.size() - 1)[1] > 3L * Fitter.ERA) {
                    stretches.add(new long[] {span[0] / millis, 0});
                }
                stretches.get(stretches.size() - 1)[1] = span[1] / millis - 1;
            }
            return stretches;
        }

        void replace(Fitter fitter, long first, long last, NavigableMap<Long, Map<String, Cell>> fresh)
                throws IOException, InterruptedException {
            long from = fitter.needsFrom(first) * millis;
            long to = (Fitter.eraOf(last) + 2) * Fitter.ERA * millis;
            NavigableMap<Long, Map<String, Cell>> cells = new TreeMap<>(fresh);
            Map<List<Object>, TrendRows.Row> stored = new HashMap<>();
            NavigableMap<Long, Long> firstByEra = new TreeMap<>();
            LongConsumer changed = interval -> {
                firstByEra.merge(Fitter.eraOf(interval), interval, Math::min);
                firstByEra.put(Fitter.eraOf(interval) + 1, (Fitter.eraOf(interval) + 1) * Fitter.ERA);
            };
            fresh.keySet().forEach(changed::accept);
            List<TrendRows.Row> gone = new ArrayList<>();
            rows.forEach(from, to, row -> {
                long interval = Math.floorDiv(row.startsAt(), millis);
                stored.put(List.of(row.topic(), row.startsAt()), row);
                if (interval < first || interval > last || !isTouched(interval)) {
                    if (fitter.follows(row.topic())) {
                        cells.computeIfAbsent(interval, key -> new HashMap<>(2)).put(row.topic(), Cell.of(row));
                    }
                } else if (!fresh.getOrDefault(interval, Map.of()).containsKey(row.topic())) {
                    gone.add(row);
                    changed.accept(interval);
                }
            });
            long era = Fitter.eraOf(first) * Fitter.ERA;
            if (from > era * millis && !cells.tailMap(era + Fitter.ERA).isEmpty()) {
                // The next era's filter starts from all of this one.
                fitter.forget();
                replace(fitter, first, last, fresh);
                return;
            }
            Map<Long, Long> dropped = rows.dropped(from, to);
            List<TrendRows.Row> differing = new ArrayList<>();
            for (long start : firstByEra.values()) {
                fitter.fit(start, cells, dropped, row -> {
                    if (!row.equals(stored.get(List.of(row.topic(), row.startsAt())))) {
                        differing.add(row);
                    }
                });
            }
            rows.save(differing);
            rows.remove(gone);
            differing.stream().filter(row -> row.count() > 0).forEach(written);
            long added = isWhole
                    ? fresh.values().stream().mapToInt(Map::size).sum()
                    : differing.stream()
                                    .filter(row -> !stored.containsKey(List.of(row.topic(), row.startsAt())))
                                    .count()
                            - gone.size();
            long earliest = Math.min(extent.earliest(), fresh.isEmpty() ? Long.MAX_VALUE : fresh.firstKey() * millis);
            // A post that is dated in the future must not pass for the present.
            Long now = fresh.floorKey(System.currentTimeMillis() / millis);
            extent = new TrendsExtent(
                    earliest,
                    Math.max(extent.latest(), now != null ? now * millis : fresh.isEmpty() ? Long.MIN_VALUE : earliest),
                    Math.max(fresh.size(), extent.rows() + added));
        }
    }
}
