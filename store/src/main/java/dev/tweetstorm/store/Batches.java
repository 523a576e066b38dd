package dev.tweetstorm.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;

/**
 * The TweetBatch records of one corpus, for whoever holds the lock on changes.
 *
 * @param beforeChange runs before anything is written
 * @param touched is given the time of each post in a record that changes, before and after
 */
public record Batches(Dataverse dataverse, String corpus, IORunnable beforeChange, LongConsumer touched) {
    /** How many records are read, changed and written at a time. */
    public static final int AT_ONCE = 300;

    private static final int MOST_SECONDS_UNREAD = 100;
    private static final long RECENT_MILLIS = Duration.ofHours(4).toMillis();

    private static final String WITH_MARKS = " FROM TweetBatches b LEFT JOIN MergedBatches m ON b.id = m.id WHERE ";
    private static final String IS_MERGED = "(if_missing(b.merged, false) OR m.id IS NOT MISSING)";
    static final String BY_KEY =
            " FROM parse_json($p) wanted, TweetBatches b WHERE to_string(wanted) /*+ indexnl */ = b.id";
    private static final String EARLIEST = "unix_time_from_datetime_in_ms(b.earliest)";

    /**
     * What a record says of itself. Its times are in milliseconds, which the server prints many times as fast as datetimes.
     *
     * @param keys empty for a record of the first release
     * @param changed whether it has been written since it was first stored
     */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Head(
            String id,
            String keys,
            boolean changed,
            String tagging,
            long storedAt,
            long arrivedAt,
            long earliest,
            long latest) {
        private static final String FIELDS =
                "[b.id, if_missing(b.keys, ''), b.merged IS NOT MISSING, if_missing(b.tagging, '?'), "
                        + Stream.of("storedAt", "arrivedAt", "earliest", "latest")
                                .map(time -> "unix_time_from_datetime_in_ms(b." + time + ")")
                                .collect(joining(", "))
                        + "]";

        public static Head of(StoredBatch batch) {
            return new Head(
                    batch.id,
                    requireNonNullElse(batch.keys, ""),
                    true,
                    requireNonNullElse(batch.tagging, "?"),
                    StoredPost.millis(batch.storedAt),
                    StoredPost.millis(batch.arrivedAt),
                    StoredPost.millis(batch.earliest),
                    StoredPost.millis(batch.latest));
        }

        public Head withoutKeys() {
            return new Head(id, "", changed, tagging, storedAt, arrivedAt, earliest, latest);
        }

        /** Whether the two hold the same posts with the same values. */
        public boolean isTwinOf(Head other) {
            return !changed
                    && !other.changed
                    && id.regionMatches(0, other.id, 0, id.indexOf('-') + 1)
                    && id.contains("-");
        }
    }

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    private record Verdicts(String id, String model, long earliest, String verdicts) {}

    static List<String> corporaToMerge(Dataverse dataverse) throws IOException {
        return dataverse.list(
                "SELECT DISTINCT VALUE b.corpus" + WITH_MARKS + "b.corpus != '' AND NOT " + IS_MERGED + ";",
                Map.of(),
                Duration.ZERO,
                String.class);
    }

    /** Some of those that are not merged, with about this many posts at most. */
    public List<Head> unmerged(long posts) throws IOException {
        List<Head> heads = new ArrayList<>();
        AtomicLong room = new AtomicLong(posts);
        dataverse.forEach(
                "SELECT VALUE " + Head.FIELDS + WITH_MARKS + "b.corpus = $corpus AND NOT " + IS_MERGED + " LIMIT "
                        + posts / 100 + ";",
                Map.of("corpus", corpus),
                Duration.ZERO,
                Head.class,
                head -> {
                    if (room.getAndAdd(-Math.max(100, head.keys.length() / PostKey.WIDTH)) > 0) {
                        heads.add(head);
                    }
                });
        return heads;
    }

    public void forEachMerged(Consumer<Head> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE " + Head.FIELDS + WITH_MARKS + "b.corpus = $corpus AND " + IS_MERGED + ";",
                Map.of("corpus", corpus),
                Duration.ZERO,
                Head.class,
                out);
    }

    public void markMerged(List<String> ids) throws IOException {
        beforeChange.run();
        dataverse.upsert(
                "MergedBatches",
                null,
                ids.stream().map(id -> Map.of("id", id, "corpus", corpus)).toList(),
                50_000);
    }

    /** Tells {@code touched} of these records' posts. One that spans little time is not read: each of its seconds is told instead. */
    public void touch(Collection<Head> heads) throws IOException {
        List<String> wide = new ArrayList<>();
        for (Head head : heads) {
            long first = Math.floorDiv(head.earliest, 1_000);
            long last = Math.floorDiv(head.latest, 1_000);
            if (last - first > MOST_SECONDS_UNREAD) {
                wide.add(head.id);
            } else {
                LongStream.rangeClosed(first, last).forEach(second -> touched.accept(second * 1_000));
            }
        }
        if (!wide.isEmpty()) {
            readAndTouch(wide);
        }
    }

    private void readAndTouch(List<String> ids) throws IOException {
        Dataverse.inHalvesIfTooLarge(
                ids,
                some -> forEachVerdict(
                        BY_KEY,
                        Map.of("p", Dataverse.JSON.writeValueAsString(some)),
                        verdict -> touched.accept(verdict.time())));
    }

    /** Those of the merged records that have a post between these times, both included. */
    public void forEachVerdict(long from, long to, Consumer<Verdict> out) throws IOException {
        forEachVerdict(
                WITH_MARKS + "b.corpus = $corpus AND " + IS_MERGED
                        + // An index is of use only for the recent posts, which are what a stream asks for.
                        (System.currentTimeMillis() - from < RECENT_MILLIS
                                ? " AND b.latest >= datetime_from_unix_time_in_ms($from) AND "
                                : " AND unix_time_from_datetime_in_ms(b.latest) >= $from AND ")
                        + EARLIEST + " <= $to",
                Map.of("corpus", corpus, "from", from, "to", to),
                out);
    }

    private void forEachVerdict(String from, Map<String, ?> parameters, Consumer<Verdict> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE [b.id, b.model, " + EARLIEST + ", b.verdicts]" + from + ";",
                parameters,
                Duration.ZERO,
                Verdicts.class,
                row -> Verdict.parse(row.verdicts, row.earliest, row.model, row.id, out));
    }

    private List<String> mergedIds(String conditions, Map<String, ?> parameters) throws IOException {
        Map<String, Object> values = new HashMap<>(parameters);
        values.put("corpus", corpus);
        return dataverse.list(
                "SELECT VALUE b.id" + WITH_MARKS + "b.corpus = $corpus AND " + IS_MERGED + conditions + ";",
                values,
                Duration.ZERO,
                String.class);
    }

    public List<String> taggedOtherThan(String tagging) throws IOException {
        return mergedIds(" AND b.tagging != $tagging", Map.of("tagging", tagging));
    }

    public List<String> scoredOtherThan(String model) throws IOException {
        return mergedIds(
                " AND if_missing(b.rescoredBy, '') != $model AND (b.model != $model OR CASE WHEN b.mixed IS MISSING THEN false ELSE (SOME t IN b.tweets SATISFIES t.model IS NOT MISSING) END)",
                Map.of("model", model));
    }

    public List<StoredBatch> load(Collection<String> ids) throws IOException {
        List<StoredBatch> batches = ids.isEmpty()
                ? List.of()
                : dataverse.list(
                        "SELECT VALUE b" + BY_KEY + ";",
                        Map.of("p", Dataverse.JSON.writeValueAsString(ids)),
                        Duration.ZERO,
                        StoredBatch.class);
        batches.forEach(StoredBatch::unpack);
        batches.forEach(batch -> batch.rescoredBy = null);
        return batches;
    }

    /** Reads merged records, and writes those for which {@code change} says true. */
    public void rewrite(List<String> ids, Predicate<StoredBatch> change) throws IOException {
        for (List<String> some : inGroups(ids, AT_ONCE)) {
            save(load(some).stream().filter(change).toList(), batch -> true);
        }
    }

    public static <T> List<List<T>> inGroups(List<T> all, int size) {
        return IntStream.range(0, (all.size() + size - 1) / size)
                .mapToObj(i -> all.subList(i * size, Math.min(all.size(), (i + 1) * size)))
                .toList();
    }

    /** Writes them, and removes those that have no posts left. Each changes at once, but not all of them together. */
    public void save(List<StoredBatch> batches, Predicate<StoredBatch> isMerged) throws IOException {
        if (batches.isEmpty()) {
            return;
        }
        beforeChange.run();
        List<String> rows = new ArrayList<>();
        for (StoredBatch batch : batches) {
            batch.forEachTime(touched);
            batch.merged = isMerged.test(batch);
            if (!batch.tweets.isEmpty()) {
                rows.add(batch.pack());
                batch.forEachTime(touched);
            }
        }
        String post = batches.stream().anyMatch(batch -> batch.mixed != null)
                ? withTimes("t", "createdAt", "storedAt", "arrivedAt")
                : batches.stream().flatMap(batch -> batch.tweets.stream()).anyMatch(each -> each.createdAt != null)
                        ? withTimes("t", "createdAt")
                        : null;
        String record = withTimes("x", "storedAt", "arrivedAt", "earliest", "latest");
        for (List<String> write : AsterixSink.inWrites(rows, String::length)) {
            Dataverse.inHalvesIfTooLarge(
                    write,
                    some -> dataverse.upsertJson(
                            "TweetBatches",
                            post == null
                                    ? record
                                    : "object_put(" + record + ", 'tweets', (SELECT VALUE " + post
                                            + " FROM x.tweets t))",
                            "[" + String.join(",", some) + "]",
                            some.size()));
        }
        dataverse.remove(
                "TweetBatches",
                batches.stream()
                        .filter(batch -> batch.tweets.isEmpty())
                        .map(batch -> batch.id)
                        .toList());
        // A write that is tried again very late puts the record back as it came, and that must count as unmerged.
        dataverse.remove(
                "MergedBatches", batches.stream().map(batch -> batch.id).toList());
    }

    private static String withTimes(String row, String... fields) {
        return Stream.of(fields)
                .reduce(
                        row,
                        (object, field) ->
                                "object_put(" + object + ", '" + field + "', datetime(" + row + "." + field + "))");
    }

    /** Removes records that are twins of others, after giving those the times of storing, by id. */
    public void dropTwins(List<String> twins, Map<String, Long> storedAt) throws IOException {
        beforeChange.run();
        Dataverse.inHalvesIfTooLarge(
                storedAt.entrySet().stream()
                        .map(each -> List.of(each.getKey(), each.getValue()))
                        .toList(),
                some -> dataverse.run(
                        "UPSERT INTO TweetBatches (SELECT VALUE object_put(b, 'storedAt', datetime_from_unix_time_in_ms(wanted[1])) FROM parse_json($p) wanted, TweetBatches b WHERE to_string(wanted[0]) /*+ indexnl */ = b.id);",
                        Map.of("p", Dataverse.JSON.writeValueAsString(some)),
                        Duration.ZERO));
        dataverse.remove("TweetBatches", twins);
    }

    private List<String> mayHold(List<String> ids) throws IOException {
        Set<String> wanted = ids.stream().map(PostKey::ofId).collect(toSet());
        List<String> records = new ArrayList<>();
        forEachMerged(head -> {
            if (head.keys.isEmpty() || PostKey.ofIds(head.keys).anyMatch(wanted::contains)) {
                records.add(head.id);
            }
        });
        return records;
    }

    /** Removes the posts of merged records that a deletion's filter takes, and returns whether there were any. */
    public boolean delete(Filter filter) throws IOException {
        List<String> whole = filter.namesPosts()
                ? List.of()
                : mergedIds(filter.onRecord() + " AND b.mixed IS MISSING", filter.parameters());
        for (List<String> some : inGroups(whole, 50_000)) {
            beforeChange.run();
            readAndTouch(some);
            dataverse.remove("TweetBatches", some);
            dataverse.remove("MergedBatches", some);
        }
        List<String> inPart = filter.ids.size() > Filter.MOST_IDS_BY_KEY
                ? mayHold(filter.ids)
                : mergedIds(
                        filter.onRecord()
                                + (filter.authors.isEmpty()
                                        ? ""
                                        : " AND (SOME t IN b.tweets SATISFIES array_contains($authors, ltrim(lower(t.author), '@')))"),
                        filter.parameters());
        rewrite(
                inPart,
                batch -> batch.tweets.removeIf(post -> filter.takes(
                        post.id, post.author, filter.storedBefore == null ? 0 : StoredPost.millis(post.storedAt))));
        return !whole.isEmpty() || !inPart.isEmpty();
    }
}
