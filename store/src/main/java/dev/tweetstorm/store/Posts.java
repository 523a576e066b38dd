package dev.tweetstorm.store;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.tweets.Utf8;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stored posts, each once. */
public record Posts(Dataverse dataverse) {
    /** @param time its own or else its arrival, in milliseconds since the epoch */
    public record Post(
            String id,
            String text,
            @Nullable String author,
            String sentiment,
            double score,
            long time,
            boolean retweet) {
        public Post shortened(int characters) {
            return new Post(id, Utf8.shortened(text, characters), author, sentiment, score, time, retweet);
        }
    }

    public record Author(String name, long posts, double mood) {}

    private static final String POST =
            "SELECT p.id, p.text, p.author, p.sentiment, p.score, unix_time_from_datetime_in_ms(p.happened) AS time, p.retweetOf IS KNOWN AS retweet FROM ";

    /** Past this share of the records, the index of times finds a span sooner than the key does. */
    private static final double MOST_BY_KEY = 0.07;

    /** A corpus's posts. Its times have a Z. */
    public record Summary(String corpus, long posts, String earliest, String latest, List<String> models) {}

    public enum Order {
        NEWEST("p.happened DESC"),
        OLDEST("p.happened"),
        POSITIVE("p.score DESC, p.happened"),
        NEGATIVE("p.score, p.happened");

        private final String sql;

        Order(String sql) {
            this.sql = sql;
        }
    }

    /**
     * The first posts in the order of {@link #search}. It is quick while a run is writing too, as it merges nothing, and so may give a repeat's values.
     *
     * @param within if there are any, it looks only at the records that overlap one of these spans, each a start and an end
     */
    public List<Post> first(Filter filter, Order order, int limit, List<long[]> within) throws IOException {
        String overlap = within.isEmpty()
                ? ""
                : within.stream()
                        .map(span ->
                                "(b.latest >= datetime_from_unix_time_in_ms(%d) AND b.earliest < datetime_from_unix_time_in_ms(%d))"
                                        .formatted(span[0], span[1]))
                        .collect(joining(" OR ", " AND (", ")"));
        for (int wanted = limit; true; wanted *= 2) {
            List<Post> copies = dataverse.list(
                    POST + Views.copies(filter.onRecord() + overlap + filter.onText()) + " p WHERE true"
                            + filter.onPost() + " ORDER BY " + order.sql + ", p.id LIMIT " + wanted + ";",
                    filter.parameters(),
                    Dataverse.QUICK,
                    Post.class);
            List<Post> posts = eachOnce(copies);
            if (posts.size() >= limit || copies.size() < wanted) {
                return posts.subList(0, Math.min(limit, posts.size()));
            }
        }
    }

    /** Without the repeats that are not yet merged. */
    public static List<Post> eachOnce(List<Post> copies) {
        Set<List<String>> seen = new HashSet<>();
        return copies.stream()
                .filter(post -> seen.add(List.of(post.id, PostKey.plain(post.text))))
                .toList();
    }

    /**
     * A part of the posts, with any repeats that are not yet merged. A record's id is a hash, so those between two shares of all ids are a random sample of the records.
     *
     * @param without a topic whose posts are left out
     */
    public List<Post> sample(Filter filter, @Nullable String without, double fromShare, double toShare)
            throws IOException {
        String id = toShare > MOST_BY_KEY ? "lower(b.id)" : "b.id";
        Map<String, Object> values = filter.parameters();
        values.putAll(Map.of("low", idAt(fromShare), "high", idAt(toShare), "without", String.valueOf(without)));
        return dataverse.list(
                POST + Views.copies(" AND " + id + " >= $low AND " + id + " < $high" + filter.onRecord())
                        + " p WHERE true" + filter.onPost()
                        + (without == null
                                ? ";"
                                : " AND (p.topics IS UNKNOWN OR NOT array_contains(p.topics, $without));"),
                values,
                Dataverse.QUICK,
                Post.class);
    }

    private static String idAt(double share) {
        return share <= 0 ? "" : share >= 1 ? "~" : HexFormat.of().toHexDigits((int) (long) (share * (1L << 32)));
    }

    /** Those with the most posts. */
    public List<Author> authors(Filter filter, int limit) throws IOException {
        return dataverse.list(
                "SELECT min(p.author) AS name, count(*) AS posts, if_null(avg(CASE WHEN p.sentiment != 'unknown' THEN p.score END), 0) AS mood"
                        + from(filter)
                        + " AND p.author IS KNOWN GROUP BY ltrim(lower(p.author), '@') AS plain ORDER BY posts DESC, name LIMIT "
                        + limit + ";",
                filter.parameters(),
                Duration.ZERO,
                Author.class);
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
