package dev.tweetstorm.topology;

import static org.awaitility.Awaitility.await;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.tweets.Totals;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.generated.KillOptions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;

/** For tests that run several short topologies, one at a time, on one local cluster. */
@Timeout(300)
abstract class OnSharedStorm {
    private static LocalStorm storm;

    final TestDatabase db = new TestDatabase();
    final List<String> notices = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void startStorm() {
        storm = new LocalStorm(6, Map.of("supervisor.monitor.frequency.secs", 1, "nimbus.monitor.freq.secs", 1));
    }

    @AfterAll
    static void stopStorm() {
        storm.close();
    }

    @AfterEach
    void killTopology() throws Exception {
        for (var topology : storm.cluster.getTopologySummaries()) {
            KillOptions now = new KillOptions();
            now.set_wait_secs(0);
            storm.cluster.killTopologyWithOpts(topology.get_name(), now);
        }
        await().atMost(Runs.PATIENCE)
                .until(() -> storm.cluster.getTopologySummaries().isEmpty());
    }

    LocalRun start(String source, Map<String, String> settings) throws Exception {
        killTopology();
        Sources sources = new Sources(List.of(source), db.settings("http").with(settings));
        Output.check(sources, false, notices::add);
        return storm.submit(sources, Runs.MODEL, notices::add);
    }

    /** With a database that is not there, so it asks for nothing first. */
    LocalRun startWithoutDatabase(String source, Map<String, String> settings) throws Exception {
        killTopology();
        Sources sources = new Sources(
                List.of(source), db.settings("http").with(settings).with(Keys.URL, "http://127.0.0.1:" + Ports.free()));
        return storm.submit(sources, Runs.MODEL, Output.of(sources.settings()), notices::add, chunk -> {});
    }

    /** Stops a stream once it has stored this many. */
    static Totals stopAfter(LocalRun run, long stored) throws InterruptedException {
        Runs.awaitStored(run, stored);
        run.stop();
        return Runs.finish(run).totals();
    }

    String awaitNotice(String part) {
        return await().atMost(Runs.PATIENCE)
                .until(
                        () -> notices.stream()
                                .filter(notice -> notice.contains(part))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    static String batch(int from, int to) {
        return "{\"id\": 1, \"tweets\": [" + String.join(",", Runs.lines(from, to)) + "]}";
    }
}
