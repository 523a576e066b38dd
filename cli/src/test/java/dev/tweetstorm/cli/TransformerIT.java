package dev.tweetstorm.cli;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.models.transformer.TinyModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A transformer through the commands that take a model. */
class TransformerIT {
    @TempDir
    Path folder;

    @BeforeEach
    void arrive() throws IOException {
        new TinyModel(folder.resolve("tiny"), "roberta", "F32", "LABEL_0", "LABEL_1", "LABEL_2");
        Files.writeString(folder.resolve("s.yaml"), "model.labels: [negative, neutral, positive]");
        List<String> words = List.of("what a good bad day the is it i love hate so".split(" "));
        Random random = new Random(1);
        Files.write(
                folder.resolve("posts.csv"),
                IntStream.rangeClosed(0, 600)
                        .mapToObj(i -> i == 0
                                ? "id,text"
                                : i + ","
                                        + random.ints(4, 0, words.size())
                                                .mapToObj(words::get)
                                                .collect(joining(" ")))
                        .toList());
    }

    private static Map<String, Double> scores(List<JsonNode> posts) {
        return posts.stream().collect(toMap(post -> post.path("id").asText(), post -> post.path("score")
                .asDouble()));
    }

    private static void assertAlike(Map<String, Double> actual, Map<String, Double> expected) {
        assertThat(actual).hasSameSizeAs(expected).allSatisfy((id, score) -> assertThat(score)
                .isCloseTo(expected.get(id), within(2e-3)));
    }

    @Test
    void runsEscalatesAndRescoresWithTheScoresOfClassify() throws Exception {
        User user = new User(folder);
        Map<String, Double> byTiny = scores(user.ok("classify", "posts.csv", "--model", "tiny", "--config", "s.yaml")
                .json());
        Map<String, Double> byDefault = scores(user.ok("classify", "posts.csv").json());
        Files.writeString(folder.resolve("dutch.csv"), "id,text\nx,Wat een verschrikkelijke dag met de trein\n");
        assertThat(user.ok("run", "posts.csv", "dutch.csv").out())
                .contains("1 Dutch (nl). They need a model whose card lists their language");

        JsonNode summary = user.ok(
                        "run", "posts.csv", "--corpus", "both", "--escalate", "tiny", "--config", "s.yaml", "--json")
                .json()
                .get(0);
        List<JsonNode> stored = user.db().query("SELECT id, score, model, lang FROM Tweets WHERE corpus = 'both'");
        List<JsonNode> escalated = stored.stream()
                .filter(post -> post.path("model").asText().startsWith("tiny@"))
                .toList();
        assertThat(escalated)
                .hasSizeBetween(110, 130)
                .hasSize(summary.path("labelledBy")
                        .path(escalated.get(0).path("model").asText())
                        .asInt());
        scores(escalated).keySet().forEach(id -> byDefault.put(id, byTiny.get(id)));
        assertAlike(scores(stored), byDefault);
        assertThat(stored).allMatch(post -> post.has("lang"));
        assertThat(user.ok("corpora").out()).contains("\"tiny@");

        String[] rescore = {"rescore", "--corpus", "default", "--escalate", "tiny", "--config", "s.yaml", "--json"};
        assertThat(user.ok(rescore).out()).contains("\"rescored\":601");
        assertThat(user.ok(rescore).out()).contains("\"rescored\":0");
        user.ok("rescore", "--corpus", "both", "--model", "tiny", "--config", "s.yaml");
        assertAlike(scores(user.db().query("SELECT id, score FROM Tweets WHERE corpus = 'both'")), byTiny);
    }

    @Test
    void teachesAStudentAndResumes() throws Exception {
        String[] train = {
            "train",
            "posts.csv",
            "--teacher",
            "tiny",
            "--config",
            "s.yaml",
            "--out",
            "mine.safetensors",
            "--hold-out",
            "0.3",
            "--json"
        };
        JsonNode first = Launch.ok(folder, train).json().get(0);
        assertThat(first.path("agreement").asDouble())
                .isGreaterThan(first.path("agreementBefore").asDouble() + 0.1);
        assertThat(first.path("teacherTweetsPerSecond").asLong()).isPositive();

        Path labels = folder.resolve(first.path("teacher").asText().replace("tiny@", "mine.safetensors.") + ".labels");
        Files.write(labels, Arrays.copyOf(Files.readAllBytes(labels), 4_007));
        Launch.Ended again = Launch.ok(folder, train);
        assertThat(again.err()).contains("has the teacher's labels for 19");
        assertThat(again.json().get(0).path("agreement").asDouble())
                .isCloseTo(first.path("agreement").asDouble(), within(0.03));

        Files.writeString(
                folder.resolve("truth.csv"),
                Launch.ok(folder, "classify", "posts.csv", "--model", "tiny", "--config", "s.yaml", "--format", "csv")
                        .out());
        List<JsonNode> accuracies = Launch.ok(
                        folder, "evaluate", "truth.csv", "--escalate", "tiny", "--config", "s.yaml", "--json")
                .json()
                .get(0)
                .path("escalation")
                .findValues("accuracy");
        assertThat(accuracies.stream().map(JsonNode::asDouble).toList())
                .hasSize(6)
                .isSorted()
                .endsWith(1.0)
                .doesNotHaveDuplicates();
    }
}
