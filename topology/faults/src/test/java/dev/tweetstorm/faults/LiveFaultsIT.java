package dev.tweetstorm.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.cli.Launch;
import dev.tweetstorm.topology.MastodonDouble;
import dev.tweetstorm.topology.XDouble;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows doubles of X and Mastodon at once, through seeded disconnects and a kill -9, locally and on a cluster. */
class LiveFaultsIT {
    private static final int POSTS_AT_ONCE = 300;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsLost(boolean onCluster) throws Exception {
        String name = "Live" + onCluster;
        Script script = Stage.script(name);
        Path token = Files.writeString(folder.resolve("token"), XDouble.TOKEN);
        Random random = new Random(Stage.SEED);
        List<String> texts = new ArrayList<>();
        try (XDouble x = new XDouble();
                MastodonDouble mastodon = new MastodonDouble()) {
            List<String> arguments = new ArrayList<>(script.flags());
            arguments.addAll(List.of(
                    "--name",
                    name,
                    "--asterixdb",
                    Stage.database().url(),
                    "--track",
                    "tea",
                    "--max-posts",
                    "100000",
                    "--set",
                    "x.url=http://" + x.host(),
                    "--set",
                    "x.token-file=" + token,
                    "--set",
                    "x.search-delay=1s",
                    "x:",
                    mastodon.address(token)));
            String[] local = Stream.concat(Stream.of("run"), arguments.stream()).toArray(String[]::new);
            Launch run = onCluster ? null : Launch.start(folder, Launch.QUICK, local);
            if (onCluster) {
                Stage.cluster().submit(ClusterIT.JAR, arguments);
            }
            try {
                await().atMost(Launch.PATIENCE).until(() -> x.isConnected() && mastodon.isConnected());
                post(x, mastodon, random, texts);
                await().atMost(Launch.PATIENCE)
                        .until(() ->
                                script.query("SELECT VALUE c FROM SourceCursors c WHERE c.kind IN ['x', 'mastodon']")
                                                .size()
                                        == 2);
                post(x, mastodon, random, texts);
                Daemon.kill(
                        onCluster
                                ? Stage.cluster().workers().get(0)
                                : run.process().toHandle());
                post(x, mastodon, random, texts);
                run = onCluster ? null : Launch.start(folder, Launch.QUICK, local);
                await().atMost(Launch.PATIENCE)
                        .pollInterval(Duration.ofSeconds(1))
                        .untilAsserted(() -> assertThat(script.query("SELECT VALUE text FROM Tweets").stream()
                                        .map(JsonNode::asText))
                                .containsExactlyInAnyOrderElementsOf(texts));
                assertThat(script.query("SELECT VALUE c.position FROM SourceCursors c WHERE c.kind = 'x-usage'")
                                .get(0)
                                .asInt())
                        .isGreaterThanOrEqualTo(texts.size() / 2);
            } finally {
                if (onCluster) {
                    Stage.cluster().kill(name, 0);
                } else {
                    run.process().destroyForcibly();
                }
            }
            assertThat(Stream.concat(x.mistakes.stream(), mastodon.mistakes.stream()))
                    .isEmpty();
        }
    }

    private static void post(XDouble x, MastodonDouble mastodon, Random random, List<String> texts)
            throws InterruptedException {
        for (int i = 0; i < POSTS_AT_ONCE; i++) {
            texts.add("tea at X " + texts.size());
            x.post(texts.get(texts.size() - 1));
            texts.add("tea at Mastodon " + texts.size());
            mastodon.post(texts.get(texts.size() - 1));
            Thread.sleep(5);
            if (random.nextInt(100) == 0) {
                (random.nextBoolean() ? x : mastodon).cut();
            }
        }
    }
}
