package dev.tweetstorm.store;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.tweetstorm.tweets.Span;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored posts. Times are a post's own or else its arrival, in milliseconds since the epoch. */
public record Posts(Dataverse dataverse) {
    private static final String MILLIS = "unix_time_from_datetime_in_ms(" + Schema.TIME + ")";

    /** The first release has the writer's name only in the window's id. */
    private static final String WRITTEN_SINCE = """
            SELECT b.id, b.span, b.model, (SELECT VALUE [%s, t.sentiment, t.score, t.topics] FROM b.tweets t) AS posts
            FROM TweetBatches b WHERE b.storedAt >= datetime_from_unix_time_in_ms($since) AND to_string(b.corpus) = $corpus
              AND if_missing(b.writer, substring_before(b.`window`, ':')) = $writer;""".formatted(MILLIS);

    public record Post(String id, String text, @Nullable String author, String sentiment, double score, long time) {}

    /** What trends need of a post. It travels as a list, which the server writes faster than an object. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Verdict(
            long time,
            String sentiment,
            double score,
            @Nullable List<String> topics) {}

    /** A TweetBatch record, and the stretch of its source that it holds. */
    public record Batch(String id, String span, String model, List<Verdict> posts) {}

    /** A post as the view Tweets has it, with the record that holds it. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Current(Verdict verdict, String model, String record, String text) {}

    public List<String> corpora() throws IOException {
        return dataverse.list(
                "SELECT DISTINCT VALUE b.corpus FROM TweetBatches b WHERE b.corpus != '';",
                Map.of(),
                Duration.ZERO,
                String.class);
    }

    /** Those in these TweetBatch records, which are fetched by key. */
    public List<Post> inRecords(List<String> records) throws IOException {
        String sql = "SELECT t.id, t.text, t.author, t.sentiment, t.score, " + MILLIS
                + " AS time FROM parse_json($ids) wanted, TweetBatches b UNNEST b.tweets t WHERE to_string(wanted) /*+ indexnl */ = b.id;";
        return records.isEmpty()
                ? List.of()
                : dataverse.list(
                        sql, Map.of("ids", Dataverse.JSON.writeValueAsString(records)), Dataverse.QUICK, Post.class);
    }

    public void forEachWritten(String corpus, String writer, long since, Consumer<Batch> out) throws IOException {
        dataverse.forEach(
                WRITTEN_SINCE,
                Map.of("corpus", corpus, "writer", writer, "since", since),
                Duration.ofMinutes(10),
                Batch.class,
                out);
    }

    /** Without {@code withText}, the texts are empty. */
    public void forEachCurrent(String corpus, boolean withText, Consumer<Current> out) throws IOException {
        String rows = "(SELECT t.id, t.text, b.corpus, b.storedAt, [[" + MILLIS
                + ", t.sentiment, t.score, null], b.model, b.id, " + (withText ? "t.text" : "''")
                + "] AS post FROM TweetBatches b UNNEST b.tweets t WHERE b.corpus = $corpus)";
        dataverse.forEach(
                "SELECT VALUE p.post FROM (" + Schema.newest(rows) + ") p;",
                Map.of("corpus", corpus),
                Duration.ZERO,
                Current.class,
                out);
    }

    public void forEachSpan(String corpus, Consumer<Span> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE b.span FROM TweetBatches b WHERE b.corpus = $corpus AND b.span IS KNOWN;",
                Map.of("corpus", corpus),
                Duration.ZERO,
                String.class,
                span -> out.accept(Span.parse(span)));
    }

    /** A post that has been stored again since the filter's time is not old. */
    public long count(Filter filter) throws IOException {
        // Finding each post's newest is slow, and needless when no record is old enough.
        if (filter.storedBefore() != null && count(records(filter), filter) == 0) {
            return 0;
        }
        String rows = "(SELECT t.id, t.text, b.corpus, b.storedAt FROM TweetBatches b UNNEST b.tweets t WHERE "
                + filter.inCorpus("b") + " AND " + filter.onPost() + ")";
        return count("(" + Schema.newest(rows) + ") p WHERE " + filter.isOld("p.storedAt"), filter);
    }

    private long count(String from, Filter filter) throws IOException {
        return dataverse
                .list("SELECT VALUE count(*) FROM " + from + ";", filter.parameters(), Duration.ZERO, Long.class)
                .get(0);
    }

    /** Each record changes at once, but not all of them together. After a fault, doing it again finishes it. */
    public void delete(Filter filter) throws IOException {
        // An interrupted file must not resume behind posts that are no longer there.
        String sql = "DELETE FROM SourceCursors c WHERE c.kind = 'files';";
        if (filter.namesPosts()) {
            sql +=
                    "UPSERT INTO TweetBatches (SELECT VALUE object_put(b, 'tweets', (SELECT VALUE t FROM b.tweets t WHERE NOT ("
                            + filter.onPost() + "))) FROM " + records(filter) + " AND (SOME t IN b.tweets SATISFIES "
                            + filter.onPost() + "));";
        }
        dataverse.run(
                sql + "DELETE FROM " + records(filter) + (filter.namesPosts() ? " AND len(b.tweets) = 0;" : ";"),
                filter.parameters(),
                Duration.ZERO);
    }

    private static String records(Filter filter) {
        return "TweetBatches b WHERE " + filter.inCorpus("b") + " AND " + filter.isOld("b.storedAt");
    }
}
