package dev.tweetstorm.dashboard;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.tweets.Utf8;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The queries on Trends. What the page sends goes in as parameters, and never into their text. */
record Rollups(AsterixClient client, String dataverse) {
    private static final int POINTS = 1_500;
    private static final int SPARKLINE_POINTS = 40;
    private static final int LISTED = 6;
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private static final String IN_VIEW = """
        FROM Trends r WHERE r.corpus = $corpus AND r.seconds = $seconds
          AND r.startsAt >= datetime_from_unix_time_in_ms($from) AND r.startsAt <= datetime_from_unix_time_in_ms($last)
        """;

    private static final String OF_TOPIC = IN_VIEW + " AND to_string(r.topic) = $topic ";
    private static final String STEP = " floor(unix_time_from_datetime_in_ms(r.startsAt) / $step) * $step AS time ";

    private static final String SERIES = """
        SELECT time, sum(r.`count`) AS posts, avg(r.mean) AS mean, avg(r.low) AS low, avg(r.high) AS high, avg(r.forecast) AS forecast,
               sum(r.observed * r.`count`) / sum(r.`count`) AS observed, sum(CASE WHEN r.shift THEN 1 ELSE 0 END) AS shifts,
               sum(r.negative) AS negative, sum(r.neutral) AS neutral, sum(r.positive) AS positive, sum(r.shed) AS shed
        """ + OF_TOPIC + "GROUP BY" + STEP + ";";

    private static final String OVERVIEW =
            "SELECT topic, time, sum(r.`count`) AS posts, sum(r.observed * r.`count`) / sum(r.`count`) AS mean "
                    + IN_VIEW + " GROUP BY r.topic AS topic," + STEP + ";";

    private static final String HOLDERS = Stream.of(
                    "latestIn/r.startsAt DESC", "highestIn/r.highest DESC", "lowestIn/r.lowest")
            .map(each -> each.split("/", 2))
            .map(each -> "SELECT VALUE id FROM (SELECT VALUE r." + each[0] + " " + OF_TOPIC + "ORDER BY " + each[1]
                    + " LIMIT " + LISTED + ") id")
            .collect(joining(" UNION ALL ", "", ";"));

    private static final String POSTS = """
        SELECT t.id, t.text, t.author, t.sentiment, t.score, unix_time_from_datetime_in_ms(if_missing_or_null(t.createdAt, b.arrivedAt)) AS time
        FROM parse_json($ids) wanted, TweetBatches b UNNEST b.tweets t WHERE to_string(wanted) /*+ indexnl */ = b.id;""";

    /** A post's text is cut to this many characters. */
    private static final int LONGEST = 600;

    Object mood(View view) throws IOException {
        long step = view.widened().stepFor(POINTS);
        return Map.of(
                "step",
                step,
                "points",
                inTime(query(SERIES, view.widened(), step)),
                "topics",
                inTime(query(OVERVIEW, view, view.stepFor(SPARKLINE_POINTS))));
    }

    private static List<JsonNode> inTime(List<JsonNode> rows) {
        return rows.stream()
                .sorted(Comparator.comparingLong(row -> row.path("time").asLong()))
                .toList();
    }

    /** Each row of Trends names the records that hold its latest and strongest posts. The lists are the best of those records. */
    Object posts(View view, Predicate<String> ofTopic) throws IOException {
        List<String> ids = query(HOLDERS, view, 1).stream()
                .map(JsonNode::asText)
                .distinct()
                .toList();
        Map<List<String>, JsonNode> posts = new HashMap<>();
        if (!ids.isEmpty()) {
            client.run(
                    AsterixClient.Statement.of(
                            Schema.use(dataverse) + POSTS,
                            Map.of("ids", JsonNodeFactory.instance.pojoNode(ids).toString())),
                    TIMEOUT,
                    post -> {
                        long time = post.path("time").asLong();
                        String text = post.path("text").asText();
                        if (time >= view.from() && time < view.to() && ofTopic.test(text)) {
                            posts.put(
                                    List.of(post.path("id").asText(), text),
                                    ((ObjectNode) post)
                                            .put(
                                                    "text",
                                                    text.length() > LONGEST
                                                            ? Utf8.wellFormed(text.substring(0, LONGEST)) + "…"
                                                            : text));
                        }
                    });
        }
        return Map.of(
                "latest",
                best(posts.values(), "", post -> post.path("time").asDouble()),
                "positive",
                best(posts.values(), "positive", post -> post.path("score").asDouble()),
                "negative",
                best(posts.values(), "negative", post -> -post.path("score").asDouble()));
    }

    /** Each text once, as a post that goes round would fill a list. */
    private static List<JsonNode> best(Collection<JsonNode> posts, String sentiment, ToDoubleFunction<JsonNode> merit) {
        Set<String> texts = new HashSet<>();
        return posts.stream()
                .filter(post -> post.path("sentiment").asText().startsWith(sentiment))
                .sorted(Comparator.comparingDouble(merit).reversed().thenComparing(post -> post.path("id")
                        .asText()))
                .filter(post -> texts.add(post.path("text").asText()))
                .limit(LISTED)
                .toList();
    }

    private List<JsonNode> query(String sql, View view, long step) throws IOException {
        List<JsonNode> rows = new ArrayList<>();
        client.run(
                AsterixClient.Statement.of(
                        Schema.use(dataverse) + sql,
                        Map.of(
                                "corpus",
                                view.corpus(),
                                "seconds",
                                view.seconds(),
                                "topic",
                                view.topic(),
                                "from",
                                view.from(),
                                "last",
                                view.to() - 1,
                                "step",
                                step)),
                TIMEOUT,
                rows::add);
        return rows;
    }
}
