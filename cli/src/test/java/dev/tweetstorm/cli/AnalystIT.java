package dev.tweetstorm.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.topology.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An analyst's work on two exports that overlap. */
class AnalystIT {
    @TempDir
    Path folder;

    private static String line(Launch.Ended ended) {
        return String.join(" ", ended.out().strip().lines().toList());
    }

    @Test
    void aCorpusRemembersAndAnswersAreRightOrRefused() throws Exception {
        Files.writeString(folder.resolve("a.csv"), """
                id,author,text,created_at,likes
                1,ann,"lost
                bag &amp; sad",2015-02-22 23:30:00 -0800,9
                2,bo,lovely crew,2015-02-22 07:00:00 +0000,44
                """);
        Files.writeString(folder.resolve("b.jsonl"), """
                {"id":"1","text":"lost\\nbag & sad"}
                {"id":"3","text":"another lost bag"}
                """);
        User user = new User(folder);
        user.ok("run", "a.csv", "--corpus", "air", "--keep", "likes", "--track", "bags=lost bag");
        assertThat(user.ok("run", "b.jsonl", "dataset:Tweets", "--corpus", "air", "--json")
                        .out())
                .contains("\"new\":1,");

        user.ok("topics", "add", "staff=crew");
        assertThat(user.ok("rescore", "--model", "thesis", "--json").out()).contains("\"rescored\":3");
        assertThat(user.ok("corpora").out())
                .contains(
                        "\"posts\":3",
                        "\"earliest\":\"2015-02-22T07:00:00.000Z\"",
                        "\"topics\":[\"bags\",\"staff\"]",
                        "\"models\":[\"thesis@")
                .doesNotContain("default@");
        assertThat(line(user.ok(
                        "query",
                        "--format",
                        "csv",
                        "SELECT topic, sum(r.`count`) AS n FROM Trends r GROUP BY topic ORDER BY topic")))
                .isEqualTo("topic,n all,3 bags,2 staff,1");
        assertThat(line(user.ok(
                        "query",
                        "SELECT max(extra.likes) AS most, count(*) AS n, max(createdAt) AS last_ FROM Tweets")))
                .isEqualTo("{\"most\":44,\"n\":3,\"last_\":\"2015-02-23T07:30:00.000Z\"}");
        assertThat(
                        line(
                                user.ok(
                                        "query",
                                        "SELECT VALUE text FROM TweetsBetween('2015-02-22 00:00-08:00', datetime('2015-02-23T00:00:00-08:00'))")))
                .isEqualTo("\"lost\\nbag & sad\"");
        assertThat(line(user.ok(
                        "query", "--format", "csv", "SELECT topic, mean FROM Trends WHERE shift AND corpus = 'air'")))
                .isEqualTo("topic,mean");
        Map.of(
                        "createdAt >= '2015-02-22'",
                        "datetime(",
                        "id = 1",
                        "id is text",
                        "topics = 'bags'",
                        "IN topics",
                        "createdat IS KNOWN",
                        "write createdAt",
                        "extra.Likes > 1",
                        "letter case",
                        "true ORDER BY 1",
                        "position")
                .forEach((condition, advice) -> {
                    Launch.Ended refused = user.run("query", "SELECT VALUE count(*) FROM Tweets WHERE " + condition);
                    assertThat(refused.status()).isNotZero();
                    assertThat(refused.out()).isEmpty();
                    assertThat(refused.err()).contains(advice);
                });

        assertThat(user.launch("search", "\"LOST bag\"", "--sort", "oldest").json())
                .extracting(post -> post.path("id").asText())
                .containsExactly("1", "3");
        assertThat(user.ok("search", "--from", "22 Feb 2015", "--to", "2015-02-23", "--zone", "America/Los_Angeles")
                        .json())
                .extracting(post -> post.path("id").asText())
                .containsExactly("1");
        assertThat(user.ok("search", "--author", "@BO", "--topic", "staff", "--id", "2")
                        .json())
                .hasSize(1);
        assertThat(user.ok("search", "love").out()).isEmpty();
    }

    @Test
    void aSharedIdNeedsItsCorpusAndErasingLeavesNoByte() throws Exception {
        Files.writeString(
                folder.resolve("a.csv"),
                "id,author,text\n1,ann,xylophone-secret\n2,bo,kept-for-good\n3,ann,\"unclosed zebra-secret\n");
        Files.writeString(folder.resolve("b.csv"), "id,text\n1,another post\n");
        Path data = folder.resolve("own");
        Function<String, Launch.Ended> command =
                words -> InJvm.run(folder, (words + " --data-dir " + data).split(" ", -1));
        try {
            Stream.of("db start", "run a.csv --corpus a", "run b.csv --corpus b")
                    .map(command)
                    .forEach(Launch.Ended::ok);
            assertThat(command.apply("delete --id 1").err()).contains("in corpus a", "in corpus b", "give --corpus");
            assertThat(filesWith(data, "xylophone-secret")).isNotEmpty();

            assertThat(command.apply("delete --author ann --erase").ok().out())
                    .startsWith("Deleted and erased 1 tweets and 1 dead letters");

            assertThat(filesWith(data, "-secret")).isEmpty();
            assertThat(filesWith(data, "kept-for-good")).isNotEmpty();
            assertThat(command.apply("search").ok().json()).hasSize(2);
        } finally {
            var unused = command.apply("db stop");
        }
    }

    @Test
    void aQueryThatIsKilledEndsOnTheServerToo() throws Exception {
        User user = new User(folder);
        String running = "active_requests() r WHERE contains(r.statement, 'range(1, ' || '2000000)')";
        Launch query = user.start(
                "query", "SELECT VALUE count(*) FROM range(1, 2000000) a, range(1, 2000000) b WHERE a + b = 0");
        Launch.patiently().until(() -> user.db().count(running + " AND r.jobId IS KNOWN") == 1);

        query.process().destroyForcibly();
        Launch.patiently().until(() -> user.db().count(running) == 0);
        assertThat(query.end().out()).isEmpty();
    }

    @Test
    void aCorpusKeepsItsModelThroughABackupAndAKilledBackupLeavesNothing() throws Exception {
        Files.writeString(folder.resolve("a.csv"), "id,text\n1,lovely crew\n2,lost bag\n");
        LstmModel thesis = Models.lstm("thesis");
        Path mine = folder.resolve("mine.safetensors");
        ModelFile.write(
                ModelFile.assemble(thesis.card().withTraining("mine"), thesis.vocabulary(), thesis.weights()), mine);
        String id = Models.lstm(mine.toString()).id();
        okOn("one", "db start");
        try {
            okOn("one", "run a.csv");
            Launch.start(folder, Launch.QUICK, "rescore", "--model", "mine.safetensors", "--data-dir", "one")
                    .end()
                    .ok();
        } finally {
            okOn("one", "db stop");
        }
        Files.delete(mine);

        Path backups = Files.createDirectory(folder.resolve("backups"));
        Launch killed = Launch.start(
                folder,
                Map.of("TWEETSTORM_JAVA_OPTS", "-Xint"),
                "db",
                "backup",
                "backups/killed.zip",
                "--data-dir",
                "one");
        await().atMost(Launch.PATIENCE).pollInterval(Duration.ofMillis(1)).until(() -> !filesWith(backups, "PK")
                .isEmpty());
        killed.process().destroyForcibly().waitFor();
        assertThat(backups).isNotEmptyDirectory();
        okOn("one", "db stop");
        assertThat(backups).isEmptyDirectory();

        okOn("one", "db backup b.zip");
        okOn("two", "db restore b.zip");
        try {
            okOn("two", "db start");
            assertThat(okOn("two", "run a.csv").err()).contains("is scored with model " + id);
            assertThat(okOn("two", "search").json())
                    .extracting(post -> post.path("model").asText())
                    .containsExactly(id, id);
            okOn("two", "run a.csv --model default");
            assertThat(folder.resolve("two/models")).isDirectory().satisfies(models -> assertThat(filesWith(models, ""))
                    .isEmpty());
        } finally {
            okOn("two", "db stop");
        }
    }

    @Test
    void aDeleteRemovesOnlyItsOwnDeadLettersAndNamesTheUncertain() throws Exception {
        Files.writeString(folder.resolve("a.jsonl"), """
                {"id":1,"user":"ann","text":"fine"}
                {"id":2,"user":"bo","text":"fine"}
                {"id":3,"user":"bo","entities":{"user_mentions":[{"screen_name":"ann"}]},"text":""}
                {"user":{"id":777,"screen_name":"Ann"},"id":888,"text":""}
                {"id":5,"text":"say "hi" now","user":"ann"}
                """);
        User user = new User(folder);
        user.ok("run", "a.jsonl");
        assertThat(user.ok("delete", "--id", "777").out()).contains("0 dead letters");
        assertThat(user.ok("delete", "--id", "888", "--dry-run").out()).contains("1 dead letters");
        JsonNode result =
                user.launch("delete", "--author", "ann", "--json").json().get(0);
        assertThat(result.path("deadLetters").asInt()).isOne();
        assertThat(result.path("uncertainDeadLetters")).hasSize(1);
        user.ok(
                "dead-letters",
                "delete",
                "--id",
                result.at("/uncertainDeadLetters/0").asText());
        assertThat(user.db().strings("SELECT VALUE d.postId FROM DeadLetters d"))
                .containsExactly("3");

        assertThat(user.ok("query", "SELECT VALUE count(*) FROM Tweets WHERE retweetOf IS NULL AND 'x' NOT IN topics")
                        .out())
                .isEqualTo("1\n");
        assertThat(user.run("query", "SELECT id FROM Tweets WHERE corpus = 'Default'")
                        .err())
                .contains("write default");
    }

    @Test
    void everyFormatThatWeWriteComesBackAsTheSamePosts() throws Exception {
        Random random = new Random(1);
        List<String> parts = List.of(
                "'", "@bo", "=1", "-", "+", " ", "\"", ",", ";", "\n", "\r", "\t", "good", "é😡", "&amp;", "_x000D_",
                "NA", "\u0001", "<b>", "5");
        StringBuilder posts = new StringBuilder();
        for (int i = 0; i < 300; i++) {
            ObjectNode post = JsonNodeFactory.instance
                    .objectNode()
                    .put("id", i % 7 == 0 ? "-" + i : Long.toString(1_765_000_000_000_120_000L + i))
                    .put(
                            "text",
                            random.ints(1 + random.nextInt(4), 0, parts.size())
                                            .mapToObj(parts::get)
                                            .collect(joining()) + "x");
            if (i % 2 == 0) {
                post.put("created_at", 1_700_000_000_123L + 3_600_000L * i)
                        .put("author", "@a" + i)
                        .put("retweetOf", "9" + i)
                        .put("likes", i)
                        .put("note", "=x");
            }
            posts.append(post).append('\n');
        }
        Files.writeString(folder.resolve("posts.jsonl"), posts);
        User user = new User(folder);
        user.ok("run", "posts.jsonl", "--keep", "likes,note");
        Function<Launch.Ended, Set<JsonNode>> read = ended -> ended.json().stream()
                .<JsonNode>map(post ->
                        ((ObjectNode) post).retain("id", "text", "createdAt", "author", "retweetOf", "lang", "extra"))
                .collect(toSet());
        Set<JsonNode> stored = read.apply(user.ok("search", "--limit", "0"));
        assertThat(stored).hasSize(300);
        for (String format : List.of("csv", "jsonl", "parquet", "xlsx")) {
            user.ok("search", "--limit", "0", "--out", "out." + format);
            assertThat(read.apply(InJvm.ok(folder, "classify", "out." + format, "--zone", "Asia/Tokyo")))
                    .as(format)
                    .containsExactlyInAnyOrderElementsOf(stored);
        }
        assertThat(user.ok("run", "out.csv", "out.jsonl", "out.parquet", "out.xlsx", "--json")
                        .out())
                .contains("\"new\":0,");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "search --topic a --topic b|only once",
                "classify a.csv --label-column x|--label-column",
                "run a.jsonl --keep stars|no post has the field 'stars'",
                "run a.jsonl --int8|needs a transformer",
                "run a.jsonl --escalate-share 0.1|needs --escalate",
                "run a.jsonl --set corpus=a --set corpus=b|twice",
                "report --out x.pdf|HTML",
                "classify a.jsonl --out x.pdf|no format is named .pdf",
                "classify a.jsonl --format csv --out x.xlsx|named .xlsx",
                "classify a.jsonl --no-formula-escape|is for CSV",
                "dead-letters list --model thesis|is for replay",
                "db start --asterixdb URL|embedded"
            })
    void aFlagThatWouldBeIgnoredIsRefused(String words, String why) throws Exception {
        Files.writeString(folder.resolve("a.jsonl"), "{\"text\":\"good\"}\n");
        Launch.Ended ended = InJvm.run(
                folder,
                (words.contains("URL") ? words.replace("URL", new TestDatabase().client.url()) : words).split(" ", -1));
        assertThat(ended.status()).isEqualTo(2);
        assertThat(ended.err()).contains(why);
    }

    private Launch.Ended okOn(String data, String words) {
        return InJvm.ok(folder, (words + " --data-dir " + data).split(" ", -1));
    }

    private static List<Path> filesWith(Path data, String text) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> Uncheck.get(() -> Files.readString(file, ISO_8859_1))
                            .contains(text))
                    .toList();
        }
    }
}
