package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.trends.filter.Crew;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Span;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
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
public final class Keeper {
    private static final String UNSETTLED = """
        SELECT b.id, b.span, b.model,
               (SELECT VALUE [unix_time_from_datetime_in_ms(if_missing_or_null(t.createdAt, b.arrivedAt)), t.sentiment, t.score, t.topics] FROM b.tweets t) AS posts
        FROM TweetBatches b
        WHERE b.storedAt >= datetime_from_unix_time_in_ms($since) AND to_string(b.corpus) = $corpus AND starts_with(b.`window`, $counter || ':');""";

    /** The counts of shed posts come this much later than the posts that were kept. */
    private static final long SHED_LAG_MILLIS = 6_000;

    private static final int MOST_CELLS = 200_000;

    final Tally tally;
    private final TrendStore store;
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
    public Keeper(
            TrendStore store,
            String name,
            List<Topic> topics,
            Settings settings,
            Crew crew,
            Consumer<TrendStore.Row> written) {
        this.store = store;
        this.name = name;
        this.topics = topics;
        tally = new Tally(store.seconds() * 1_000);
        fitter = new Fitter(
                store,
                Stream.concat(Stream.of(Topic.ALL), topics.stream().map(Topic::name))
                        .toList(),
                settings,
                crew,
                written);
        sheds = !PriorityClass.all(settings).isEmpty();
    }

    /** The name under which a topology counts. Its windows' ids start with this and a colon. */
    public static String nameOf(Settings settings) {
        return settings.get(Keys.COUNTER).isEmpty() ? settings.get(Keys.NAME) : settings.get(Keys.COUNTER);
    }

    /**
     * Takes up where the last one of this name left off. It can be tried again after a fault.
     *
     * @param startedAt before which this topology stored nothing
     */
    public void open(long startedAt) throws IOException, InterruptedException {
        settledBefore = startedAt;
        for (TrendCounter counter : store.counters(true)) {
            tally.coverage.addAll(counter.coverage());
            if (counter.counter().equals(name)) {
                epoch = counter.epoch();
                earliest = counter.earliest();
                latest = counter.latest();
                rows = counter.rows();
                if (counter.running()) {
                    settledBefore = counter.settledBefore();
                    store.rollBack(name, epoch);
                }
            }
        }
        sheds |= store.hasShed();
        store.query(UNSETTLED, Map.of("since", settledBefore, "counter", name), Duration.ofMinutes(10), this::catchUp);
    }

    /** A record that was counted in part was cut from a stream that is being read again, and its other posts come with that. */
    private void catchUp(JsonNode record) {
        Span span = Span.parse(record.path("span").asText());
        if (!tally.coverage.touches(span)) {
            for (JsonNode post : record.path("posts")) {
                List<String> names = new ArrayList<>();
                post.path(3).forEach(topic -> names.add(topic.asText()));
                add(
                        post,
                        names,
                        record.path("model").asText(),
                        record.path("id").asText());
            }
            tally.coverage.add(span);
        }
    }

    /** The post is a list that starts with its time, sentiment and score. */
    void add(JsonNode post, List<String> names, String model, String record) {
        tally.add(
                post.path(0).asLong(),
                Sentiment.valueOf(post.path(1).asText().toUpperCase(Locale.ROOT)),
                Math.round(post.path(2).asDouble() * Cell.UNITS),
                names,
                model,
                record);
    }

    public void add(Stored chunk) {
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
        long millis = store.seconds() * 1_000;
        if (!all.isEmpty()) {
            earliest = Math.min(earliest, all.firstKey() * millis);
            // A post that is dated in the future must not pass for the present.
            latest = Math.max(latest, requireNonNullElse(all.floorKey(now / millis), all.firstKey()) * millis);
        }
        tally.coverage.trim();
        store.add(name, epoch + 1, tally.cells);
        store.save(new TrendCounter(
                store.corpus(),
                store.seconds(),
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
        if (store.counters(false).stream()
                .anyMatch(other -> !other.counter().equals(name) && other.savedAt() >= openedAt)) {
            fitter.forget();
            fitter.fit(touched, Map.of(), sheds);
        }
    }
}
