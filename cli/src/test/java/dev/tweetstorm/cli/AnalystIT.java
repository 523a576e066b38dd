package dev.tweetstorm.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An analyst's work on two exports that overlap, through the launcher. */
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
                    Launch.Ended refused = assertDoesNotThrow(
                            () -> user.run("query", "SELECT VALUE count(*) FROM Tweets WHERE " + condition));
                    assertThat(refused.status()).isNotZero();
                    assertThat(refused.out()).isEmpty();
                    assertThat(refused.err()).contains(advice);
                });

        assertThat(user.ok("search", "\"LOST bag\"", "--sort", "oldest").json())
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
                words -> assertDoesNotThrow(() -> Launch.run(folder, (words + " --data-dir " + data).split(" ", -1)));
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
    void aQueryThatIsStoppedEndsOnTheServerToo() throws Exception {
        User user = new User(folder);
        String running = "active_requests() r WHERE contains(r.statement, 'range(1, ' || '2000000)')";
        Launch query = user.start(
                "query", "SELECT VALUE count(*) FROM range(1, 2000000) a, range(1, 2000000) b WHERE a + b = 0");
        Launch.patiently().until(() -> user.db().count(running + " AND r.jobId IS KNOWN") == 1);

        query.process().destroy();

        Launch.patiently().until(() -> user.db().count(running) == 0);
        assertThat(query.end().out()).isEmpty();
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
