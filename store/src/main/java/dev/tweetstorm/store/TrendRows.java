package dev.tweetstorm.store;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.OtherCounts;
import dev.tweetstorm.store.model.PostSums;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of Trends, for one corpus and one length of interval. Times are in milliseconds since the epoch, and a span leaves out its end. */
public record TrendRows(Dataverse dataverse, String corpus, long seconds) {

    private static final String IN_SPAN = """
             FROM TrendRows r WHERE r.corpus = $corpus AND r.seconds = $seconds
            AND r.startsAt >= datetime_from_unix_time_in_ms($from) AND r.startsAt <= datetime_from_unix_time_in_ms($last)
            """;

    private static final String OF_TOPIC = IN_SPAN + " AND to_string(r.topic) = $topic ";

    /** This gives a topic's rows with the sums of their dated posts alone. */
    private static final String DATED =
            """
            (SELECT unix_time_from_datetime_in_ms(r.startsAt) AS startsAt, r.mean, r.low, r.high, r.forecast, r.shift, r.shed,
              r.negative - u[0] AS negative, r.neutral - u[1] AS neutral, r.positive - u[2] AS positive, r.sum - u[3] AS scores,
              r.`count` - u[0] - u[1] - u[2] AS posts, if_missing(r.`others`[0] + r.`others`[1], 0) AS moodless, u[0] + u[1] + u[2] + u[5][0] AS undated""" + OF_TOPIC.replace(" r WHERE", " r LET u = if_missing(r.undated, [0, 0, 0, 0, 0, [0]]) WHERE") + ")";

    private static final String SERIES = """
            SELECT time, sum(r.posts) AS posts, avg(r.mean) AS mean, avg(r.low) AS low, avg(r.high) AS high, avg(r.forecast) AS forecast,
              sum(r.scores) / 10000.0 / sum(r.posts) AS observed, sum(CASE WHEN r.shift THEN 1 ELSE 0 END) AS shifts,
              sum(r.negative) AS negative, sum(r.neutral) AS neutral, sum(r.positive) AS positive, sum(r.shed) AS shed
            FROM""" + DATED
            + " r WHERE r.posts > 0 GROUP BY to_bigint(floor((r.startsAt - $origin) / $step) * $step + $origin) AS time ORDER BY time;";

    private static final String DAYS = """
            SELECT VALUE [sum(r.posts + r.moodless), sum(r.undated), min(CASE WHEN r.posts + r.moodless > 0 THEN r.startsAt END),
              max(CASE WHEN r.posts + r.moodless > 0 THEN r.startsAt END)]
            FROM""" + DATED + " r GROUP BY floor(r.startsAt / 86400000);";

    /**
     * docs/trends.md explains the fields of the view. A row with no labelled post is not in the view, and has no estimates.
     *
     * @param sum of the scores in ten-thousandths, as {@code squares} is of their squares
     * @param others those of its dated posts, or null if there are none
     * @param undated the part of its sums that is of undated posts, or null if there are none
     */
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
            String latestIn,
            long sum,
            long squares,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            OtherCounts others,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            PostSums undated) {}

    /** One topic's rows in a step of one or more intervals. */
    public record Point(
            long time,
            long posts,
            double mean,
            double low,
            double high,
            double forecast,
            double observed,
            long shifts,
            long negative,
            long neutral,
            long positive,
            long shed) {}

    /** The counts of a row's own posts. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Counts(
            String topic,
            long time,
            long negative,
            long neutral,
            long positive,
            long sum,
            long squares,
            String model,
            @Nullable OtherCounts others,
            @Nullable PostSums undated) {}

    /** The posts of one day in UTC. {@code first} and {@code last} are the starts of the intervals that have dated ones, if any do. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    public record Day(
            long dated,
            long undated,
            @Nullable Long first,
            @Nullable Long last) {}

    /** Returns the ids in a row's {@code model}. A model's name may hold a + too. */
    public static List<String> modelsIn(String joined) {
        return List.of(joined.split("(?<=@\\w{1,64})\\+", -1));
    }

    public void save(List<Row> rows) throws IOException {
        dataverse.upsert("TrendRows", "startsAt", rows, 5_000);
    }

    public void forEach(long from, long to, Consumer<Row> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE object_put(r, 'startsAt', unix_time_from_datetime_in_ms(r.startsAt))" + IN_SPAN + ";",
                values("", from, to),
                Duration.ZERO,
                Row.class,
                out::accept);
    }

    public void remove(List<Row> rows) throws IOException {
        for (List<Row> some : Dataverse.inGroups(rows, 100_000)) {
            LongSummaryStatistics times = some.stream().mapToLong(Row::startsAt).summaryStatistics();
            Map<String, Object> values = values("", times.getMin(), times.getMax() + 1);
            values.put(
                    "keys",
                    Dataverse.JSON.writeValueAsString(some.stream()
                            .map(row -> row.topic + " " + row.startsAt)
                            .toList()));
            dataverse.run(
                    "DELETE" + IN_SPAN
                            + " AND r.topic || ' ' || to_string(unix_time_from_datetime_in_ms(r.startsAt)) IN parse_json($keys);",
                    values,
                    Duration.ZERO);
        }
    }

    /** Removes the corpus's rows for other lengths of interval. */
    public void removeOtherIntervals() throws IOException {
        dataverse.run(
                "DELETE FROM TrendRows r WHERE r.corpus = $corpus AND r.seconds != $seconds;",
                values("", 0, 1),
                Duration.ZERO);
    }

    /** Returns how many posts were dropped, by the number of the interval. */
    public Map<Long, Long> dropped(long from, long to) throws IOException {
        String sql =
                "SELECT VALUE [unix_time_from_datetime_in_ms(x.startsAt), x.dropped] FROM Shed x WHERE x.corpus = $corpus AND x.dropped > 0"
                        + " AND x.startsAt >= datetime_from_unix_time_in_ms($from) AND x.startsAt <= datetime_from_unix_time_in_ms($last);";
        return list(sql, values("", from, to), long[].class).stream()
                .collect(toMap(row -> Math.floorDiv(row[0], seconds * 1_000), row -> row[1], Long::sum));
    }

    /** Returns a topic's rows in steps, of which one starts at {@code origin}. */
    public List<Point> series(String topic, long from, long to, long step, long origin) throws IOException {
        Map<String, Object> values = values(topic, from, to);
        values.putAll(Map.of("step", step, "origin", origin));
        return list(SERIES, values, Point.class);
    }

    /** Returns each day on which the corpus has posts, in no order. */
    public List<Day> days() throws IOException {
        return dataverse.list(
                DAYS, values(Topic.ALL, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME), Duration.ZERO, Day.class);
    }

    /** Gives the counts of one topic, or of all if that is null. */
    public void forEachCounts(@Nullable String topic, long from, long to, Consumer<Counts> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE [r.topic, unix_time_from_datetime_in_ms(r.startsAt), r.negative, r.neutral, r.positive, r.sum, r.squares, r.model, if_missing(r.`others`, null), if_missing(r.undated, null)]"
                        + (topic == null ? IN_SPAN : OF_TOPIC) + ";",
                values(String.valueOf(topic), from, to),
                Duration.ZERO,
                Counts.class,
                out::accept);
    }

    private <T> List<T> list(String sql, Map<String, Object> values, Class<T> type) throws IOException {
        return dataverse.list(sql, values, Duration.ofSeconds(20), type);
    }

    private Map<String, Object> values(String topic, long from, long to) {
        return new HashMap<>(Map.of(
                "corpus",
                corpus,
                "seconds",
                seconds,
                "topic",
                topic,
                "from",
                Math.max(from, TimeSpans.FIRST_TIME),
                "last",
                Math.min(to - 1, TimeSpans.LAST_TIME)));
    }
}
