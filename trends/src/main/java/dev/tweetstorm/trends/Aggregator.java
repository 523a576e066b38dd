package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.WriterState;
import dev.tweetstorm.trends.filter.FilterExecutor;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Span;
import dev.tweetstorm.tweets.StoredChunk;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps one topology's share of a corpus's trends. Its sums are saved now and then, together with the stretches of sources that they
 * cover. No ack waits for that: each stored record names its stretch, so after a crash the rest is counted from the records. For one
 * thread at a time.
 */
public final class Aggregator {

    /** The counts of shed posts come this much later than the posts that were kept. */
    private static final long SHED_LAG_MILLIS = 6_000;

    private static final int MOST_CELLS = 200_000;

    final Tally tally;
    private final Series series;
    private final String name;
    private final List<Topic> topics;
    private final Fitter fitter;
    private final long openedAt = System.currentTimeMillis();

    /** The first interval in each era that it has changed at all, and what it changed at the latest fits. */
    private final NavigableMap<Long, Long> touched = new TreeMap<>();

    private final NavigableMap<Long, Long> recent = new TreeMap<>();
    private boolean sheds;
    private long epoch;
    private long rows;
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;
    private long settledBefore;

    /** @param written is given each row of Trends once it is stored, and again when it has changed */
    public Aggregator(
            Series series,
            String name,
            List<Topic> topics,
            Settings settings,
            FilterExecutor executor,
            Consumer<TrendRows.Row> written) {
        this.series = series;
        this.name = name;
        this.topics = topics;
        tally = new Tally(series.seconds() * 1_000);
        fitter = new Fitter(
                series,
                Stream.concat(Stream.of(Topic.ALL), topics.stream().map(Topic::name))
                        .toList(),
                settings,
                executor,
                written);
        sheds = !PriorityClass.all(settings).isEmpty();
    }

    /**
     * Takes up where the last one of this name left off. It can be tried again after a fault.
     *
     * @param startedAt before which this topology stored nothing
     */
    public void open(long startedAt) throws IOException {
        settledBefore = startedAt;
        for (WriterState writer : series.sums().writers()) {
            tally.coverage.addAll(writer.coverage());
            if (writer.writer().equals(name)) {
                epoch = writer.epoch();
                earliest = writer.earliest();
                latest = writer.latest();
                rows = writer.rows();
                settledBefore = writer.running() ? writer.settledBefore() : startedAt;
            }
        }
        series.sums().rollBack(name, epoch);
        sheds |= series.sums().hasShed();
        catchUp();
    }

    /** Counts from the stored records whatever it has not been told of. */
    public void catchUp() throws IOException {
        series.store().posts().forEachWritten(series.corpus(), name, settledBefore, this::catchUp);
    }

    /** A record that was counted in part was cut from a stream that is being read again, and its other posts come with that. */
    private void catchUp(Posts.Batch record) {
        Span span = Span.parse(record.span());
        if (!tally.coverage.touches(span)) {
            record.posts()
                    .forEach(post ->
                            add(post, requireNonNullElse(post.topics(), List.of()), record.model(), record.id()));
            tally.coverage.add(span);
        }
    }

    void add(Posts.Verdict post, List<String> names, String model, String record) {
        Sentiment sentiment = Sentiment.valueOf(post.sentiment().toUpperCase(Locale.ROOT));
        tally.add(post.time(), sentiment, Math.round(post.score() * Cell.UNITS), names, model, record);
    }

    public void add(StoredChunk chunk) {
        tally.add(chunk);
    }

    /** Whether its sums should be saved now, to free their memory. */
    public boolean isFull() {
        return tally.size() > MOST_CELLS;
    }

    /** The posts that it was given and had counted before. */
    public long repeats() {
        return tally.repeats;
    }

    /** Notes that all that was stored before this time has been added. */
    public void settle(long time) {
        settledBefore = Math.max(settledBefore, time);
    }

    /** Brings Trends up to date, and returns how many rows that took. */
    public int fit() throws IOException, InterruptedException {
        NavigableMap<Long, Long> changed = new TreeMap<>(tally.changed);
        long now = System.currentTimeMillis();
        recent.headMap(now - SHED_LAG_MILLIS).clear();
        if (sheds) {
            recent.values().forEach(interval -> changed.merge(Fitter.eraOf(interval), interval, Math::min));
        }
        int written = fitter.fit(changed, tally.cells, sheds);
        if (!tally.changed.isEmpty()) {
            recent.put(now, tally.changed.lastEntry().getValue());
        }
        changed.forEach((era, interval) -> touched.merge(era, interval, Math::min));
        tally.fitted();
        return written;
    }

    /** Makes the sums durable. Call it after {@link #fit}, and after a fault call it again before anything else. */
    public void save(boolean running) throws IOException {
        NavigableMap<Long, Cell> all = tally.cells.getOrDefault(Topic.ALL, Collections.emptyNavigableMap());
        long now = System.currentTimeMillis();
        long millis = series.seconds() * 1_000;
        if (!all.isEmpty()) {
            earliest = Math.min(earliest, all.firstKey() * millis);
            // A post that is dated in the future must not pass for the present.
            latest = Math.max(latest, requireNonNullElse(all.floorKey(now / millis), all.firstKey()) * millis);
        }
        tally.coverage.trim();
        series.add(name, epoch + 1, tally.cells);
        series.sums()
                .save(new WriterState(
                        series.corpus(),
                        series.seconds(),
                        name,
                        epoch + 1,
                        running,
                        now,
                        settledBefore,
                        earliest,
                        latest,
                        rows + tally.size(),
                        topics,
                        tally.coverage.text()));
        epoch++;
        rows += tally.size();
        tally.saved();
    }

    /** For the very end: others who counted at the same time wrote rows without this one's latest sums, and it without theirs. */
    public void reconcile() throws IOException, InterruptedException {
        if (series.sums().writers().stream()
                .anyMatch(other -> !other.writer().equals(name) && other.savedAt() >= openedAt)) {
            fitter.forget();
            fitter.fit(touched, Map.of(), sheds);
        }
    }
}
