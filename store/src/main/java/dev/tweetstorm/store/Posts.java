package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.config.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored posts, each once. */
public record Posts(Dataverse dataverse) {
    /** @param time its own or else its arrival, in milliseconds since the epoch */
    public record Post(String id, String text, @Nullable String author, String sentiment, double score, long time) {}

    /** A corpus's posts. Its times have a Z. */
    public record Summary(String corpus, long posts, String earliest, String latest, List<String> models) {}

    public enum Order {
        NEWEST("p.happened DESC"),
        OLDEST("p.happened"),
        POSITIVE("p.score DESC"),
        NEGATIVE("p.score");

        private final String sql;

        Order(String sql) {
            this.sql = sql;
        }
    }

    /** A topic's posts in these TweetBatch records, which are fetched by key. */
    public List<Post> inRecords(List<String> records, String topic) throws IOException {
        String sql =
                "SELECT t.id, t.text, t.author, t.sentiment, t.score, unix_time_from_datetime_in_ms(if_missing_or_null(t.createdAt, t.arrivedAt, b.arrivedAt)) AS time"
                        + " FROM parse_json($ids) wanted, TweetBatches b UNNEST b.tweets t WHERE to_string(wanted) /*+ indexnl */ = b.id"
                        + (topic.equals(Topic.ALL) ? ";" : " AND array_contains(t.topics, $topic);");
        return records.isEmpty()
                ? List.of()
                : dataverse.list(
                        sql,
                        Map.of("topic", topic, "ids", Dataverse.JSON.writeValueAsString(records)),
                        Dataverse.QUICK,
                        Post.class);
    }

    /** Repeats are merged only if the corpus may have some. Otherwise most records are ruled out unread. */
    private String from(Filter filter) throws IOException {
        Set<String> written = new Views(dataverse).writers().keySet();
        boolean merging = !written.isEmpty()
                && (filter.corpus == null
                        || Batches.corporaToMerge(dataverse).contains(filter.corpus)
                        || written.contains(filter.corpus));
        return " FROM "
                + (merging
                        ? Views.merged(Views.copies(filter.onCopies() + filter.onText()))
                        : Views.copies(filter.onRecord() + filter.onText()))
                + " p WHERE true" + filter.onPost();
    }

    /** As the view Tweets has them. */
    public void search(Filter filter, Order order, long limit, Consumer<JsonNode> out) throws IOException {
        dataverse
                .client()
                .runTyped(
                        AsterixClient.Statement.typed(
                                AsterixClient.use(dataverse.name()) + "SELECT " + Views.FIELDS + from(filter)
                                        + " ORDER BY " + order.sql + ", p.id"
                                        + (limit < Integer.MAX_VALUE ? " LIMIT " + limit : "") + ";",
                                filter.parameters()),
                        out,
                        warning -> {});
    }

    public long count(Filter filter) throws IOException {
        return dataverse
                .list("SELECT VALUE count(*)" + from(filter) + ";", filter.parameters(), Duration.ZERO, Long.class)
                .get(0);
    }

    /** How many of a run's posts were new to their corpus. It is right once they are merged. */
    public long firstStoredBy(String run) throws IOException {
        return dataverse
                .list(
                        "SELECT VALUE if_null(sum(len(b.tweets)), 0) FROM TweetBatches b WHERE b.writer = $run;",
                        Map.of("run", run),
                        Duration.ZERO,
                        Long.class)
                .get(0);
    }

    /** Of each corpus that has posts. Repeats that are not yet merged count twice. */
    public List<Summary> summaries() throws IOException {
        return dataverse.list("""
                SELECT corpus, sum(r.n) AS posts, to_string(min(r.earliest)) || 'Z' AS earliest, to_string(max(r.latest)) || 'Z' AS latest,
                  array_sort(array_distinct(array_flatten(array_agg(r.models), 1))) AS models
                FROM (SELECT b.corpus, len(b.tweets) AS n, b.earliest, b.latest, [b.model] AS models FROM TweetBatches b WHERE b.corpus != ''
                  UNION ALL SELECT DISTINCT b.corpus, 0 AS n, b.earliest, b.latest, [t.model] AS models FROM TweetBatches b UNNEST b.tweets t WHERE b.mixed = true AND t.model IS KNOWN) r
                GROUP BY r.corpus AS corpus;""", Map.of(), Duration.ZERO, Summary.class);
    }

    /** Whether any post has this kept field. */
    public boolean hasKept(String field) throws IOException {
        return !dataverse
                .list(
                        "SELECT VALUE 1 FROM TweetBatches b UNNEST b.tweets t WHERE t.extra.`" + field.replace("`", "")
                                + "` IS NOT MISSING LIMIT 1;",
                        Map.of(),
                        Duration.ZERO,
                        Integer.class)
                .isEmpty();
    }
}
