package dev.tweetstorm.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tweetstorm.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows a double of X. The posts are model-written. */
class XIT extends OnSharedStorm {
    @TempDir
    Path folder;

    private XDouble x;
    private final Map<String, String> settings = new HashMap<>();

    @BeforeEach
    void listen() throws IOException {
        x = new XDouble();
        settings.putAll(Map.of(
                "x.url",
                "http://" + x.host(),
                "x.token-file",
                Files.writeString(folder.resolve("token"), XDouble.TOKEN + "\n").toString(),
                "x.search-delay",
                "1s",
                "x.max-posts",
                "5000",
                "topics.tea",
                "tea -is:retweet -teapo*"));
    }

    @AfterEach
    void close() throws Exception {
        killTopology();
        x.close();
        assertThat(x.mistakes).isEmpty();
        assertThat(notices).noneMatch(notice -> notice.contains(XDouble.TOKEN));
    }

    private void awaitIds(Collection<Long> ids) {
        await().atMost(Runs.PATIENCE).untilAsserted(() -> assertThat(db.strings("SELECT VALUE id FROM Tweets"))
                .containsExactlyInAnyOrderElementsOf(
                        ids.stream().map(String::valueOf).toList()));
    }

    @Test
    void theStreamHasEveryPostThroughDisconnectsAndARestartAndItsRulesFollowTheTopics() throws Exception {
        x.rules.putAll(Map.of("cocoa", "another program's", "stale", "tweetstorm old"));
        settings.put("topics.bad", "forbidden");
        LocalRun run = start("x:", settings);
        await().atMost(Runs.PATIENCE).until(() -> x.isConnected() && !x.rules.containsKey("stale"));
        assertThat(x.rules).isEqualTo(Map.of("cocoa", "another program's", "tea -is:retweet", "tweetstorm tea"));

        List<Long> wanted = new ArrayList<>(List.of(x.post("plain ".repeat(60) + "tea at the end")));
        Stream.of("RT @ann: tea", "tea in a teapot", "cocoa", "coffee").forEach(x::post);
        long mistyped = x.post("tea is grate");
        wanted.add(x.post("tea is great", Duration.ZERO, List.of(mistyped)));
        x.pageFaults.add(429);
        Random random = new Random(1);
        for (int i = 0; i < 600; i++) {
            wanted.add(x.post("tea " + i));
            Thread.sleep(5);
            if (random.nextInt(150) == 0) {
                (random.nextBoolean() ? (Runnable) x::cut : (Runnable) x::disconnect).run();
            }
        }
        awaitIds(wanted);
        assertThat(db.query("SELECT author, likes, followers FROM Tweets WHERE ends_with(text, 'at the end')")
                        .toString())
                .contains("fernwick", "3", "90");

        db.store.corpora().update("default", corpus -> corpus.without(List.of("tea", "bad"))
                .with(Settings.DEFAULTS.with(Map.of("topics.milk", "milk"))));
        await().atMost(Runs.PATIENCE).until(() -> x.rules.keySet().equals(Set.of("cocoa", "milk")));
        run.stop();
        var unused = Runs.finish(run);
        assertThat(String.join("\n", notices))
                .contains(
                        "X cannot say teapo*",
                        "refuses the rule of topic bad",
                        "did not make",
                        "X has sent " + x.sent.size() + " of the 5,000")
                .doesNotContain("may be missing");

        await().atMost(Runs.PATIENCE).until(() -> !x.isConnected());
        x.sent.clear();
        IntStream.range(0, 250).forEach(i -> wanted.add(x.post("milk " + i)));
        settings.keySet().removeIf(key -> key.startsWith("topics."));
        var again = start("x:", settings);
        awaitIds(wanted);
        assertThat(x.sent).hasSize(250);

        x.pageFaults.add(403);
        x.cut();
        assertThat(awaitNotice("may be missing")).contains("its search is refused");
        again.stop();
    }

    @Test
    void aSearchTakesAWeekUpToTheLimitAndGoesOnFromThereWithNoPostTwice() throws Exception {
        x.post("tea of long ago", Duration.ofDays(8), List.of());
        List<Long> wanted = new ArrayList<>();
        IntStream.range(0, 30).forEach(i -> wanted.add(x.post("tea " + i, Duration.ofHours(5 * i + 1), List.of())));
        IntStream.range(0, 450)
                .forEach(i ->
                        wanted.add(x.post("tea flood " + i, Duration.ofDays(3).plusSeconds(i), List.of())));
        settings.put("x.max-posts", "250");
        assertThat(Runs.finish(start("x:search", settings)).totals().stored()).isEqualTo(250);
        assertThat(awaitNotice("read no more")).contains("250 of the 250");
        assertThat(Runs.finish(start("x:search", settings)).totals().stored()).isZero();

        settings.put("x.max-posts", "1000");
        LocalRun run = start("x:search", settings);
        awaitIds(wanted);
        wanted.add(x.post("tea now"));
        awaitIds(wanted);
        run.stop();
        assertThat(x.sent).containsExactlyInAnyOrderElementsOf(wanted);
    }

    @Test
    void aBreakJustAfterTheFirstConnectionLosesNothing() throws Exception {
        LocalRun run = start("x:", settings);
        await().atMost(Runs.PATIENCE).pollInterval(Duration.ofMillis(1)).until(x::isConnected);
        x.cut();
        List<Long> wanted = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            wanted.add(x.post("tea " + i));
            Thread.sleep(5);
        }
        awaitIds(wanted);
        run.stop();
    }

    @Test
    void aWrongTokenEndsTheRunAndIsNotShown() throws Exception {
        Files.writeString(folder.resolve("token"), "wr0ng");
        assertThatThrownBy(() -> Runs.finish(start("x:", settings)))
                .hasMessageContaining("401")
                .hasMessageNotContaining("wr0ng");
    }
}
