package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.Uncheck;

/** Reads and writes the dataset TweetBatches by ranges of ids. */
public record Batches(Dataverse dataverse) {
    /** This gives each record {@code b} in the ranges {@code w}. */
    static final String JOIN =
            " w, TweetBatches b WHERE b.id /*+ indexnl */ >= to_string(w.low) AND b.id /*+ indexnl */ < to_string(w.high)";

    static final String IN_RANGES = " FROM parse_json($ranges)" + JOIN;
    private static final String IN_RANGE = " FROM TweetBatches b WHERE b.id >= $low AND b.id < $high";

    /** A long change asks for this many ids at a time. */
    public static final int LISTED = 3_000;

    /** The server works on an upsert with one thread, so this many records go in two at once. */
    private static final int MANY = 50;

    /** A record that spans less time than this is taken to have posts all through it. */
    private static final long SHORT_MILLIS = 100_000;

    public record Range(String corpus, String low, String high) {
        /** Returns the range of the records whose ids start so. */
        public static Range of(String corpus, String id) {
            return new Range(corpus, id, id + RecordId.AFTER);
        }

        Map<String, Object> parameters() {
            return new HashMap<>(Map.of("low", low, "high", high));
        }
    }

    /**
     * A record without its posts. Its times are in milliseconds, which the server prints many times as fast as datetimes.
     *
     * @param digest a hash of all its content, or empty once it has been changed
     * @param writer the run that wrote it, or empty for one that upkeep has packed
     * @param scores empty if it spans little time
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Head(
            String id,
            String keys,
            String digest,
            String writer,
            String tagging,
            String scores,
            long storedAt,
            long arrivedAt,
            long earliest,
            long latest) {
        private static final String FIELDS =
                "[b.id, b.keys, if_missing(b.digest, ''), if_missing(b.writer, ''), b.tagging, CASE WHEN "
                        + millis("latest") + " - " + millis("earliest") + " > " + SHORT_MILLIS
                        + " THEN b.scores ELSE '' END, "
                        + Stream.of("storedAt", "arrivedAt", "earliest", "latest")
                                .map(Batches::millis)
                                .collect(joining(", "))
                        + "]";

        public int size() {
            return keys.length() / PostKey.WIDTH;
        }

        public void addTimesTo(TimeSpans spans) {
            ScoreString.parse(scores, earliest, "", id, post -> spans.add(post.time(), post.time() + 1));
            spans.add(earliest, scores.isEmpty() ? latest + 1 : earliest);
        }
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Size(String id, int posts) {}

    static String millis(String field) {
        return "unix_time_from_datetime_in_ms(b." + field + ")";
    }

    static Map<String, Object> parameters(List<Range> ranges) {
        return new HashMap<>(Map.of("ranges", Dataverse.json(ranges)));
    }

    private static Map<String, Object> parametersOf(Collection<String> ids) {
        return parameters(ids.stream().sorted().map(id -> Range.of("", id)).toList());
    }

    /** Returns the stamp of the record that comes after so many others in a range. */
    public OptionalLong stampAfter(int others, Range range) throws IOException {
        return dataverse
                .list(
                        "SELECT VALUE b.id" + IN_RANGE + " ORDER BY b.id LIMIT 1 OFFSET " + others + ";",
                        range.parameters(),
                        Duration.ZERO,
                        String.class)
                .stream()
                .mapToLong(RecordId::stampOf)
                .findAny();
    }

    public List<Head> heads(Range range) throws IOException {
        return inOrder(Head.FIELDS, range, Head.class, Head::id);
    }

    /** The rows are sorted here, as the server would move whole records to do so. */
    private <T> List<T> inOrder(String row, Range range, Class<T> type, Function<T, String> id) throws IOException {
        return dataverse.list("SELECT VALUE " + row + IN_RANGE + ";", range.parameters(), Duration.ZERO, type).stream()
                .sorted(Comparator.comparing(id))
                .toList();
    }

    public List<Head> heads(Collection<String> ids) throws IOException {
        return ids.isEmpty()
                ? List.of()
                : dataverse.list(
                        "SELECT VALUE " + Head.FIELDS + IN_RANGES + ";", parametersOf(ids), Duration.ZERO, Head.class);
    }

    public void forEachScores(Collection<String> ids, Consumer<Selection.Scores> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE [b.id, b.model, " + millis("earliest") + ", b.scores, b.keys]" + IN_RANGES + ";",
                parametersOf(ids),
                Dataverse.QUICK,
                Selection.Scores.class,
                out::accept);
    }

    public List<Size> sizes(Range range) throws IOException {
        return inOrder("[b.id, len(b.tweets)]", range, Size.class, Size::id);
    }

    void forEachKeys(KeyIndex.Kind kind, Range range, BiConsumer<String, long[]> out) throws IOException {
        if (range.low.compareTo(range.high) < 0) {
            dataverse.forEach(
                    "SELECT VALUE [b.id, if_missing(b." + kind.field + ", '')]" + IN_RANGE + ";",
                    range.parameters(),
                    Duration.ZERO,
                    String[].class,
                    row -> out.accept(row[0], PostKey.parse(row[1])));
        }
    }

    /** A record's id, and whether it needs a change. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Checked(String id, boolean isDue) {}

    /** Returns the first records of a range, with whether they have another tagging than this. */
    public List<Checked> checkTagging(Range range, String tagging) throws IOException {
        return check(range, "b.tagging != $value", tagging);
    }

    /** Returns the first records of a range, with whether they have a post that another model has scored. */
    public List<Checked> checkModel(Range range, String model) throws IOException {
        return check(
                range,
                "b." + Tagging.LACKS_TOWARDS
                        + " IS KNOWN OR (if_missing(b.rescoredBy, '') != $value AND (SOME x IN b.slices, m IN x.models SATISFIES m != $value))",
                model);
    }

    public List<Checked> allDue(Range range) throws IOException {
        return check(range, "true", "");
    }

    private List<Checked> check(Range range, String condition, String value) throws IOException {
        Map<String, Object> values = range.parameters();
        values.put("value", value);
        return dataverse.list(
                "SELECT VALUE [b.id, " + condition + "] FROM (SELECT VALUE b" + IN_RANGE + " ORDER BY b.id LIMIT "
                        + LISTED + ") b ORDER BY b.id;",
                values,
                Duration.ZERO,
                Checked.class);
    }

    /** Returns some of the records that have a post which was stored before a time. */
    public List<String> storedBefore(String corpus, long time) throws IOException {
        return dataverse.list(
                "SELECT VALUE b.id FROM TweetBatches b WHERE b.corpus = $corpus AND b.storedAt < datetime_from_unix_time_in_ms($time) LIMIT "
                        + LISTED + ";",
                Map.of("corpus", corpus, "time", Math.min(time, TimeSpans.LAST_TIME)),
                Duration.ZERO,
                String.class);
    }

    /** Returns the records whose ids start so, in order. */
    public List<StoredBatch> load(Collection<String> ids) throws IOException {
        return load(ids, TimeSpans.FIRST_TIME);
    }

    /** Does the same, but gives a record no posts if all of them were stored before a time. */
    public List<StoredBatch> load(Collection<String> ids, long emptyBefore) throws IOException {
        SortedMap<String, StoredBatch> batches = new TreeMap<>();
        Map<String, Object> values = parametersOf(ids);
        values.put("before", emptyBefore);
        if (!ids.isEmpty()) {
            dataverse.forEach(
                    "SELECT VALUE "
                            + (emptyBefore == TimeSpans.FIRST_TIME
                                    ? "b"
                                    : "CASE WHEN b.mixed IS MISSING AND " + millis("storedAt")
                                            + " < $before THEN object_remove(b, 'tweets') ELSE b END")
                            + IN_RANGES + ";",
                    values,
                    Duration.ZERO,
                    ObjectNode.class,
                    record -> batches.put(
                            record.path("id").asText(),
                            new StoredBatch(record.path("id").asText(), record)));
        }
        return List.copyOf(batches.values());
    }

    /** Writes records as they are, and nothing else. */
    public void write(List<StoredBatch> batches) throws IOException {
        writeEncoded(batches.stream().map(StoredBatch::encode).toList());
    }

    void writeEncoded(List<String> rows) throws IOException {
        // Converting each post's times doubles the server's work, so it is asked for only where there are any.
        String[] times = Stream.of("createdAt", StoredPost.STORED_AT)
                .filter(name ->
                        rows.stream().anyMatch(row -> row.indexOf('"' + name + "\":", row.indexOf("\"tweets\":[")) > 0))
                .toArray(String[]::new);
        String row = withTimes(times);
        IOConsumer<List<String>> write = half -> {
            for (List<String> group : Dataverse.inGroups(half, String::length, Dataverse.MOST_WRITE_BYTES)) {
                Dataverse.inHalvesIfTooLarge(
                        group,
                        some -> dataverse.upsertJson(
                                "TweetBatches", row, "[" + String.join(",", some) + "]", some.size()));
            }
        };
        if (rows.size() < MANY) {
            write.accept(rows);
            return;
        }
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(() -> Uncheck.accept(write, rows.subList(0, rows.size() / 2)));
        Throwable fault;
        try {
            write.accept(rows.subList(rows.size() / 2, rows.size()));
        } finally {
            fault = other.handle((done, thrown) -> thrown).join();
        }
        if (fault != null) {
            throw fault.getCause() instanceof UncheckedIOException own ? own.getCause() : new IOException(fault);
        }
    }

    /** Returns a record {@code x} with datetimes in place of its times and of these fields of its posts. A chain of object_put takes four times as long. */
    public static String withTimes(String... ofPosts) {
        String post = Stream.of(ofPosts)
                .reduce(
                        "t",
                        (object, field) -> "object_put(" + object + ", '" + field + "', datetime(t." + field + "))");
        return Stream.of(StoredPost.STORED_AT, StoredPost.ARRIVED_AT, "earliest", "latest")
                .map(field -> "'" + field + "': datetime(x." + field + ")")
                .collect(joining(
                        ", ",
                        "object_concat(x, {",
                        ofPosts.length == 0 ? "})" : ", 'tweets': (SELECT VALUE " + post + " FROM x.tweets t)})"));
    }

    /** Gives records, by their ids, other times of storing. */
    public void setStoredAt(Map<String, Long> times) throws IOException {
        Dataverse.inHalvesIfTooLarge(
                times.entrySet().stream()
                        .map(each -> List.of(each.getKey(), each.getValue()))
                        .toList(),
                some -> dataverse.run(
                        "UPSERT INTO TweetBatches (SELECT VALUE object_put(b, 'storedAt', datetime_from_unix_time_in_ms(w[1])) FROM parse_json($p) w, TweetBatches b WHERE to_string(w[0]) /*+ indexnl */ = b.id);",
                        Map.of("p", Dataverse.json(some)),
                        Duration.ZERO));
    }

    public void remove(Collection<String> ids) throws IOException {
        dataverse.remove("TweetBatches", ids);
    }
}
