package dev.tweetstorm.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the trends of one corpus and one length of interval are worked out from: the datasets TrendSums, TrendCounters and Shed. */
public record TrendSums(Dataverse dataverse, String corpus, long seconds) {
    private static final long FIRST_TIME = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_TIME = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();
    private static final String OURS = " x WHERE x.corpus = $corpus AND x.seconds = $seconds ";

    /** One writer's sums for one topic in a run of intervals. {@code undo} is what its cells were before this epoch. */
    public record Block(
            String corpus,
            long seconds,
            long block,
            String topic,
            @JsonProperty("counter") String writer,
            long epoch,
            String cells,
            String undo) {}

    public List<WriterState> writers() throws IOException {
        return list("SELECT VALUE x FROM TrendCounters" + OURS + "ORDER BY x.savedAt;", Map.of(), WriterState.class);
    }

    public void save(WriterState writer) throws IOException {
        dataverse.upsert("TrendCounters", null, List.of(writer), 1);
    }

    /** Those of all writers, with both ends included, and with an empty {@code undo} unless their epoch is this one or later. */
    public List<Block> blocks(long first, long last, long undoFrom) throws IOException {
        return list(
                "SELECT VALUE object_put(x, 'undo', CASE WHEN x.epoch >= $epoch THEN x.undo ELSE '' END) FROM TrendSums"
                        + OURS + "AND x.block >= $first AND x.block <= $last;",
                Map.of("first", first, "last", last, "epoch", undoFrom),
                Block.class);
    }

    public void save(List<Block> blocks) throws IOException {
        dataverse.upsert("TrendSums", null, blocks, 200);
    }

    /** Takes back what a writer added after this epoch. */
    public void rollBack(String writer, long epoch) throws IOException {
        dataverse.run(
                "UPSERT INTO TrendSums (SELECT x.corpus, x.seconds, x.block, x.topic, x.counter, $epoch AS epoch, x.undo AS cells, x.undo FROM TrendSums"
                        + OURS + "AND x.counter = $writer AND x.epoch > $epoch);",
                with(Map.of("writer", writer, "epoch", epoch)),
                Dataverse.QUICK);
    }

    /** How many posts were dropped, by the number of the interval. */
    public Map<Long, Long> dropped(long from, long to) throws IOException {
        long millis = seconds * 1_000;
        String sql =
                "SELECT VALUE [unix_time_from_datetime_in_ms(x.startsAt), x.dropped] FROM Shed x WHERE x.corpus = $corpus AND x.dropped > 0"
                        + " AND x.startsAt >= datetime_from_unix_time_in_ms($from) AND x.startsAt <= datetime_from_unix_time_in_ms($to);";
        return list(
                        sql,
                        Map.of("from", Math.max(from * millis, FIRST_TIME), "to", Math.min(to * millis, LAST_TIME)),
                        long[].class)
                .stream()
                .collect(toMap(row -> Math.floorDiv(row[0], millis), row -> row[1], Long::sum));
    }

    public boolean hasShed() throws IOException {
        return !list("SELECT VALUE 1 FROM Shed x WHERE x.corpus = $corpus LIMIT 1;", Map.of(), Integer.class)
                .isEmpty();
    }

    /** Deletes the sums, their writers and the rows that were made from them. */
    public void clear() throws IOException {
        dataverse.run(
                Stream.of("TrendCounters", "TrendSums", "Trends")
                        .map(dataset -> "DELETE FROM " + dataset + OURS + ";")
                        .collect(joining()),
                with(Map.of()),
                Duration.ZERO);
    }

    private <T> List<T> list(String sql, Map<String, ?> parameters, Class<T> type) throws IOException {
        return dataverse.list(sql, with(parameters), Dataverse.QUICK, type);
    }

    private Map<String, Object> with(Map<String, ?> parameters) {
        Map<String, Object> all = new HashMap<>(parameters);
        all.putAll(Map.of("corpus", corpus, "seconds", seconds));
        return all;
    }
}
