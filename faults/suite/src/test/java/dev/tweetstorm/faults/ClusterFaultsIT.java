package dev.tweetstorm.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.tweetstorm.cli.Launch;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Faults on a cluster that Kafka feeds without a pause, and that writes to both sinks, with a topic, alerts and retention. A long pass is the soak. */
class ClusterFaultsIT {
    private static final Set<Fault> SHORT_PASS = EnumSet.of(Fault.KILL_WORKER, Fault.KILL_KAFKA, Fault.AWAY);
    private static final Set<Fault> LONG_PASS = EnumSet.complementOf(EnumSet.of(Fault.KILL_RUN));

    static Stream<String> writers() {
        return Fault.writers("feed");
    }

    @ParameterizedTest
    @MethodSource("writers")
    void nothingIsLost(String writer) throws Exception {
        Cluster cluster = Stage.cluster();
        String name = "Faults" + writer;
        Script script = Stage.script(name);
        Scrape scrape = Scrape.onFreePorts();
        Random random = new Random(Stage.SEED + writer.hashCode());
        String results = Stage.kafka().create(name + "Results", 2, Map.of());
        HttpServer hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hook.createContext("/", exchange -> exchange.sendResponseHeaders(204, -1));
        hook.start();
        try (Link link = new Link(Stage.database().url(), random.nextLong());
                Topic topic = new Topic(name, script)) {
            cluster.submit(
                    ClusterIT.JAR,
                    Stream.of(
                                    script.flags(),
                                    link.flags(writer),
                                    scrape.flags(),
                                    List.of(
                                            "--name",
                                            name,
                                            "--set",
                                            "batch.size=2000",
                                            "--set",
                                            "batch.max-wait=500ms",
                                            "--set",
                                            "topology.max-pending=1MiB",
                                            "--set",
                                            "topology.message-timeout=" + Fault.TIMEOUT_SECONDS + "s",
                                            "--to",
                                            results,
                                            "--track",
                                            "rain",
                                            "--set",
                                            "retention=1d",
                                            "--alert",
                                            "http://127.0.0.1:"
                                                    + hook.getAddress().getPort(),
                                            "kafka://" + Stage.kafka().plain + "/" + name))
                            .flatMap(List::stream)
                            .toList());
            try {
                topic.send(1_000);
                topic.awaitCommitted();
                int done = 0;
                for (Fault fault : Fault.plan(SHORT_PASS, LONG_PASS, random)) {
                    int first = topic.sent();
                    double replays = scrape.sum("replays_total");
                    topic.flow();
                    Thread.sleep(random.nextInt(500, 1_500));
                    Instant ended = strike(fault, name, link, topic, scrape, random);
                    topic.awaitCommitted();
                    fault.recovered("cluster", writer, ended);
                    script.assertStored(first, topic.sent());
                    // A spout holds some 150 chunks, and only a worker's death gives it cause to send them again.
                    assertThat(scrape.sum("replays_total") - replays)
                            .as("replays after %s", fault)
                            .isLessThan(fault == Fault.KILL_WORKER ? 1_000 : 20);
                    if (++done % LONG_PASS.size() == 0) {
                        printUsage();
                    }
                }
                script.assertAllStored(topic.sent());
                System.out.printf(
                        "SENT %d, and published %d%n",
                        topic.sent(), script.assertAllPublished(Stage.kafka(), name + "Results", topic.sent()));
                assertThat(link.fed.get() > 0).isEqualTo(!writer.equals("http"));
            } finally {
                hook.stop(0);
                cluster.awaitNimbus();
                cluster.kill(name, 0);
            }
        }
    }

    private static void printUsage() throws Exception {
        for (ProcessHandle worker : Stage.cluster().workers()) {
            Usage.print("worker", worker);
        }
        Usage.print("AsterixDB", Stage.databaseProcess());
        System.out.printf(
                "USAGE logs of AsterixDB: %d KiB%n",
                FileUtils.sizeOfDirectory(
                                Stage.FOLDER.resolve("data/asterixdb/logs").toFile())
                        >> 10);
    }

    /** One that gives the same scores under another id. */
    private static void deployTwin(String name, Random random) throws Exception {
        LstmModel thesis = Models.lstm("thesis");
        Path twin = Stage.FOLDER.resolve("twin.safetensors");
        ModelFile.write(
                ModelFile.assemble(
                        thesis.card().withTraining("copy " + random.nextLong()), thesis.vocabulary(), thesis.weights()),
                twin);
        Stage.cluster().awaitNimbus();
        Launch.ok(
                Stage.FOLDER,
                "model",
                "deploy",
                twin.toString(),
                "--name",
                name,
                "--nimbus",
                Stage.cluster().nimbusAddress());
    }

    private static Instant strike(Fault fault, String name, Link link, Topic topic, Scrape scrape, Random random)
            throws Exception {
        Cluster cluster = Stage.cluster();
        switch (fault) {
            case KILL_WORKER -> Daemon.kill(cluster.workers().get(random.nextInt(2)));
            case DEPLOY -> deployTwin(name, random);
            case POISON -> topic.sendPoison();
            case KILL_KAFKA -> {
                Daemon.kill(Stage.broker().handle());
                Thread.sleep(2_000);
                Stage.broker().start();
            }
            case KILL_NIMBUS -> {
                Daemon.kill(cluster.nimbus.handle());
                int sent = topic.sent();
                await().atMost(Fault.RECOVERY).until(() -> topic.committed() > sent);
                cluster.nimbus.start();
            }
            default -> {
                return fault.strike(link, random, () -> {
                    assertThat(scrape.values("pending_ratio")).allMatch(share -> share <= 1);
                    if (fault == Fault.AWAY) {
                        assertThat(scrape.values("pending_ratio")).allMatch(share -> share > 0.8);
                        assertThat(scrape.values("source_lag_seconds")).allMatch(seconds -> seconds > 2);
                        assertThat(scrape.values("last_write_age_seconds"))
                                .allMatch(seconds -> seconds > Fault.TIMEOUT_SECONDS);
                        assertThat(scrape.values("write_retries_total")).allMatch(retries -> retries > 0);
                    }
                    return null;
                });
            }
        }
        Instant ended = Instant.now();
        Thread.sleep(2_000);
        return ended;
    }
}
