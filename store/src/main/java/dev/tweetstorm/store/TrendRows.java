package dev.tweetstorm.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;

/** The rows of Trends, for one corpus and one length of interval. Times are in milliseconds since the epoch, and a span leaves out its end. */
public record TrendRows(Dataverse dataverse, String corpus, long seconds) {
    /** The years 1 and 9999, between which every post lies. */
    public static final long FIRST_TIME = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();

    public static final long LAST_TIME = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();

    private static final String IN_SPAN = """
             FROM TrendRows r WHERE r.corpus = $corpus AND r.seconds = $seconds
            AND r.startsAt >= datetime_from_unix_time_in_ms($from) AND r.startsAt <= datetime_from_unix_time_in_ms($last)
            """;

    private static final String OF_TOPIC = IN_SPAN + " AND to_string(r.topic) = $topic ";
    private static final String STEP =
            " to_bigint(floor(unix_time_from_datetime_in_ms(r.startsAt) / $step) * $step) AS time ORDER BY time;";

    private static final String SERIES = """
            SELECT time, sum(r.`count`) AS posts, avg(r.mean) AS mean, avg(r.low) AS low, avg(r.high) AS high,
              avg(r.forecast) AS forecast, sum(r.observed * r.`count`) / sum(r.`count`) AS observed,
              sum(CASE WHEN r.shift THEN 1 ELSE 0 END) AS shifts, sum(r.negative) AS negative, sum(r.neutral) AS neutral,
              sum(r.positive) AS positive, sum(r.shed) AS shed""" + OF_TOPIC + "GROUP BY" + STEP;

    private static final String OVERVIEW =
            "SELECT topic, time, sum(r.`count`) AS posts, sum(r.observed * r.`count`) / sum(r.`count`) AS mean"
                    + IN_SPAN + " GROUP BY r.topic AS topic," + STEP;

    /** docs/trends.md explains the fields, but for {@code sum} and {@code squares}, which are of the scores in ten-thousandths. */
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
            long squares) {}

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

    public record Outline(String topic, long time, long posts, double mean) {}

    public void save(List<Row> rows) throws IOException {
        dataverse.upsert("TrendRows", "startsAt", rows, 5_000);
    }

    public void forEach(long from, long to, Consumer<Row> out) throws IOException {
        dataverse.forEach(
                "SELECT VALUE object_put(r, 'startsAt', unix_time_from_datetime_in_ms(r.startsAt))" + IN_SPAN + ";",
                values("", from, to, 1),
                Duration.ZERO,
                Row.class,
                out);
    }

    public void remove(List<Row> rows) throws IOException {
        for (List<Row> some : Batches.inGroups(rows, 100_000)) {
            LongSummaryStatistics times = some.stream().mapToLong(Row::startsAt).summaryStatistics();
            Map<String, Object> values = values("", times.getMin(), times.getMax() + 1, 1);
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
                values("", 0, 1, 1),
                Duration.ZERO);
    }

    /** How many posts were dropped, by the number of the interval. */
    public Map<Long, Long> dropped(long from, long to) throws IOException {
        String sql =
                "SELECT VALUE [unix_time_from_datetime_in_ms(x.startsAt), x.dropped] FROM Shed x WHERE x.corpus = $corpus AND x.dropped > 0"
                        + " AND x.startsAt >= datetime_from_unix_time_in_ms($from) AND x.startsAt <= datetime_from_unix_time_in_ms($last);";
        return list(sql, "", from, to, 1, long[].class).stream()
                .collect(toMap(row -> Math.floorDiv(row[0], seconds * 1_000), row -> row[1], Long::sum));
    }

    public List<Point> series(String topic, long from, long to, long step) throws IOException {
        return list(SERIES, topic, from, to, step, Point.class);
    }

    /** Of every topic. */
    public List<Outline> outlines(long from, long to, long step) throws IOException {
        return list(OVERVIEW, "", from, to, step, Outline.class);
    }

    /** The TweetBatch records that hold the latest, the highest and the lowest posts, from this many intervals each. */
    public List<String> notableRecords(String topic, long from, long to, int each) throws IOException {
        String sql =
                Map.of("latestIn", "startsAt DESC", "highestIn", "highest DESC", "lowestIn", "lowest")
                        .entrySet()
                        .stream()
                        .map(by -> "SELECT VALUE id FROM (SELECT VALUE r." + by.getKey() + OF_TOPIC + "ORDER BY r."
                                + by.getValue() + " LIMIT " + each + ") id")
                        .collect(joining(" UNION ALL ", "", ";"));
        return list(sql, topic, from, to, 1, String.class).stream().distinct().toList();
    }

    private <T> List<T> list(String sql, String topic, long from, long to, long step, Class<T> type)
            throws IOException {
        return dataverse.list(sql, values(topic, from, to, step), Duration.ofSeconds(20), type);
    }

    private Map<String, Object> values(String topic, long from, long to, long step) {
        return new HashMap<>(Map.of(
                "corpus",
                corpus,
                "seconds",
                seconds,
                "topic",
                topic,
                "from",
                Math.max(from, FIRST_TIME),
                "last",
                Math.min(to - 1, LAST_TIME),
                "step",
                step));
    }
}
