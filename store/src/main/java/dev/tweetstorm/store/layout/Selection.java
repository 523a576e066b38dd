package dev.tweetstorm.store.layout;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Chooses the records in which a filter's posts can lie, and writes the SQL++ that reads them. It holds for one question. */
public final class Selection {
    /** A list of records is not made longer than this. The server joins the slices itself instead. */
    private static final int MOST_LISTED = 50_000;

    private static final int WIDENING = 4;
    private static final String SEALED = "parse_json($sealed)";
    private static final String RECENT = "parse_json($recent)";

    /** Some SQL++ that gives posts, and the values that it needs. */
    public record Rows(String sql, Map<String, Object> parameters) {}

    /** Posts are ranked by their time or their score, and by the highest or the lowest. */
    public record Ranking(boolean byTime, boolean highestFirst) {}

    private record Recent(String corpus, String low, String high, long marker) {}

    private final Dataverse dataverse;
    private final Filter filter;
    private final Conditions conditions;
    private final List<CorpusState> corpora;

    public Selection(Dataverse dataverse, Filter filter) throws IOException {
        this(dataverse, filter, CorpusState.all(dataverse, filter.corpus));
    }

    public Selection(Dataverse dataverse, Filter filter, List<CorpusState> corpora) {
        this.dataverse = dataverse;
        this.filter = filter;
        this.corpora = corpora;
        conditions = new Conditions(filter);
    }

    private Map<String, Object> parameters(Object sealed) {
        Map<String, Object> values = conditions.parameters();
        values.put("sealed", Dataverse.json(sealed));
        values.put(
                "recent",
                Dataverse.json(corpora.stream()
                        .map(each ->
                                new Recent(each.id, each.sealedId(), each.ids().at(RecordId.END), each.marker()))
                        .toList()));
        return values;
    }

    private List<Slices.Range> sliceRanges(TimeSpans spans) {
        return corpora.stream()
                .flatMap(corpus -> Slices.ranges(corpus, spans).stream())
                .toList();
    }

    /** Returns the sealed records that may hold the filter's posts. */
    public List<String> records() throws IOException {
        return dataverse.list(
                "SELECT VALUE r.low FROM " + Views.bySlices(SEALED, conditions.onSlice()) + " r ORDER BY r.low;",
                Map.of("sealed", Dataverse.json(sliceRanges(filter.span()))),
                Duration.ZERO,
                String.class);
    }

    /** Returns whether the filter's span has no more than so many slices. It costs no more than reading that many. */
    public boolean hasAtMost(int slices) throws IOException {
        return dataverse
                        .list(
                                "SELECT VALUE count(*) FROM (SELECT VALUE 1 FROM " + SEALED + Slices.IN_RANGES
                                        + " LIMIT " + (slices + 1) + ") one;",
                                Map.of("sealed", Dataverse.json(sliceRanges(filter.span()))),
                                Duration.ZERO,
                                Integer.class)
                        .get(0)
                <= slices;
    }

    /** Returns the corpus and these columns of all of the filter's posts, each once. */
    public Rows posts(Collection<String> columns) throws IOException {
        List<Batches.Range> ranges = new ArrayList<>();
        for (CorpusState corpus : corpora) {
            if (filter.namesPosts()) {
                new KeyIndex(dataverse, corpus)
                        .holders(filter, corpus.sealed)
                        .forEach(id -> ranges.add(Batches.Range.of(corpus.id, id)));
            } else {
                ranges.add(corpus.range(0, corpus.sealed));
            }
        }
        return filter.namesPosts() || (conditions.onSlice() + conditions.onRecord()).isEmpty()
                ? postsIn(columns, SEALED, ranges)
                : postsIn(columns, Views.bySlices(SEALED, conditions.onSlice()), sliceRanges(filter.span()));
    }

    private Rows postsIn(Collection<String> columns, String sealed, Object ranges) {
        return new Rows(
                Views.posts(columns, sealed, RECENT, conditions.onRecord() + conditions.onPost()), parameters(ranges));
    }

    /** Returns the filter's posts in a random share of the records, with any repeats that are not yet merged. */
    public Rows sample(Collection<String> columns, double fromShare, double toShare) {
        String inShare = " AND substr(%s, " + (RecordId.PREFIX + RecordId.STAMP) + ") >= $lowTag AND substr(%1$s, "
                + (RecordId.PREFIX + RecordId.STAMP) + ") < $highTag";
        Map<String, Object> values = parameters(sliceRanges(filter.span()));
        values.putAll(Map.of("lowTag", RecordId.tagAt(fromShare), "highTag", RecordId.tagAt(toShare)));
        return new Rows(
                Views.copies(
                        columns,
                        withRecent(inShare.formatted("x.record")),
                        inShare.formatted("b.id") + conditions.onRecord() + conditions.onPost()),
                values);
    }

    private String withRecent(String onSlice) {
        return "(SELECT VALUE r FROM " + Views.bySlices(SEALED, onSlice + conditions.onSlice())
                + " r UNION ALL SELECT VALUE r FROM " + RECENT + " r)";
    }

    /** Returns no fewer than the number of the filter's posts, from what the slices and the recent records say. */
    public long mostPosts() throws IOException {
        return dataverse
                .list(
                        "SELECT VALUE if_null(sum(n), 0) FROM (SELECT VALUE x.posts FROM " + SEALED + Slices.IN_RANGES
                                + conditions.onSlice() + " UNION ALL SELECT VALUE len(b.tweets) FROM " + RECENT
                                + Batches.JOIN + conditions.onRecord() + ") n;",
                        parameters(sliceRanges(filter.span())),
                        Duration.ZERO,
                        Long.class)
                .get(0);
    }

    /** Reads the best of some posts, and returns the time or the score in ten-thousandths of the last, if it found all that it wanted. */
    public interface Reader {
        OptionalLong read(Rows posts) throws IOException;
    }

    /**
     * Calls the reader with more and more of the most promising records, until no other can hold a post as good as its last. The last call gives the answer.
     *
     * @param first how many records to begin with
     * @return whether the last call had all of the posts
     */
    public boolean best(Collection<String> columns, Ranking ranking, int first, Reader reader) throws IOException {
        Candidates candidates = new Candidates(ranking);
        for (long wanted = first; !filter.namesPosts() && wanted < MOST_LISTED; wanted *= 2 * WIDENING) {
            List<Slices.Candidate> known = candidates.atLeast(wanted);
            if (known.size() >= MOST_LISTED && wanted * 2 * WIDENING >= MOST_LISTED) {
                break;
            }
            boolean isAll = known.size() <= wanted && candidates.isWhole();
            long bound = known.size() > wanted
                    ? Math.max(known.get((int) wanted).bound(), candidates.unseen())
                    : candidates.unseen();
            OptionalLong last = reader.read(postsIn(
                    columns,
                    SEALED,
                    known.stream()
                            .limit(wanted)
                            .sorted(Comparator.comparing(Slices.Candidate::record))
                            .map(each -> Batches.Range.of(each.corpus(), each.record()))
                            .toList()));
            if (isAll || (last.isPresent() && (ranking.highestFirst ? last.getAsLong() : -last.getAsLong()) > bound)) {
                return isAll;
            }
        }
        var unused = reader.read(posts(columns));
        return true;
    }

    /** The records that may hold the filter's posts, best first. By time, it lists them in ever longer spans from the best end on. Higher bounds are better. */
    private final class Candidates {
        private final Ranking ranking;
        private final Map<String, Slices.Candidate> byRecord = new HashMap<>();
        private final long anchor;
        private long from = requireNonNullElse(filter.from, TimeSpans.FIRST_TIME);
        private long to = requireNonNullElse(filter.to, TimeSpans.LAST_TIME);
        private long length = Slices.lengthOf(0);
        private long truncatedAt = Long.MIN_VALUE;

        Candidates(Ranking ranking) {
            this.ranking = ranking;
            LongStream ends = corpora.stream()
                    .filter(each -> each.trends.rows() > 0)
                    .mapToLong(each -> ranking.highestFirst ? each.trends.latest() : each.trends.earliest());
            anchor = Math.max(
                    from,
                    Math.min(to, (ranking.highestFirst ? ends.max() : ends.min()).orElse(System.currentTimeMillis())));
        }

        boolean isWhole() {
            return from >= to && truncatedAt == Long.MIN_VALUE;
        }

        /** Returns the best bound of any post whose record is not listed. */
        long unseen() {
            return Math.max(truncatedAt, from >= to ? Long.MIN_VALUE : ranking.highestFirst ? to - 1 : -from);
        }

        List<Slices.Candidate> atLeast(long count) throws IOException {
            for (; from < to && byRecord.size() <= count; length *= WIDENING) {
                long start = ranking.byTime && ranking.highestFirst ? Math.max(from, anchor - length) : from;
                long end = ranking.byTime && !ranking.highestFirst ? Math.min(to, anchor + length) : to;
                String bound = ranking.byTime
                        ? ranking.highestFirst ? "x.latest" : "-x.earliest"
                        : ranking.highestFirst ? "x.highest" : "-x.lowest";
                List<Slices.Candidate> found = dataverse.list(
                        "SELECT w.corpus, x.record, " + bound + " AS bound FROM " + SEALED + Slices.IN_RANGES
                                + conditions.onSlice() + " ORDER BY bound DESC LIMIT " + MOST_LISTED + ";",
                        Map.of("sealed", Dataverse.json(sliceRanges(TimeSpans.of(start, end)))),
                        Duration.ZERO,
                        Slices.Candidate.class);
                found.forEach(each -> byRecord.merge(
                        each.record(), each, (one, other) -> one.bound() >= other.bound() ? one : other));
                truncatedAt = found.size() == MOST_LISTED
                        ? Math.max(truncatedAt, found.get(MOST_LISTED - 1).bound())
                        : truncatedAt;
                if (start > from) {
                    to = start;
                } else {
                    from = end;
                }
            }
            return byRecord.values().stream()
                    .sorted(Comparator.comparing(each -> -each.bound()))
                    .toList();
        }
    }

    /** Gives the scores of the merged posts of the corpora, in some spans of time. */
    public void forEachScore(TimeSpans spans, Consumer<PostScore> out) throws IOException {
        List<long[]> all = spans.list();
        if (all.isEmpty()) {
            return;
        }
        Map<String, Object> values = parameters(sliceRanges(spans));
        values.putAll(Map.of(
                "recent",
                Dataverse.json(corpora.stream()
                        .map(each -> each.range(each.sealed, each.merged))
                        .toList()),
                "from",
                all.get(0)[0],
                "to",
                all.get(all.size() - 1)[1]));
        // While small records are being packed, their posts are in two records.
        Set<Long> seen = new HashSet<>();
        dataverse.forEach(
                "SELECT VALUE [b.id, b.model, " + Batches.millis("earliest")
                        + ", b.scores, CASE WHEN w.low != b.id AND (b.packed = true OR len(b.tweets) < "
                        + StoredBatch.FULL + ") THEN b.keys ELSE '' END] FROM " + withRecent("") + Batches.JOIN
                        + " AND " + Batches.millis("latest")
                        + " >= $from AND " + Batches.millis("earliest") + " < $to;",
                values,
                Duration.ZERO,
                Scores.class,
                row -> row.forEach(seen::add, post -> {
                    if (spans.contains(post.time())) {
                        out.accept(post);
                    }
                }));
    }

    /** The scores of a record's posts, and their keys if those are needed. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Scores(String id, String model, long earliest, String scores, String keys) {
        public void forEach(LongPredicate isNew, Consumer<PostScore> out) {
            PrimitiveIterator.OfLong own = Arrays.stream(PostKey.parse(keys)).iterator();
            ScoreString.parse(scores, earliest, model, id, post -> {
                if (!own.hasNext() || isNew.test(own.nextLong())) {
                    out.accept(post);
                }
            });
        }
    }

    /** Returns rows with a corpus, a number of its merged posts, their first and last time, and their models. */
    public Rows counts() {
        Map<String, Object> values = parameters(sliceRanges(TimeSpans.all()));
        values.put(
                "recent",
                Dataverse.json(corpora.stream()
                        .map(each -> each.range(each.sealed, each.merged))
                        .toList()));
        return new Rows(
                "(SELECT w.corpus, x.posts, x.earliest, x.latest, x.models FROM " + SEALED + Slices.IN_RANGES
                        + " UNION ALL SELECT c.corpus, 1 AS posts, c.time AS earliest, c.time AS latest, [c.model] AS models FROM (SELECT DISTINCT p.corpus, p.id, p.text, p.model, p.time FROM "
                        + Views.copies(List.of("id", "text", "model", StoredPost.TIME), RECENT, "")
                        + " p) c)",
                values);
    }
}
