package dev.tweetstorm.trends;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.trends.filter.Mood;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The datasets of trends, for one corpus and one length of interval. Intervals are given by their numbers. */
public record TrendStore(AsterixClient client, String dataverse, String corpus, long seconds) {
    /** The intervals of one record of TrendSums. */
    private static final int BLOCK = 120;

    private static final long FIRST_TIME = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_TIME = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private static final String OURS = " x.corpus = $corpus AND x.seconds = $seconds ";

    /** A record of Trends. docs/trends.md explains the fields. */
    public record Row(
            String corpus,
            String topic,
            long startsAt,
            long seconds,
            long count,
            double mean,
            double low,
            double high,
            double forecast,
            boolean shift,
            String model,
            double observed,
            long negative,
            long neutral,
            long positive,
            long shed,
            double highest,
            String highestIn,
            double lowest,
            String lowestIn,
            String latestIn) {}

    /** A record of TrendSums. {@code undo} is what its cells were before this epoch. */
    record Block(
            String corpus,
            long seconds,
            long block,
            String topic,
            String counter,
            long epoch,
            String cells,
            String undo) {}

    public TrendStore(AsterixClient client, Settings settings) {
        this(
                client,
                settings.get(Keys.DATAVERSE),
                settings.get(Keys.CORPUS),
                settings.get(Keys.INTERVAL).toSeconds());
    }

    Row row(String topic, long interval, Cell cell, Mood estimate, long shed) {
        return new Row(
                corpus,
                topic,
                interval * seconds * 1_000,
                seconds,
                cell.count(),
                round(estimate.level().mean()),
                round(estimate.low()),
                round(estimate.high()),
                round(estimate.forecast().mean()),
                estimate.shift(),
                cell.models(),
                round(cell.mean()),
                cell.counts[0],
                cell.counts[1],
                cell.counts[2],
                shed,
                (double) cell.highest.value / Cell.UNITS,
                cell.highest.record,
                (double) -cell.lowest.value / Cell.UNITS,
                cell.lowest.record,
                cell.latest.record);
    }

    private static double round(double value) {
        return Math.rint(value * Cell.UNITS) / Cell.UNITS + 0.0;
    }

    void saveRows(List<Row> rows) throws IOException {
        upsert("Trends", "object_put(x, 'startsAt', datetime_from_unix_time_in_ms(x.startsAt))", rows, 5_000);
    }

    /** Marks a counter as running before its topology stores anything, so that the next of its name looks for all of that. */
    public void announce(String name, List<Topic> topics) throws IOException {
        long now = System.currentTimeMillis();
        TrendCounter last = counters(true).stream()
                .filter(each -> each.counter().equals(name))
                .findFirst()
                .orElse(new TrendCounter(
                        corpus, seconds, name, 0, false, now, now, Long.MAX_VALUE, Long.MIN_VALUE, 0, topics, ""));
        save(new TrendCounter(
                corpus,
                seconds,
                name,
                last.epoch(),
                true,
                now,
                last.running() ? last.settledBefore() : now,
                last.earliest(),
                last.latest(),
                last.rows(),
                topics,
                last.coverage()));
    }

    void save(TrendCounter counter) throws IOException {
        upsert("TrendCounters", "x", List.of(counter), 1);
    }

    List<TrendCounter> counters(boolean withCoverage) throws IOException {
        return TrendCounter.all(client, dataverse, withCoverage).stream()
                .filter(each -> each.corpus().equals(corpus) && each.seconds() == seconds)
                .toList();
    }

    /** The sums of all counters, by topic. There may be some beyond both ends. */
    Map<String, NavigableMap<Long, Cell>> cells(long from, long to) throws IOException {
        Map<String, NavigableMap<Long, Cell>> cells = new HashMap<>();
        query(
                "SELECT x.topic, x.cells FROM TrendSums x WHERE" + OURS + "AND x.block >= $from AND x.block <= $to;",
                Map.of("from", Math.floorDiv(from, BLOCK), "to", Math.floorDiv(to - 1, BLOCK)),
                block -> Cell.addAll(
                        block.path("cells").asText(),
                        cells.computeIfAbsent(block.path("topic").asText(), topic -> new TreeMap<>())));
        return cells;
    }

    /** Adds to a counter's sums. They count once its record has this epoch, and until then this can be done again. */
    void add(String counter, long epoch, Map<String, NavigableMap<Long, Cell>> cells) throws IOException {
        NavigableSet<Long> open = new TreeSet<>();
        cells.values().forEach(topic -> topic.keySet().forEach(interval -> open.add(Math.floorDiv(interval, BLOCK))));
        while (!open.isEmpty()) {
            Set<Long> group = open.headSet(open.first() + Math.max(1, 1_500 / cells.size()));
            Map<String, String> before = new HashMap<>();
            query(
                    "SELECT x.topic, x.block, CASE WHEN x.epoch >= $epoch THEN x.undo ELSE x.cells END AS cells FROM TrendSums x WHERE"
                            + OURS + "AND x.block >= $from AND x.block <= $to AND x.counter = $counter;",
                    Map.of("from", open.first(), "to", Collections.max(group), "counter", counter, "epoch", epoch),
                    block -> before.put(
                            block.path("topic").asText() + " "
                                    + block.path("block").asLong(),
                            block.path("cells").asText()));
            List<Block> blocks = new ArrayList<>();
            cells.forEach((topic, own) -> group.forEach(block -> {
                Map<Long, Cell> sums = new TreeMap<>(own.subMap(block * BLOCK, (block + 1) * BLOCK));
                if (!sums.isEmpty()) {
                    String undo = before.getOrDefault(topic + " " + block, "");
                    Cell.addAll(undo, sums);
                    blocks.add(new Block(corpus, seconds, block, topic, counter, epoch, Cell.text(sums), undo));
                }
            }));
            upsert("TrendSums", "x", blocks, 200);
            group.clear();
        }
    }

    /** Takes back what a counter added after this epoch. */
    void rollBack(String counter, long epoch) throws IOException {
        query(
                "UPSERT INTO TrendSums (SELECT x.corpus, x.seconds, x.block, x.topic, x.counter, $epoch AS epoch, x.undo AS cells, x.undo FROM TrendSums x WHERE"
                        + OURS + "AND x.counter = $counter AND x.epoch > $epoch);",
                Map.of("counter", counter, "epoch", epoch),
                none -> {});
    }

    /** How many posts were dropped, by interval. */
    Map<Long, Long> dropped(long from, long to) throws IOException {
        long millis = seconds * 1_000;
        Map<Long, Long> dropped = new HashMap<>();
        query(
                "SELECT VALUE [unix_time_from_datetime_in_ms(x.startsAt), x.dropped] FROM Shed x WHERE x.corpus = $corpus AND x.dropped > 0"
                        + " AND x.startsAt >= datetime_from_unix_time_in_ms($from) AND x.startsAt <= datetime_from_unix_time_in_ms($to);",
                Map.of("from", Math.max(from * millis, FIRST_TIME), "to", Math.min(to * millis, LAST_TIME)),
                row -> dropped.merge(
                        Math.floorDiv(row.path(0).asLong(), millis), row.path(1).asLong(), Long::sum));
        return dropped;
    }

    boolean hasShed() throws IOException {
        AtomicBoolean any = new AtomicBoolean();
        query("SELECT VALUE 1 FROM Shed x WHERE x.corpus = $corpus LIMIT 1;", Map.of(), one -> any.set(true));
        return any.get();
    }

    void clear() throws IOException {
        query(
                Stream.of("TrendCounters", "TrendSums", "Trends")
                        .map(dataset -> "DELETE FROM " + dataset + " x WHERE" + OURS + ";")
                        .collect(joining()),
                Map.of(),
                Duration.ZERO,
                none -> {});
    }

    /** The statement can use $corpus and $seconds too. */
    void query(String sql, Map<String, ?> parameters, Consumer<JsonNode> results) throws IOException {
        query(sql, parameters, TIMEOUT, results);
    }

    /** A timeout of zero is none. */
    void query(String sql, Map<String, ?> parameters, Duration timeout, Consumer<JsonNode> results) throws IOException {
        Map<String, Object> all = new HashMap<>(parameters);
        all.putAll(Map.of("corpus", corpus, "seconds", seconds));
        client.run(AsterixClient.Statement.of(Schema.use(dataverse) + sql, all), timeout, results);
    }

    private void upsert(String dataset, String value, List<?> records, int atOnce) throws IOException {
        client.upsert(
                Schema.use(dataverse) + "UPSERT INTO " + dataset + " AS r (SELECT VALUE " + value
                        + " FROM parse_json($p) x) RETURNING r.seconds;",
                records,
                atOnce);
    }
}
