package dev.tweetstorm.store;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The dataset Trends, for one corpus and one length of interval. Times are in milliseconds since the epoch, and a span leaves out its end. */
public record TrendRows(Dataverse dataverse, String corpus, long seconds) {
    private static final String IN_SPAN = """
             FROM Trends r WHERE r.corpus = $corpus AND r.seconds = $seconds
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

    /** docs/trends.md explains the fields. */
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
            String latestIn) {}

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
        dataverse.upsert("Trends", "startsAt", rows, 5_000);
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
        Map<String, ?> values = Map.of(
                "corpus", corpus, "seconds", seconds, "topic", topic, "from", from, "last", to - 1, "step", step);
        return dataverse.list(sql, values, Duration.ofSeconds(20), type);
    }
}
