package dev.tweetstorm.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringTokenizer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands of docs/recipes.md as they are written, and checks each answer against a count of what {@code classify} prints. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("UnnecessaryLambda") // The predicates are joined with and().
class RecipesIT {
    private static final ZoneId ZONE = ZoneId.of("Europe/Oslo");
    private static final Predicate<JsonNode> OWN = post -> !text(post).startsWith("RT ");
    private static final Predicate<JsonNode> ZORVIA = post -> text(post).matches(".*(Zórvia|#ZorviaKettle).*");
    private static final Predicate<JsonNode> QUILLO = post -> text(post).matches(".*(Quillo(?! river)|@quillo_help).*");

    private Path folder;
    private User user;
    private String recipes;
    private List<JsonNode> posts;
    private final List<Launch.Ended> printed = new ArrayList<>();

    private static String text(JsonNode post) {
        return post.path("text").asText();
    }

    private static LocalDate weekOf(JsonNode post) {
        return LocalDate.ofInstant(Instant.parse(post.path("createdAt").asText()), ZONE)
                .with(DayOfWeek.MONDAY);
    }

    private static Stream<String> blocks(String page, String language) {
        return Stream.of(StringUtils.substringsBetween(page, "```" + language + "\n", "```"));
    }

    /** These are four weeks of model-written posts, and a flood of retweets. */
    private void writePosts() throws IOException {
        Random random = new Random(1);
        List<String> names = List.of(
                "Zórvia",
                "#ZorviaKettle",
                "Quillo",
                "@quillo_help",
                "the Quillo river",
                "https://zorvia.example/quillo",
                "Zórvia and Quillo");
        List<String> rows =
                new ArrayList<>(List.of("id,created_at,user,text,like_count,retweet_count,user_followers,url"));
        Instant now = Instant.now();
        for (int i = 1; i <= 1_500; i++) {
            String text = i % 5 == 0
                    ? "RT @fern: Zórvia sold me a rusty lid. Disgusting"
                    : (random.nextBoolean() ? "I love " : "I hate ") + names.get(random.nextInt(names.size())) + " "
                            + i;
            rows.add(StringUtils.joinWith(
                    ",",
                    i,
                    now.minusSeconds(1_600L * i),
                    "user" + random.nextInt(20),
                    text,
                    i * 7 % 1_501,
                    i % 5 == 0 ? 300 : 1,
                    random.nextInt(900),
                    "https://posts.example/" + i));
        }
        Files.write(folder.resolve("tweets.csv"), rows);
    }

    @BeforeAll
    void followThePage(@TempDir Path temporary) throws Exception {
        folder = temporary;
        user = new User(folder);
        writePosts();
        posts = user.ok(
                        "classify",
                        "tweets.csv",
                        "--track",
                        "zorvia=zorvia*",
                        "--track",
                        "quillo=(quillo OR @quillo_help) NOT \"quillo river\"")
                .json();
        recipes = Files.readString(Path.of("../docs/recipes.md"));
        for (String line : blocks(recipes, "sh").flatMap(String::lines).toList()) {
            printed.add(user.ok(Stream.of(new StringTokenizer(line, ' ', '\'').getTokenArray())
                    .skip(1)
                    .map(word -> word.matches(".*\\.(jsonl|parquet)")
                            ? folder.resolve(word).toString()
                            : word)
                    .toArray(String[]::new)));
        }
    }

    private List<JsonNode> rows(String file) throws IOException {
        return new Launch.Ended(0, Files.readString(folder.resolve(file + ".jsonl")), "").json();
    }

    private static JsonNode row(List<JsonNode> rows, String field, String value) {
        return rows.stream()
                .filter(row -> row.path(field).asText().equals(value))
                .findAny()
                .orElseThrow();
    }

    private long count(Predicate<JsonNode> which) {
        return posts.stream().filter(which).count();
    }

    private static JsonNode verdict(JsonNode post, String topic) {
        return topic.equals("all") ? post : post.path("towards").path(topic);
    }

    private double mood(String topic, Predicate<JsonNode> which) {
        return posts.stream()
                .filter(which)
                .mapToDouble(post -> verdict(post, topic).path("score").asDouble())
                .average()
                .orElseThrow();
    }

    private void assertRow(JsonNode row, Predicate<JsonNode> which) {
        String topic = row.path("topic").asText();
        assertThat(row.path("posts").asLong()).isEqualTo(count(which));
        assertThat(row.path("mood").asDouble()).isCloseTo(mood(topic, which), within(1e-4));
        assertThat(row.path("negative").asDouble())
                .isCloseTo(
                        (double) count(which.and(post -> verdict(post, topic)
                                        .path("sentiment")
                                        .asText()
                                        .equals("negative")))
                                / (double) count(which),
                        within(1e-4));
        assertThat(row.path("reach").asLong())
                .isEqualTo(posts.stream()
                        .filter(which)
                        .mapToLong(post -> post.path("followers").asLong())
                        .sum());
        assertThat(row.path("reposts").asLong()).isEqualTo(count(which.and(OWN)));
    }

    @Test
    void rivals() throws IOException {
        assertThat(printed.get(0).out()).containsPattern("zorvia +" + count(ZORVIA));
        assertThat(printed.get(1).out().strip())
                .isEqualTo("" + count(QUILLO.and(post -> text(post).contains("Quillo"))));
        assertThat(row(printed.get(2).json(), "topic", "quillo").path("posts").asLong())
                .isEqualTo(count(QUILLO));
        assertRow(row(rows("rivals"), "topic", "all"), post -> true);
        assertRow(row(rows("rivals"), "topic", "zorvia"), ZORVIA);
        assertRow(row(rows("rivals"), "topic", "quillo"), QUILLO);
        assertThat(row(rows("rivals"), "topic", "quillo").path("shareOfVoice").asDouble())
                .isCloseTo((double) count(QUILLO) / (double) (count(QUILLO) + count(ZORVIA)), within(1e-4));
    }

    @Test
    void noise() throws IOException {
        assertRow(row(rows("no-retweets"), "topic", "zorvia"), ZORVIA.and(OWN));
        assertThat(row(user.ok("summary").json(), "topic", "zorvia")
                        .path("leftOut")
                        .asInt())
                .isEqualTo(300);
        for (String command : List.of("events", "why", "summary")) {
            assertThat(user.ok(command).err()).contains("300 posts are left out");
        }
        user.ok("report", "--out", "report.html", "--filter", "hate OR lid");
        assertThat(folder.resolve("report.html"))
                .content()
                .contains(
                        "300 posts are left out",
                        count(post -> text(post).contains("hate")) + " posts of corpus default that match")
                .doesNotContain("rusty");
    }

    @Test
    void weekAgainstWeek() throws IOException {
        LocalDate last = LocalDate.now(ZONE).with(DayOfWeek.MONDAY).minusWeeks(1);
        Predicate<JsonNode> now = ZORVIA.and(OWN).and(post -> weekOf(post).equals(last));
        Predicate<JsonNode> before = ZORVIA.and(OWN).and(post -> weekOf(post).equals(last.minusWeeks(1)));
        for (JsonNode row :
                List.of(row(rows("last-week"), "topic", "zorvia"), row(rows("weeks"), "week", last.toString()))) {
            assertRow(row, now);
            assertThat(row.path("postsBefore").asLong()).isEqualTo(count(before));
            assertThat(row.path("postsChange").asDouble())
                    .isCloseTo((double) count(now) / (double) count(before) - 1, within(1e-4));
            assertThat(row.path("moodChange").asDouble())
                    .isCloseTo(mood("zorvia", now) - mood("zorvia", before), within(1e-4));
        }
        assertThat(rows("weeks").subList(0, 1))
                .allMatch(partly -> partly.path("postsChange").isNull());
    }

    @Test
    void topPostsAndAuthors() throws IOException {
        assertThat(rows("complaints").stream().map(post -> post.path("url").asText()))
                .containsExactlyElementsOf(posts.stream()
                        .filter(ZORVIA.and(OWN)
                                .and(post -> post.path("sentiment").asText().equals("negative")))
                        .sorted(Comparator.comparing(post -> -post.path("likes").asInt()))
                        .limit(5)
                        .map(post -> "https://posts.example/" + post.path("id").asText())
                        .toList());
        assertThat(printed.stream().map(Launch.Ended::out).filter(out -> out.contains("identical")))
                .singleElement()
                .asString()
                .containsOnlyOnce("rusty lid")
                .containsPattern("300 +300 +RT @fern");
        assertRow(
                row(rows("authors"), "author", "user7"),
                ZORVIA.and(OWN).and(post -> post.path("author").asText().equals("user7")));
    }

    @Test
    void aNotebook() throws Exception {
        String python = requireNonNullElse(System.getenv("TWEETSTORM_TEST_PYTHON"), "python3");
        assumeTrue(
                new ProcessBuilder("env", python, "-c", "import pandas, pyarrow")
                                .start()
                                .waitFor()
                        == 0,
                "needs python3 with pandas and pyarrow");
        Process notebook = new ProcessBuilder(
                        python, "-c", blocks(recipes, "python").collect(joining()))
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        JsonNode moods = new JsonMapper().readTree(notebook.getInputStream());
        assertThat(moods.path("towards.quillo.score").asDouble()).isCloseTo(mood("quillo", QUILLO), within(1e-6));
        assertThat(moods.path("towards.zorvia.score").asDouble())
                .isCloseTo(mood("zorvia", ZORVIA.and(OWN)), within(1e-6));
    }

    @Test
    void keptFieldsAndZones() throws IOException {
        Files.writeString(folder.resolve("nested.jsonl"), """
                {"id":"1","text":"lovely","created_at":"2024-03-10T06:30:00Z","shop":"North End","user":{"name":"a","followers_count":5}}
                {"id":"2","text":"awful","created_at":"2024-03-10T07:30:00Z","user":{"name":"b","followers_count":8}}
                """);
        User other = new User(folder);
        assertThat(other.run("run", "nested.jsonl", "--track", "n=shop:x").err())
                .contains("character 1", "--keep");
        assertThat(other.ok(
                                "run",
                                "nested.jsonl",
                                "--keep",
                                "shop,user.followers_count",
                                "--track",
                                "none=lovely awful")
                        .out())
                .contains("Topic none matches no post");
        assertThat(other.ok("query", "SELECT VALUE sum(t.extra.user.followers_count) FROM Tweets t")
                        .out()
                        .strip())
                .isEqualTo("13");
        assertThat(other.ok("summary", "--by", "shop").json())
                .extracting(row -> row.path("shop").asText())
                .containsExactly("North End", "null");
        assertThat(other.ok("search", "shop:north*", "OR", "user.followers_count:>7", "--zone", "America/New_York")
                        .json())
                .extracting(post -> post.path("createdAt").asText())
                .containsExactly("2024-03-10T03:30:00-04:00", "2024-03-10T01:30:00-05:00");
        assertThat(other.run("search", "lovely", "shpo:x").err()).contains("character 8", "did you mean shop:?");
        assertThat(other.run("search", "lovely", "--cuont").status()).isEqualTo(Main.WRONG_USAGE);
        assertThat(other.run("delete", "--filter", "-shop.nmae:x").err()).contains("spares none", "Nothing is deleted");
        assertThat(other.run("delete", "--filter", "lovely OR rusty -from:ann").err())
                .contains("bind more tightly", "Nothing is deleted");
        assertThat(other.ok("delete", "--filter", "sentiment:negative").out()).contains("Deleted 1 tweets");
        assertThat(other.ok("search", "-has:links").json())
                .extracting(RecipesIT::text)
                .containsExactly("lovely");
    }
}
