package dev.tweetstorm.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.topology.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An n-gram model through every command that takes a model, with a budget far below its size. */
class NgramIT {
    private static final String BUDGET = "--set=model.memory=64KiB";

    @TempDir
    Path folder;

    @Test
    void isTrainedFromAPipeAndWorksLikeAnyOther() throws Exception {
        String csv = IntStream.range(0, 3_000)
                .mapToObj(i -> (i < 1_500 ? "0;rotten" : "1;splendid") + " thing number " + i + "\n")
                .collect(joining("", "Label;Text\n", ""));
        Launch.Ended trained = Launch.start(
                        folder,
                        Map.of(),
                        "train",
                        "-",
                        "--preset",
                        "ngram",
                        "--size",
                        "8MiB",
                        "--labels",
                        "0=negative,1=positive",
                        "--out",
                        "mine.safetensors",
                        BUDGET,
                        "--json")
                .type(csv)
                .closeInput()
                .end();
        assertThat(trained.json().get(0).at("/after/accuracy").asDouble())
                .as(trained.out() + trained.err())
                .isGreaterThan(0.99);
        assertThat(folder).isDirectoryNotContaining("glob:**.part*");
        String id = Launch.ok(folder, "model", "info", "mine.safetensors", "--json")
                .json()
                .get(0)
                .path("model")
                .asText();

        Files.writeString(folder.resolve("posts.jsonl"), "{\"id\":1,\"text\":\"so splendid\"}\n");
        JsonNode classified = Launch.ok(
                        folder, "classify", "posts.jsonl", "--model", "mine.safetensors", "--explain", BUDGET)
                .json()
                .get(0);
        assertThat(classified.path("explanation").findValuesAsText("ngram"))
                .hasSize(5)
                .allMatch(ngram -> "splendid".contains(ngram.replace("~", "")));
        assertThat(Launch.run(folder, "classify", "posts.jsonl", "--explain").err())
                .contains("needs an n-gram model");
        assertThat(Launch.run(folder, "model", "export", "mine.safetensors", "--out", "x.zip")
                        .err())
                .contains("is not an LSTM");

        User user = new User(folder);
        Launch run = user.start("run", "-", BUDGET, "--json");
        try {
            Launch.patiently()
                    .until(() -> user.run("model", "deploy", "--shadow", "mine.safetensors", "--sample", "1")
                                    .status()
                            == 0);
            run.type("{\"id\":0,\"text\":\"rotten luck\"}\n");
            Launch.patiently().until(() -> user.ok("model", "status").out().contains("Agreement"));
            Listeners.assertLoopbackOnly(TestDatabase.process(), run.process().toHandle());
            user.ok("model", "deploy", "mine.safetensors");
            Files.delete(folder.resolve("mine.safetensors"));
            run.type(Files.readString(folder.resolve("posts.jsonl")));

            JsonNode stored = Launch.patiently()
                    .until(
                            () -> user.db().query("SELECT model, score FROM Tweets WHERE id = '1'"),
                            rows -> !rows.isEmpty())
                    .get(0);
            assertThat(List.of(stored.path("model").asText(), stored.path("score")))
                    .containsExactly(id, classified.path("score"));
            assertThat(run.closeInput().end().json().get(0).path("engine").asText())
                    .contains("paged");
        } finally {
            run.process().destroyForcibly();
        }
    }
}
