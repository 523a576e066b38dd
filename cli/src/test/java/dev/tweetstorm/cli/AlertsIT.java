package dev.tweetstorm.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.sun.net.httpserver.HttpServer;
import dev.tweetstorm.topology.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.RandomStringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(400)
class AlertsIT {
    private static final String SECRET = "T0PSECRET";

    @TempDir
    Path folder;

    private final List<JsonNode> taken = new CopyOnWriteArrayList<>();
    private final AtomicInteger refused = new AtomicInteger();
    private final List<Launch> started = new ArrayList<>();
    private volatile boolean isDown;
    private HttpServer receiver;
    private String url;
    private User user;

    /** The second up to which posts have been sent. */
    private long sent = System.currentTimeMillis() / 1_000 - 300;

    private long incidentStart = Long.MAX_VALUE;

    @BeforeEach
    void listen() throws IOException {
        user = new User(folder);
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            JsonNode alert = new ObjectMapper().readTree(exchange.getRequestBody());
            boolean refuses = isDown;
            if (refuses) {
                refused.incrementAndGet();
            } else {
                taken.add(alert);
            }
            exchange.sendResponseHeaders(refuses ? 503 : 200, -1);
            exchange.close();
        });
        receiver.start();
        url = "http://127.0.0.1:" + receiver.getAddress().getPort() + "/hooks/" + SECRET;
    }

    @AfterEach
    void stop() {
        started.forEach(run -> run.process().destroyForcibly());
        receiver.stop(0);
    }

    private Launch start() throws IOException {
        Launch run = user.start("run", "-", "--track", "ferry", "--alert", url);
        started.add(run);
        return run;
    }

    /** Sends twenty posts for each second until now, and so on until the condition holds. */
    private void stream(Launch run, Callable<Boolean> condition) {
        await().atMost(Launch.PATIENCE).pollInterval(Duration.ofMillis(500)).until(() -> {
            for (; sent < System.currentTimeMillis() / 1_000; sent++) {
                Random random = new Random(sent * 7919);
                for (int i = 0; i < 20; i++) {
                    String text = sent >= incidentStart && i < 14
                            ? "I hate this ferry <!channel> *awful* @here, engine fire"
                            : random.nextInt(4) > 0 ? "I love this ferry, thank you" : "so sad on this ferry";
                    run.type(JsonNodeFactory.instance
                                    .objectNode()
                                    .put("id", sent + "-" + i)
                                    .put(
                                            "text",
                                            text + " "
                                                    + RandomStringUtils.random(6, 'a', 'z', false, false, null, random))
                                    .put("author", "user" + random.nextInt(900))
                                    .put(
                                            "createdAt",
                                            Instant.ofEpochMilli(1_000 * sent + 50L * i)
                                                    .toString())
                            + "\n");
                }
            }
            return condition.call();
        });
    }

    private long stored() {
        return user.db().count("Tweets");
    }

    @Test
    void anIncidentIsToldOnceThoughTheReceiverIsDownAndTheRunIsKilled() throws Exception {
        isDown = true;
        Launch first = start();
        stream(first, () -> stored() > 6_000);
        incidentStart = sent;
        stream(first, () -> refused.get() > 1);
        long storedThen = stored();
        stream(
                first,
                () -> stored() > storedThen + 40
                        && Files.readString(first.err()).contains("HTTP status 503"));
        first.process().destroyForcibly().waitFor();

        isDown = false;
        Launch second = start();
        stream(second, () -> Files.readString(second.err()).contains("Sent an alert on ferry"));
        second.closeInput().end().ok();
        Launch third = start();
        long storedLater = stored();
        stream(third, () -> stored() > storedLater + 500);
        third.closeInput().end().ok();

        assertThat(taken).hasSize(1);
        JsonNode alert = taken.get(0);
        assertThat(alert.path("id").asText()).startsWith("ferry/mood-down/");
        assertThat(Instant.parse(alert.path("start").asText()).getEpochSecond())
                .isBetween(incidentStart - 2, incidentStart + 2);
        assertThat(alert.path("terms").findValuesAsText("term")).anyMatch(term -> term.contains("engine fire"));
        assertThat(alert.path("examples").findValuesAsText("text")).anyMatch(text -> text.contains("<!channel>"));
        assertThat(alert.path("text").asText())
                .contains("engine fire", alert.path("link").asText())
                .doesNotContain("<", "@", "*");
        for (Path place : List.of(folder, TestDatabase.FOLDER)) {
            assertThat(FileUtils.listFiles(place.toFile(), null, true))
                    .filteredOn(file -> file.getName().matches(".*\\.(log|err|out).*"))
                    .isNotEmpty()
                    .noneSatisfy(file -> assertThat(file)
                            .content(StandardCharsets.ISO_8859_1)
                            .contains(SECRET));
        }
    }

    @Test
    void anArchiveSendsNoneAndATestSendsOne() throws Exception {
        Launch run = user.start("run", "-", "--track", "redline", "--alert", url);
        started.add(run);
        run.type(Files.readString(Week.write(folder)));
        await().atMost(Launch.PATIENCE).until(() -> stored() > 5_000);
        await().during(Duration.ofSeconds(8)).atMost(Duration.ofSeconds(12)).until(taken::isEmpty);
        run.closeInput().end().ok();

        Launch.ok(folder, "alerts", "test", url);
        assertThat(taken).singleElement().matches(alert -> alert.path("test").asBoolean());
        isDown = true;
        Launch.Ended failed = Launch.run(folder, "alerts", "test", "--alert", url);
        assertThat(failed.status()).isNotZero();
        assertThat(failed.err()).contains("503").doesNotContain(SECRET);
    }
}
