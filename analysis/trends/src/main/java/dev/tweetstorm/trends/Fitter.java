package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.trends.filter.FilterExecutor;
import dev.tweetstorm.trends.filter.Mood;
import dev.tweetstorm.trends.filter.MoodFilter;
import dev.tweetstorm.trends.filter.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the filter over a corpus's cells.
 *
 * <p>Time is cut into eras, and an era's estimates come from a filter that starts from the prior one era before. So the noise that it
 * has learnt is recent, the result does not depend on the order in which posts came, and a late post reaches two eras at most.
 */
final class Fitter {
    static final int ERA = 1_440;

    /** Fewer steps than this are quicker done here than sent to the executor. */
    private static final int STEPS_FOR_THE_EXECUTOR = 1_000;

    /** This says how far the mood of dropped posts may be from that of the kept, which are mostly of other classes: a standard deviation. */
    private static final double SHED_BIAS = 0.1;

    /** The filter just before an interval, with each topic's latest models. */
    private record Snapshot(long at, MoodFilter moods, Map<String, String> models) {}

    private final Corpus corpus;
    private final Map<String, Integer> places = new HashMap<>();
    private final FilterExecutor executor;
    private final MoodFilter prior;

    /** Before the last interval that was fitted, from which a stream goes on. */
    private @Nullable Snapshot snapshot;

    Fitter(Corpus corpus, FilterExecutor executor) {
        this.corpus = corpus;
        this.executor = executor;
        Stream.concat(Stream.of(Topic.ALL), corpus.topicNames().stream())
                .forEach(topic -> places.put(topic, places.size()));
        prior = MoodFilter.prior(
                places.size(),
                executor.size(),
                corpus.filter() == Keys.Filter.ENSEMBLE
                        ? OptionalDouble.of(corpus.correlation())
                        : OptionalDouble.empty());
    }

    static long eraOf(long interval) {
        return Math.floorDiv(interval, ERA);
    }

    boolean follows(String topic) {
        return places.containsKey(topic);
    }

    /** The first interval whose cells it needs to fit from this one on. Call it before each change, as that may outdate what it has kept. */
    long needsFrom(long interval) {
        if (snapshot != null && snapshot.at > interval) {
            forget();
        }
        return start(interval).at;
    }

    void forget() {
        snapshot = null;
    }

    private Snapshot start(long from) {
        return snapshot != null && eraOf(snapshot.at) == eraOf(from) && snapshot.at <= from
                ? snapshot
                : new Snapshot((eraOf(from) - 1) * ERA, prior, Map.of());
    }

    /** Gives the rows from this interval to the end of its era. */
    void fit(
            long from,
            NavigableMap<Long, Map<String, Cell>> cells,
            Map<Long, Long> dropped,
            Consumer<TrendRows.Row> out)
            throws InterruptedException {
        NavigableMap<Long, Map<String, Cell>> own = cells.subMap(from, true, (eraOf(from) + 1) * ERA, false);
        if (own.isEmpty()) {
            return;
        }
        Snapshot start = start(from);
        Map<String, String> models = new HashMap<>(start.models);
        MoodFilter moods = advance(start.moods, cells.subMap(start.at, from), dropped, models, false, row -> {});
        moods = advance(moods, own.headMap(own.lastKey()), dropped, models, false, out);
        snapshot = new Snapshot(own.lastKey(), moods, Map.copyOf(models));
        boolean isNewest = own.lastKey().equals(cells.lastKey());
        advance(moods, own.tailMap(own.lastKey()), dropped, models, isNewest, out);
    }

    private MoodFilter advance(
            MoodFilter moods,
            SortedMap<Long, Map<String, Cell>> cells,
            Map<Long, Long> dropped,
            Map<String, String> models,
            boolean newest,
            Consumer<TrendRows.Row> out)
            throws InterruptedException {
        if (cells.isEmpty()) {
            return moods;
        }
        List<List<Step>> steps =
                Stream.<List<Step>>generate(ArrayList::new).limit(places.size()).toList();
        cells.forEach((interval, ofTopics) -> ofTopics.forEach((topic, cell) -> {
            if (cell.count() == 0) {
                return;
            }
            double shed = (double) dropped.getOrDefault(interval, 0L);
            double bias = SHED_BIAS
                    * shed
                    / (shed + (double) ofTopics.getOrDefault(Topic.ALL, cell).count());
            String before = models.put(topic, cell.models());
            steps.get(requireNonNull(places.get(topic)))
                    .add(new Step(
                            interval,
                            cell.mean(),
                            cell.varianceOfMean() + bias * bias,
                            before != null && !before.equals(cell.models())));
        }));
        MoodFilter.Run run = moods.advance(
                steps,
                newest || steps.stream().mapToInt(List::size).sum() >= STEPS_FOR_THE_EXECUTOR
                        ? executor
                        : FilterExecutor.ALONE);
        int[] next = new int[places.size()];
        cells.forEach((interval, ofTopics) -> ofTopics.forEach((topic, cell) -> {
            if (cell.count() == 0) {
                out.accept(cell.rowWithoutMood(corpus, topic, interval));
                return;
            }
            int place = requireNonNull(places.get(topic));
            Mood estimate = run.estimates().get(place).get(next[place]++);
            out.accept(cell.row(corpus, topic, interval, estimate, dropped.getOrDefault(interval, 0L)));
        }));
        return run.moods();
    }
}
