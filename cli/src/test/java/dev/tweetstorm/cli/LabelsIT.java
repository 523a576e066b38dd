package dev.tweetstorm.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows people's labels from a sample to the figures, the Review page and a new model. The posts are model-written. */
class LabelsIT {
    private static final int POSTS = 3_000;

    /** The model takes the last of these for praise or for news. */
    private static final List<String> TEXTS = List.of(
            "Zorvia is awful",
            "I love Zorvia",
            "Zorvia opens on Monday",
            "Zorvia is terrible and I hate it",
            "Zorvia gave me the deluxe treatment");

    private static final List<String> TRUTH = List.of("negative", "positive", "neutral", "negative", "negative");

    @TempDir
    Path folder;

    private User user;

    @BeforeEach
    void arrive() {
        user = new User(folder);
    }

    private static String truthOf(String id) {
        return TRUTH.get((int) (Long.parseLong(id) % 5));
    }

    private static String idOf(int post) {
        return Long.toString(1_700_000_000_000_000_000L + post);
    }

    private String write(String name, int from, int to, IntPredicate isLabelled) throws IOException {
        Files.write(
                folder.resolve(name),
                Stream.concat(
                                Stream.of("id,created_at,text,verdict"),
                                IntStream.range(from, to)
                                        .mapToObj(i -> String.join(
                                                ",",
                                                idOf(i),
                                                Instant.parse("2026-03-02T00:00:00Z")
                                                        .plusSeconds(120L * i)
                                                        .toString(),
                                                TEXTS.get(i % 5) + " " + i,
                                                isLabelled.test(i) ? truthOf(idOf(i)) : "")))
                        .toList());
        return name;
    }

    private JsonNode summary(String... flags) {
        return user.ok(ArrayUtils.addFirst(flags, "summary")).json().get(0);
    }

    private static void assertCorrected(JsonNode row, int labels) {
        assertThat(row.path("basis").asText()).isEqualTo("checked");
        assertThat(row.path("checked").asInt()).isEqualTo(labels);
        assertThat(0.6)
                .isBetween(
                        row.path("negativeLow").asDouble(),
                        row.path("negativeHigh").asDouble());
        assertThat(row.path("negativeHigh").asDouble() - row.path("negativeLow").asDouble())
                .isLessThan(0.2);
    }

    @Test
    void aSampleThroughASpreadsheetCorrectsTheFiguresAndTeachesAModel() throws Exception {
        user.ok("run", write("posts.csv", 0, POSTS, i -> false), "--track", "zorvia");
        assertThat(summary().path("basis").asText()).isEqualTo("model");
        assertThat(summary().path("negative").asDouble()).isLessThan(0.45);
        assertThat(summary("--filter", "sentiment:positive")
                        .path("negativeHigh")
                        .asDouble())
                .as("among posts that the model has chosen")
                .isEqualTo(1);
        user.ok("report", "--out", "r.html");
        assertThat(Files.readString(folder.resolve("r.html"))).contains("tweetstorm labels sample --size 200");

        List<JsonNode> sample = user.ok("labels", "sample", "--size", "200").json();
        assertThat(sample)
                .hasSize(200)
                .isEqualTo(user.ok("labels", "sample").json())
                .allMatch(row -> row.path("topic").asText().equals("zorvia") && !row.has("sentiment"));
        // A spreadsheet has rounded the ids, and saved with semicolons.
        Files.write(
                folder.resolve("done.csv"),
                Stream.concat(
                                Stream.of("ID;Text;Topic;Label;Key"),
                                sample.stream()
                                        .map(row -> String.join(
                                                ";",
                                                "1,7E+18",
                                                row.path("text").asText(),
                                                "zorvia",
                                                StringUtils.capitalize(
                                                        truthOf(row.path("id").asText())),
                                                row.path("key").asText())))
                        .toList());
        List<String> lines = Files.readAllLines(folder.resolve("done.csv"));
        Files.write(
                folder.resolve("easy.csv"),
                lines.stream()
                        .map(line -> line.contains("deluxe") ? line.replace(";Negative;", ";;") : line)
                        .toList());
        assertThat(user.ok("labels", "import", "easy.csv").err()).contains("cannot count as random");
        assertThat(summary().path("basis").asText()).isEqualTo("model");
        assertThat(user.ok("labels", "import", "done.csv", "--json")
                        .json()
                        .get(0)
                        .path("random")
                        .asInt())
                .isEqualTo(200);
        JsonNode corrected = summary();
        assertCorrected(corrected, 200);
        assertCorrected(summary("--topic", "zorvia", "--filter", "zorvia"), 200);
        assertCorrected(summary("--by", "lang"), 200);
        assertThat(user.ok("report", "--out", "r.html").out())
                .containsPattern("^Between \\d+ and \\d+% of the posts are negative");
        assertThat(Files.readString(folder.resolve("r.html"))).contains("On 200 random posts of this corpus");

        Set<String> drawn = sample.stream().map(row -> row.path("id").asText()).collect(toSet());
        Files.write(
                folder.resolve("picked.csv"),
                Stream.concat(
                                Stream.of("id,label"),
                                IntStream.range(0, 100)
                                        .mapToObj(i -> idOf(5 * i + 4))
                                        .filter(id -> !drawn.contains(id))
                                        .limit(50)
                                        .map(id -> id + ",negative"))
                        .toList());
        assertThat(user.ok("labels", "import", "picked.csv", "--json")
                        .json()
                        .get(0)
                        .path("picked")
                        .asInt())
                .isEqualTo(50);
        user.ok("run", "posts.csv");
        assertThat(summary()).isEqualTo(corrected);

        JsonNode trained = Launch.ok(
                        folder,
                        user.placed(
                                "train",
                                "--corpus",
                                "default",
                                "--out",
                                "mine.safetensors",
                                "--json",
                                "--asterixdb",
                                user.db().client.url()))
                .json()
                .get(0);
        assertThat(trained.at("/after/tweets").asInt()).isEqualTo(200);
        assertThat(trained.at("/after/accuracy").asDouble())
                .isGreaterThan(trained.at("/before/accuracy").asDouble() + 0.1);
        user.ok("rescore", "--model", "mine.safetensors");
        assertCorrected(summary(), 200);
        user.ok("report", "--out", "r.html");
        assertThat(Files.readString(folder.resolve("r.html"))).doesNotContain("random posts of this corpus");

        String first = sample.get(0).path("id").asText();
        assertThat(user.ok("search", "--id", first)
                        .json()
                        .get(0)
                        .at("/checked/label")
                        .asText())
                .isEqualTo(truthOf(first));
        user.ok("delete", "--id", first);
        assertThat(user.ok("labels", "list").json())
                .hasSize(249)
                .noneMatch(row -> row.path("id").asText().equals(first));

        user.ok("run", write("later.csv", POSTS, 2 * POSTS, i -> false));
        assertThat(summary().path("basis").asText()).isEqualTo("model");
        assertThat(summary("--to", "2026-03-06").path("basis").asText()).isEqualTo("checked");
    }

    @Test
    void samplesOfOneTopicAndOfAllPostsAddUpAndEndWithTheirPosts() throws IOException {
        user.ok("run", write("posts.csv", 0, POSTS, i -> false), "--track", "bad=awful,terrible");
        for (String topic : List.of("bad", "all")) {
            Files.write(
                    folder.resolve("done.csv"),
                    Stream.concat(
                                    Stream.of("id,label"),
                                    user
                                            .ok(
                                                    "labels",
                                                    "sample",
                                                    "--topic",
                                                    topic,
                                                    "--size",
                                                    topic.equals("all") ? "200" : "900")
                                            .json()
                                            .stream()
                                            .map(row -> row.path("id").asText() + ","
                                                    + truthOf(row.path("id").asText())))
                            .toList());
            user.ok("labels", "import", "done.csv");
            assertThat(summary().path("basis").asText()).isEqualTo(topic.equals("all") ? "checked" : "model");
        }
        assertCorrected(summary(), 1_100);

        user.ok("delete", "--filter", "love OR opens");
        Files.writeString(
                folder.resolve("other.csv"),
                Files.readString(folder.resolve(write("other.csv", 0, POSTS / 3, i -> false)))
                        .replace("17000", "18000"));
        user.ok("run", "other.csv");
        assertThat(summary().path("basis").asText())
                .as("after other posts took the place of deleted ones")
                .isEqualTo("model");
    }

    @Test
    void labelsInTheInputCountOnlyIfTheyCanBeRandom() throws IOException {
        BitSet random = new BitSet();
        new Random(1).ints(0, POSTS).distinct().limit(200).forEach(random::set);
        user.ok("run", write("random.csv", 0, POSTS, random::get), "--label-column", "verdict", "--corpus", "random");
        assertCorrected(summary("--corpus", "random"), 200);
        Files.writeString(
                folder.resolve("more.csv"),
                Files.readString(folder.resolve("random.csv")).replace("17000", "18000"));
        user.ok("run", "more.csv", "--corpus", "random");
        assertThat(summary("--corpus", "random").path("basis").asText())
                .as("after more posts of the same days")
                .isEqualTo("model");

        assertThat(user.ok(
                                "run",
                                write("first.csv", 0, POSTS, i -> i < 200),
                                "--label-column",
                                "verdict",
                                "--corpus",
                                "first")
                        .err())
                .contains("one part of the posts");
        assertThat(summary("--corpus", "first").path("basis").asText()).isEqualTo("model");

        Files.writeString(folder.resolve("odd.csv"), "text,verdict\nfine,0\nnice,1\n");
        assertThat(user.run("run", "odd.csv", "--label-column", "verdict").err())
                .contains("cannot tell what the labels");
    }

    private static int post(String url, String type, String origin) throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(url + "api/labels?corpus=default&topic=all"))
                                .header("Content-Type", type)
                                .header("Origin", origin)
                                .POST(HttpRequest.BodyPublishers.ofString("[]"))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void theReviewPageLabelsWithOneKeyAndOnlyItsOwnerMayWrite() throws Exception {
        user.ok("run", write("posts.csv", 0, POSTS, i -> false), "--track", "zorvia");
        String[] dashboard = {"dashboard", "--asterixdb", user.db().client.url(), "--set=dashboard.address=127.0.0.1:0"
        };
        Launch own = user.start(dashboard);
        Launch shared = user.start(ArrayUtils.add(dashboard, "--set=dashboard.hosts=team.example"));
        try (Browser browser = new Browser(Browser.Make.CHROMIUM, folder)) {
            String url = own.awaitAddress();
            String origin = StringUtils.chop(url);
            assertThat(List.of(
                            post(url, "application/json", origin),
                            post(url, "application/json", "http://other.example"),
                            post(url, "text/plain", origin)))
                    .containsExactly(200, 403, 415);
            assertThat(post(
                            shared.awaitAddress(),
                            "application/json",
                            shared.awaitAddress().replaceFirst("(?<=\\d)/.*", "")))
                    .isEqualTo(403);

            browser.driver.get(url);
            Browser.soon()
                    .until(() -> browser.find("#review").getDomAttribute("href").contains("corpus="));
            browser.click("#review");
            browser.awaitText("#question", "“zorvia”");
            String first = browser.text("#text");
            browser.click("#answers [value=irrelevant]");
            browser.find("body").sendKeys("u");
            assertThat(browser.text("#text")).isEqualTo(first);
            for (int i = 0; i < 60; i++) {
                String truth = truthOf(StringUtils.substringAfterLast(browser.text("#text"), " "));
                browser.find("body")
                        .sendKeys(""
                                + (1 + Sentiment.labelled(truth).orElseThrow().ordinal()));
            }
            browser.awaitText("#basis", "rests on 60 labels");
            assertThat(browser.errors()).isEmpty();
            assertCorrected(summary(), 60);
            assertThat(user.ok("labels", "list").json()).hasSize(60).allMatch(row -> row.path("label")
                    .asText()
                    .equals(truthOf(row.path("id").asText())));
        } finally {
            for (Launch launch : List.of(own, shared)) {
                launch.process().destroy();
                launch.end();
            }
        }
    }
}
