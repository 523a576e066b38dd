package dev.tweetstorm.store.layout;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The dataset TweetSlices, by which the sealed records of a span of time, or with a word, are found. A slice stands for those of a record's posts that
 * lie near each other in time. Its key holds its level, which bounds its length, and then its end. So a span is one range of keys on each level.
 */
public record Slices(Dataverse dataverse) {
    /** A slice of level n is no longer than a minute times 16 to the power of n. */
    static final int LEVELS = 10;

    /** With this added, every time has sixteen digits. */
    static final long OFFSET = 2_000_000_000_000_000L;

    /** This gives each slice {@code x} in the ranges of keys {@code w}, which {@link #ranges} makes. */
    static final String IN_RANGES =
            " w, TweetSlices x WHERE x.id /*+ indexnl */ >= to_string(w.low) AND x.id /*+ indexnl */ < to_string(w.high)"
                    + " AND x.earliest < w.before AND x.record < w.sealed";

    /** @param before the end of the span, before which a slice must start */
    record Range(String corpus, String low, String high, long before, String sealed) {}

    /** A record that may hold a wanted post, and the best value that such a post can have in some order. */
    public record Candidate(String corpus, String record, long bound) {}

    static long lengthOf(int level) {
        return 60_000L << (4 * level);
    }

    static String idOf(String record, long earliest, long latest) {
        int level = 0;
        while (lengthOf(level) < latest - earliest) {
            level++;
        }
        return record.substring(0, RecordId.PREFIX) + level + (latest + OFFSET) + record.substring(RecordId.PREFIX);
    }

    /** Returns the ranges of keys in which the slices of some spans lie. No two of them overlap. */
    static List<Range> ranges(CorpusState corpus, TimeSpans spans) {
        List<Range> ranges = new ArrayList<>();
        for (int level = 0; level < LEVELS; level++) {
            TimeSpans ends = new TimeSpans();
            for (long[] span : spans.list()) {
                ends.add(span[0], span[1] + lengthOf(level));
            }
            String prefix = corpus.ids().prefix + level;
            for (long[] end : ends.list()) {
                ranges.add(new Range(
                        corpus.id,
                        prefix + (end[0] + OFFSET),
                        prefix + (end[1] + OFFSET),
                        end[1] - lengthOf(level),
                        corpus.sealedId()));
            }
        }
        return ranges;
    }

    /** Returns about how many sealed posts are from before a time, and in records from a stamp on. */
    public long postsBefore(CorpusState corpus, long time, long firstStamp) throws IOException {
        TimeSpans span = new TimeSpans();
        span.add(TimeSpans.FIRST_TIME, time);
        return dataverse
                .list(
                        "SELECT VALUE if_null(sum(x.posts), 0) FROM parse_json($ranges)" + IN_RANGES
                                + "  AND x.latest < w.before AND x.record >= $first;",
                        Map.of(
                                "ranges",
                                Dataverse.json(ranges(corpus, span)),
                                "first",
                                corpus.range(firstStamp, RecordId.END).low()),
                        Duration.ZERO,
                        Long.class)
                .get(0);
    }

    /** Copies the slices of the records in some ranges of ids. */
    void copy(List<Batches.Range> records) throws IOException {
        dataverse.run(
                "UPSERT INTO TweetSlices (SELECT VALUE x FROM (SELECT VALUE b.slices" + Batches.IN_RANGES
                        + ") own, own x);",
                Batches.parameters(records),
                Duration.ZERO);
    }

    /** Removes the slices of the records in a range of ids. */
    void remove(Batches.Range records) throws IOException {
        dataverse.remove("TweetSlices", listedBy(List.of(records)));
    }

    private List<String> listedBy(List<Batches.Range> records) throws IOException {
        return dataverse.list(
                "SELECT VALUE x.id FROM (SELECT VALUE b.slices" + Batches.IN_RANGES + ") own, own x;",
                Batches.parameters(records),
                Duration.ZERO,
                String.class);
    }

    /** Makes the slices agree with some records again, after a change to those was cut short. It reads all of the corpus's slices. */
    void repair(CorpusState corpus, List<String> records) throws IOException {
        List<Batches.Range> ranges =
                records.stream().map(id -> Batches.Range.of(corpus.id, id)).toList();
        copy(ranges);
        Set<String> stale = new HashSet<>(dataverse.list(
                "SELECT VALUE x.id FROM TweetSlices x WHERE x.id >= $low AND x.id < $high AND x.record IN parse_json($records);",
                Map.of(
                        "low",
                        corpus.ids().prefix,
                        "high",
                        corpus.ids().prefix + RecordId.AFTER,
                        "records",
                        Dataverse.json(records)),
                Duration.ZERO,
                String.class));
        listedBy(ranges).forEach(stale::remove);
        dataverse.remove("TweetSlices", stale);
    }
}
