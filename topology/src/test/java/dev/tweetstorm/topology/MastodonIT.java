package dev.tweetstorm.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows a double of a Mastodon server. The posts are model-written. */
class MastodonIT extends OnSharedStorm {
    @TempDir
    Path folder;

    private MastodonDouble server;
    private String address;

    @BeforeEach
    void listen() throws IOException {
        server = new MastodonDouble();
        address = server.address(Files.writeString(folder.resolve("token"), MastodonDouble.TOKEN));
    }

    @AfterEach
    void close() throws Exception {
        killTopology();
        server.close();
        assertThat(server.mistakes).isEmpty();
    }

    private void awaitTexts(Collection<String> texts) {
        await().atMost(Runs.PATIENCE).untilAsserted(() -> assertThat(db.strings("SELECT VALUE text FROM Tweets"))
                .containsExactlyInAnyOrderElementsOf(texts));
    }

    @Test
    void itCatchesUpAfterBreaksAndAppliesDeletesAndEditsAlsoAfterARestart() throws Exception {
        Map<String, String> settings = Map.of("jetstream.keywords", "tea -from:spammer");
        LocalRun run = start(address, settings);
        await().atMost(Runs.PATIENCE).until(server::isConnected);
        Map<Long, String> texts = new LinkedHashMap<>();
        server.post("coffee");
        server.pageFaults.addAll(List.of(429, 503));
        Random random = new Random(1);
        for (int i = 0; i < 400; i++) {
            texts.put(server.post("tea " + i), "tea " + i);
            Thread.sleep(5);
            if (random.nextInt(100) == 0) {
                server.cut();
            }
        }
        awaitTexts(texts.values());
        run.stop();
        var unused = Runs.finish(run);

        await().atMost(Runs.PATIENCE).until(() -> !server.isConnected());
        List<Long> ids = List.copyOf(texts.keySet());
        server.edit(ids.get(0), "tea, edited in the break");
        texts.put(server.post("tea in the break"), "tea in the break");
        run = start(address, settings);
        await().atMost(Runs.PATIENCE).until(server::isConnected);
        server.edit(ids.get(1), "tea, edited once");
        server.edit(ids.get(1), "tea, edited twice");
        server.edit(ids.get(2), "no longer of interest");
        server.delete(ids.get(3));
        texts.putAll(Map.of(ids.get(0), "tea, edited in the break", ids.get(1), "tea, edited twice"));
        texts.keySet().removeAll(ids.subList(2, 4));
        awaitTexts(texts.values());
        assertThat(notices).noneMatch(notice -> notice.contains("may be missing"));

        server.pageFaults.add(422);
        server.cut();
        assertThat(awaitNotice("may be missing")).contains("its timeline is refused");
        run.stop();
    }

    @Test
    void withNoDatabaseItKeepsItsPositionAndPublishesTombstones() throws Exception {
        try (TestKafka kafka = new TestKafka(Files.createDirectory(folder.resolve("kafka")))) {
            kafka.create("scored-dead-letters", 1, Map.of());
            Map<String, String> settings = Map.of(
                    "output.to",
                    kafka.create("scored", 1, Map.of()),
                    "output.store",
                    "false",
                    "output.tombstones",
                    "true",
                    "asterixdb.url",
                    "",
                    "data-dir",
                    folder.resolve("data").toString());
            LocalRun run = start(address, settings);
            await().atMost(Runs.PATIENCE).until(server::isConnected);
            long regretted = server.post("tea before");
            stopAfter(run, 1);

            await().atMost(Runs.PATIENCE).until(() -> !server.isConnected());
            server.post("tea between");
            run = start(address, settings);
            Runs.awaitStored(run, 2);
            String deleted = server.delete(regretted);
            server.post("tea after");
            stopAfter(run, 3);

            Map<String, String> latest = new HashMap<>();
            kafka.read("scored", record -> latest.put(record.key(), record.value()));
            assertThat(latest).hasSize(3).containsEntry(deleted, null);
            assertThat(latest.values().toString()).contains("tea between", "tea after");
        }
    }

    @Test
    void aMissingTokenAndARedirectToAnotherHostAreExplained() throws Exception {
        assertThatThrownBy(() -> Runs.finish(start(StringUtils.substringBefore(address, "?"), Map.of())))
                .hasMessageContainingAll("401", "MASTODON_TOKEN_127_0_0_1");
        try (MastodonDouble other = new MastodonDouble()) {
            server.redirect =
                    "http://" + other.host().replace("127.0.0.1", "localhost") + "/api/v1/streaming/hashtag?tag=tea";
            assertThatThrownBy(() -> Runs.finish(start(address, Map.of())))
                    .hasMessageContainingAll("you did not name", "?stream=");
            assertThat(other.isConnected()).isFalse();
        }
    }
}
