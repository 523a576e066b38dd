package dev.tweetstorm.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.client.ShedStore;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.trends.Rebuild;
import dev.tweetstorm.trends.TrendStore;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trends on real Storm and AsterixDB. The filter run once, in order, from Tweets is what every other way has to give. */
class TrendsIT extends OnSharedStorm {
    private static final long START = Instant.parse("2024-03-01T22:00:00Z").toEpochMilli();
    private static final String ROWS =
            "SELECT r.topic, r.startsAt, r.`count`, r.mean, r.low, r.high, r.forecast, r.shift, r.model, r.positive, r.shed FROM Trends r ORDER BY r.topic, r.startsAt";
    private static final List<Topic> TOPICS = List.of(new Topic("acme", List.of("#acme")));

    @TempDir
    Path folder;

    /** Sixty posts a minute for four hours, across midnight. The mood falls after three. */
    private static List<String> posts() {
        Random random = new Random(1);
        return IntStream.range(0, 14_400)
                .mapToObj(i -> Runs.line(
                                i,
                                (random.nextDouble() < (i < 10_800 ? 0.9 : 0.1) ? "love it, thanks" : "so sad, hate it")
                                        + (i % 3 == 0 ? " #acme" : ""))
                        .replaceFirst("}$", ",\"createdAt\":\"" + Instant.ofEpochMilli(START + 1_000L * i) + "\"}"))
                .toList();
    }

    private TrendStore store() {
        return new TrendStore(db.client, db.dataverse, "default", 60);
    }

    private void assertAsRebuilt(Map<String, String> settings) throws Exception {
        List<JsonNode> counted = db.query(ROWS);
        new Rebuild(store(), TOPICS, Settings.DEFAULTS.with(settings)).run();
        assertThat(counted).isNotEmpty().containsExactlyElementsOf(db.query(ROWS));
    }

    private long counted() {
        return db.query("SELECT VALUE sum(r.`count`) FROM Trends r WHERE r.topic = 'all'")
                .get(0)
                .asLong();
    }

    @ParameterizedTest
    @ValueSource(strings = {"grid", "ensemble"})
    void lateAndRepeatedPostsInAnyOrderGiveTheSameSeries(String filter) throws Exception {
        Map<String, String> settings =
                Map.of("topics.acme", "#acme", "trends.filter", filter, "trends.bolts", "3", "topology.workers", "2");
        List<String> newestFirst = new ArrayList<>(posts());
        Collections.reverse(newestFirst);
        Path archive = Files.write(folder.resolve("archive.jsonl"), newestFirst.subList(0, 9_000));
        Runs.finish(start(archive.toString(), settings));
        List<String> rest = new ArrayList<>(newestFirst.subList(9_000, 14_400));
        Collections.shuffle(rest, new Random(2));
        Files.write(archive, rest, StandardOpenOption.APPEND);

        Runs.finish(start(archive.toString(), settings));

        assertThat(counted()).isEqualTo(14_400);
        assertThat(db.count("Tweets t WHERE t.topics = ['acme']")).isEqualTo(4_800);
        assertThat(
                        db.strings(
                                "SELECT VALUE r.topic || ' ' || print_datetime(r.startsAt, 'hh:mm') FROM Trends r WHERE r.shift"))
                .containsExactlyInAnyOrder("all 01:00", "acme 01:00");
        assertAsRebuilt(settings);
    }

    @Test
    void aStreamShowsInTheRowsAsItComesAndACrashNeitherLosesNorRepeats() throws Exception {
        Map<String, String> settings =
                Map.of("topics.acme", "#acme", "trends.filter", "ensemble", "topology.workers", "2");
        LocalRun run = start("socket://127.0.0.1:0", settings);
        String notice = awaitNotice("Listening on");
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), Integer.parseInt(notice.substring(notice.lastIndexOf(':') + 1)))) {
            for (int[] part : new int[][] {{0, 7_000}, {7_300, 7_400}, {7_000, 7_300}, {7_400, 7_500}}) {
                long expected = counted() + part[1] - part[0];
                socket.getOutputStream()
                        .write((String.join("\n", posts().subList(part[0], part[1])) + "\n").getBytes(UTF_8));
                await().atMost(Runs.PATIENCE).until(() -> counted() == expected);
            }
        }
        stopAfter(run, 7_500);
        JsonNode saved = db.query("SELECT VALUE c FROM TrendCounters c").get(0);

        // These are stored by a run that dies while it saves its sums: they are written, and its own record is not.
        Path file = Files.write(folder.resolve("more.jsonl"), posts().subList(7_500, 14_400));
        Runs.finish(start(file.toString(), settings));
        long epoch = saved.path("epoch").asLong();
        db.query("UPSERT INTO TrendSums (SELECT VALUE object_put(s, 'epoch', " + (epoch + 1)
                + ") FROM TrendSums s WHERE s.epoch > " + epoch + ")");
        db.query("UPSERT INTO TrendCounters "
                + ((ObjectNode) saved).put("running", true).put("settledBefore", 0));
        db.query("DELETE FROM Trends r WHERE r.startsAt >= datetime('2024-03-02T00:05:00Z')");
        Runs.finish(start(Files.write(file, posts().subList(7_500, 9_000)).toString(), settings));

        assertThat(counted()).isEqualTo(14_400);
        assertAsRebuilt(settings);
    }

    @Test
    void droppedPostsWidenTheBandAndARunningTopologyStopsARebuild() throws Exception {
        Runs.finish(start(
                Files.write(folder.resolve("a.jsonl"), posts().subList(0, 600)).toString(), Map.of()));
        String width =
                "SELECT VALUE [r.high - r.low, r.shed] FROM Trends r WHERE r.topic = 'all' ORDER BY r.startsAt DESC LIMIT 1";
        double before = db.query(width).get(0).get(0).asDouble();
        new ShedStore(db.client, db.dataverse)
                .save(List.of(new ShedStore.Row("a", "default", "low", START + 540_000, 60, 500, 7)));

        new Rebuild(store(), List.of(), Settings.DEFAULTS).run();

        assertThat(db.query(width).get(0).get(0).asDouble()).isGreaterThan(1.05 * before);
        assertThat(db.query(width).get(0).get(1).asLong()).isEqualTo(500);
        start("socket://127.0.0.1:0", Map.of());
        await().atMost(Runs.PATIENCE).until(() -> db.count("TrendCounters c WHERE c.running") == 1);
        assertThatThrownBy(() -> new Rebuild(store(), List.of(), Settings.DEFAULTS).run())
                .hasMessageContaining("stop it first");
    }
}
