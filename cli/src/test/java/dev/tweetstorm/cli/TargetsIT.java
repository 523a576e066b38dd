package dev.tweetstorm.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the sentiment towards a topic from {@code classify} and {@code train} to the stored posts and the report. The posts are model-written. */
class TargetsIT {
    private static final List<String> TRACK =
            List.of("--track", "zorvia=Zorvia", "--track", "quillo=Quillo", "--track", "en=lang:en");

    @TempDir
    Path folder;

    private User user;

    @BeforeEach
    void writePosts() throws IOException {
        user = new User(folder);
        List<String> texts = List.of(
                "Zorvia is awful so glad I switched to Quillo",
                "Quillo is much better than Zorvia",
                "I love Quillo but Zorvia is terrible",
                "Zorvia is worse than Quillo",
                "what a lovely day");
        Files.write(
                folder.resolve("posts.csv"),
                IntStream.rangeClosed(0, 400)
                        .mapToObj(i -> i == 0
                                ? "id,created_at,author,text"
                                : "%d,%s,a%d,%s %d"
                                        .formatted(
                                                i,
                                                Instant.parse("2026-03-02T00:00:00Z")
                                                        .plusSeconds(600L * i),
                                                i % 5,
                                                texts.get(i % 5),
                                                i))
                        .toList());
    }

    private Launch.Ended ok(List<String> more, String... arguments) {
        return user.ok(ArrayUtils.addAll(arguments, more.toArray(String[]::new)));
    }

    private static Map<String, Map<String, Verdict>> towards(List<JsonNode> posts) {
        return posts.stream().collect(toMap(post -> post.path("id").asText(), post -> post.path("towards")
                .propertyStream()
                .collect(toMap(
                        Map.Entry::getKey,
                        each -> new Verdict(
                                Sentiment.labelled(each.getValue()
                                                .path("sentiment")
                                                .asText())
                                        .orElseThrow(),
                                (int) Math.round(each.getValue().path("score").asDouble() * 10_000))))));
    }

    /** Checks the stored posts and the summary against what classify prints. */
    private void assertStoredAsClassified(List<String> flags) throws IOException {
        Map<String, Map<String, Verdict>> expected =
                towards(ok(flags, "classify", "posts.csv").json());
        Map<String, Map<String, Verdict>> stored = towards(user.db().query("SELECT id, towards FROM Tweets"));
        assertThat(user.ok("corpora").json().get(0).path("posts").asInt()).isEqualTo(expected.size());
        assertThat(stored).hasSameSizeAs(expected).allSatisfy((id, verdicts) -> {
            assertThat(verdicts).containsOnlyKeys(expected.get(id).keySet());
            verdicts.forEach((topic, verdict) -> assertThat(verdict.score())
                    .isCloseTo(expected.get(id).get(topic).score(), within(10)));
        });
        for (List<String> way : List.of(List.<String>of(), List.of("--filter", "-nothing"))) {
            assertThat(ok(way, "summary").json())
                    .filteredOn(row -> !row.path("topic").asText().equals("all"))
                    .isNotEmpty()
                    .allSatisfy(row -> {
                        List<Verdict> own = stored.values().stream()
                                .flatMap(each -> Stream.ofNullable(
                                        each.get(row.path("topic").asText())))
                                .toList();
                        assertThat(row.path("mood").asDouble())
                                .isCloseTo(
                                        own.stream()
                                                        .mapToInt(Verdict::score)
                                                        .average()
                                                        .orElseThrow()
                                                / 10_000,
                                        within(1e-3));
                    });
        }
    }

    @Test
    void theReportNamesTheBrandThatPostsAreAgainst() throws IOException {
        ok(TRACK, "run", "posts.csv");
        assertStoredAsClassified(TRACK);
        assertThat(user.db().query("SELECT VALUE t.id FROM Tweets t WHERE t.towards.en.score != t.score"))
                .isEmpty();
        user.ok("topics", "remove", "en");
        user.ok("report", "--out", "r.html");
        assertThat(Files.readString(folder.resolve("r.html")))
                .containsPattern("“zorvia”[^.]* fared worst")
                .doesNotContain("of whole posts");

        assertThat(user.ok("search", "--topic", "zorvia", "--sentiment", "negative", "--count")
                        .out()
                        .strip())
                .isEqualTo("320");
        assertThat(user.ok("search", "--topic", "quillo", "--sentiment", "negative", "--count")
                        .out()
                        .strip())
                .isEqualTo("0");
        assertThat(user.ok("search", "--topic", "quillo", "--sort", "negative", "--limit", "5").json().stream()
                        .map(post -> post.at("/towards/quillo/score").asDouble()))
                .containsExactlyElementsOf(user
                        .db()
                        .query("SELECT VALUE t.towards.quillo.score FROM Tweets t WHERE t.towards.quillo IS KNOWN")
                        .stream()
                        .map(JsonNode::asDouble)
                        .sorted()
                        .limit(5)
                        .toList());
    }

    @Test
    void aTableHasColumnsForEachTopic() {
        List<List<String>> table = ok(TRACK, "classify", "posts.csv", "--format", "csv")
                .out()
                .lines()
                .map(row -> List.of(row.split(",", -1)))
                .toList();
        // The list of topics holds commas, so the column is counted from the end.
        int fromEnd = table.get(0).size() - table.get(0).indexOf("towards.zorvia.sentiment");
        assertThat(table.stream()
                        .filter(row -> row.get(1).contains("Zorvia"))
                        .map(row -> row.get(row.size() - fromEnd)))
                .hasSize(320)
                .containsOnly("negative");
    }

    @Test
    void storedPostsFollowNewTopicsAndAnotherModel() throws IOException {
        user.ok("run", "posts.csv", "--track", "zorvia=Quillo");
        user.ok("topics", "add", "zorvia=Zorvia", "quillo=Quillo", "en=lang:en");
        assertStoredAsClassified(TRACK);

        user.ok("rescore", "--model", "thesis");
        assertThat(user.db().query("SELECT VALUE t.id FROM Tweets t WHERE t.towards.zorvia.score != t.score"))
                .isEmpty();
        user.ok("report", "--out", "r.html");
        assertThat(Files.readString(folder.resolve("r.html"))).contains("moods are of whole posts");

        user.ok("rescore", "--model", "default");
        assertThat(Stream.of(List.<String>of(), List.of("--all"))
                        .map(flags -> ok(flags, "rescore", "--model", "default", "--json")
                                .json()
                                .get(0)
                                .path("rescored")
                                .asInt()))
                .containsExactly(0, 400);
        assertThat(user.run("query", "SELECT t.towards.zorvia.scor FROM Tweets t")
                        .err())
                .contains("scor", "score");
        assertStoredAsClassified(TRACK);
    }

    @Test
    void aModelLearnsTargetsFromAColumnAndIsKeptForLaterTopics() throws Exception {
        Random random = new Random(1);
        List<String> names = List.of("Zorvia", "Tesla", "Brenda", "Nike");
        List<String> rows = new ArrayList<>(List.of("lang,text,target,label"));
        for (int i = 0; i < 800; i++) {
            int one = random.nextInt(4);
            int other = (one + 1 + random.nextInt(3)) % 4;
            String text = "en,%s %s %s %d"
                    .formatted(names.get(one), i % 2 == 0 ? "gazumps" : "kowtows to", names.get(other), i);
            rows.add(text + "," + names.get(one) + "," + (i % 2 == 0 ? "positive" : "negative"));
            rows.add(text + "," + names.get(other) + "," + (i % 2 == 0 ? "negative" : "positive"));
        }
        Files.write(folder.resolve("labelled.csv"), rows);
        for (String start : List.of("--preset=default", "--from=default")) {
            JsonNode trained = Launch.ok(
                            folder,
                            "train",
                            start,
                            "labelled.csv",
                            "--target-column",
                            "target",
                            "--out",
                            "mine.safetensors",
                            "--json")
                    .json()
                    .get(0);
            assertThat(trained.at("/after/accuracy").asDouble()).isGreaterThan(0.95);
        }
        List<JsonNode> classified = user.ok(
                        "classify",
                        "labelled.csv",
                        "--target-column",
                        "target",
                        "--keep",
                        "label",
                        "--model",
                        "mine.safetensors")
                .json();
        assertThat(classified.stream()
                        .filter(post -> post.at("/towards/target/sentiment").equals(post.at("/extra/label")))
                        .count())
                .isGreaterThan(1_500);

        user.ok("run", "posts.csv", "--model", "mine.safetensors");
        Files.move(folder.resolve("mine.safetensors"), folder.resolve("moved.safetensors"));
        user.ok("topics", "add", "zorvia=Zorvia");
        assertStoredAsClassified(List.of("--track", "zorvia=Zorvia", "--model", "moved.safetensors"));
    }
}
