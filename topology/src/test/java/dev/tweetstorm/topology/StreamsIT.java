package dev.tweetstorm.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tweetstorm.tweets.Totals;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sockets, a local stand-in for Jetstream and stored datasets, through real Storm into a real AsterixDB. */
class StreamsIT extends OnSharedStorm {
    @Test
    void anInterruptedFileResumesOnlyIfItIsTheSame(@TempDir Path folder) throws Exception {
        Path file = Files.write(folder.resolve("in.jsonl"), Runs.lines(0, 60_000));
        Map<String, String> slowly = Map.of("batch.size", "1000", "topology.max-pending", "256KiB");
        long first = stopAfter(start(file.toString(), slowly), 2_000).stored();
        assertThat(first).isLessThan(60_000);

        assertThat(Runs.finish(start(file.toString(), Map.of("corpus", "other")))
                        .read())
                .isEqualTo(60_000);
        assertThat(db.count("SourceCursors")).isEqualTo(1);

        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(
                Files.writeString(file, Files.readString(file).replaceFirst("thanks", "THANKS")), time);
        assertThat(Runs.finish(start(file.toString(), Map.of())).read()).isEqualTo(60_000);
        awaitNotice("starting from the beginning");
        assertThat(db.count("SourceCursors")).isZero();
    }

    private static final long MICROS = 1_800_000_000_000_000L;

    private static Socket client(int port, String text) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    @Test
    void aSocketTakesTweetsAndBatchesFromSeveralClients() throws Exception {
        LocalRun run = start("socket://127.0.0.1:0", Map.of());
        int port = Integer.parseInt(awaitNotice("Listening").replaceAll(".*:", ""));
        try (Socket slow = client(port, Runs.lines(0, 1).get(0) + "\r\n{\"id\":\"1\",")) {
            Runs.awaitStored(run, 1);
            client(port, batch(2, 80_002) + "\n").close();
            client(port, String.join("\n", Runs.lines(80_002, 81_000)) + "\n{\"id\": 5, \"te")
                    .close();
            Runs.awaitStored(run, 80_999);
            slow.getOutputStream().write("\"text\":\"so sad, hate it\"}\n".getBytes(UTF_8));
            assertThat(stopAfter(run, 81_000).rejected()).isEqualTo(1);
        }
        Runs.assertStored(db, 81_000);
        assertThat(db.strings("SELECT VALUE record FROM DeadLetters")).containsExactly("{\"id\": 5, \"te");
    }

    @Test
    void aClientIsHeldBackWhileTheDatabaseIsAway() throws Exception {
        LocalRun run = startWithoutDatabase(
                "socket://127.0.0.1:0", Map.of("batch.size", "1000", "topology.max-pending", "1MiB"));
        int port = Integer.parseInt(awaitNotice("Listening").replaceAll(".*:", ""));
        byte[] megabyte =
                (Runs.line(1, "good ".repeat(200)) + "\n").repeat(1_000).getBytes(UTF_8);
        try (Socket client = client(port, "")) {
            FutureTask<Void> writer = new FutureTask<>(() -> {
                for (int i = 0; i < 200; i++) {
                    client.getOutputStream().write(megabyte);
                }
                return null;
            });
            new Thread(writer).start();
            awaitNotice("tried again");
            await().during(Duration.ofSeconds(2))
                    .until(() -> !writer.isDone() && run.progress().read() <= 2_000);
        }
    }

    private static String event(boolean messages, int n, String text, String language) {
        String commit = """
                "operation":"create","collection":"app.bsky.feed.post","rkey":"k%d",\
                "record":{"text":"%s","langs":["%s"],"createdAt":"2027-01-15T08:00:00Z"}""".formatted(n, text, language);
        return messages
                ? """
                {"$type":"message","payload":{"$type":"network.bsky.jetstream.subscribeEvents#commit","seq":%d,"did":"did:web:a","time":"%s",%s}}""".formatted(n, Instant.EPOCH.plus(MICROS + n, ChronoUnit.MICROS), commit)
                : "{\"did\":\"did:web:a\",\"time_us\":%d,\"kind\":\"commit\",\"commit\":{%s}}"
                        .formatted(MICROS + n, commit);
    }

    private static MockResponse frames(boolean thenClose, String... frames) {
        return new MockResponse.Builder()
                .webSocketUpgrade(new WebSocketListener() {
                    @Override
                    public void onOpen(WebSocket socket, okhttp3.Response response) {
                        Arrays.stream(frames).forEach(socket::send);
                        if (thenClose) {
                            socket.close(1001, "restarting");
                        }
                    }
                })
                .build();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jetstreamIsFilteredAndResumedAfterACloseASilenceAndARestart(boolean messages) throws Exception {
        Queue<MockResponse> answers = new ConcurrentLinkedQueue<>(List.of(
                frames(
                        true,
                        event(messages, 1, "I love Coffee!", "en"),
                        event(messages, 2, "coffeehouse", "en"),
                        "{\"broken"),
                new MockResponse.Builder().code(503).build(),
                frames(false, event(messages, 3, "coffee gut", "de"), event(messages, 4, "sad #tea", "en-GB")),
                frames(false, event(messages, 5, "coffee, thanks", "en"))));
        List<String> asked = new CopyOnWriteArrayList<>();
        try (MockWebServer server = new MockWebServer()) {
            server.setDispatcher(new Dispatcher() {
                @Override
                public MockResponse dispatch(RecordedRequest request) {
                    asked.add(request.getUrl().query());
                    return requireNonNullElse(answers.poll(), frames(false));
                }
            });
            server.start(InetAddress.getLoopbackAddress(), 0);
            String source = "ws://127.0.0.1:" + server.getPort()
                    + (messages ? "/xrpc/network.bsky.jetstream.subscribeEvents" : "");
            Map<String, String> settings = Map.of(
                    "jetstream.keywords", "coffee,#tea", "jetstream.languages", "en", "jetstream.idle-timeout", "1s");
            String query =
                    messages ? "kinds=commit&collections=app.bsky.feed.post" : "wantedCollections=app.bsky.feed.post";
            IntFunction<String> after = n -> query + "&cursor=" + (messages ? n + 1 : MICROS + n);

            assertThat(stopAfter(start(source, settings), 3)).isEqualTo(new Totals(1, 0, 2, 0, 1, 2));
            assertThat(asked).startsWith(query, after.apply(2), after.apply(2), after.apply(4));
            assertThat(notices)
                    .anyMatch(notice -> notice.contains("restarting"))
                    .anyMatch(notice -> notice.contains("silent"));

            asked.clear();
            answers.addAll(List.of(
                    new MockResponse.Builder().code(400).build(),
                    frames(false, event(messages, 9, "tea and coffee", "en"))));
            stopAfter(start(source, settings), 1);
            assertThat(asked)
                    .as("a number that is too old gives way to its time")
                    .startsWith(after.apply(5), query + "&cursor=" + (MICROS + 5));
        }
        assertThat(db.strings("SELECT VALUE id FROM Tweets"))
                .hasSize(4)
                .contains("at://did:web:a/app.bsky.feed.post/k4");
    }

    @Test
    void aDatasetOfTweetsOrBatchesIsScoredAndAgainGivesNoMore() throws Exception {
        db.query("""
                CREATE TYPE Row AS {pk: bigint}; CREATE DATASET `My-Posts`(Row) PRIMARY KEY pk;
                INSERT INTO `My-Posts` (SELECT i AS pk, 'love it' AS text, datetime('2020-01-02T03:04:05Z') AS created_at FROM range(1, 2500) i);
                INSERT INTO `My-Posts` [{'pk': 0, 'tweets': [{'id': 'a', 'text': 'sad'}, {'id': 'b', 'text': 'sad "x"'}]}, {'pk': -1}]""");
        for (String name : List.of("My-Posts", db.dataverse + ".My-Posts")) {
            assertThat(Runs.finish(start("dataset:" + name, Map.of("corpus", name.equals("My-Posts") ? "one" : "two")))
                            .totals())
                    .isEqualTo(new Totals(2, 0, 2_500, 0, 1, 0));
        }
        Runs.finish(start("dataset:My-Posts", Map.of("corpus", "one")));
        assertThat(db.count("Tweets WHERE corpus = 'one' AND createdAt = datetime('2020-01-02T03:04:05Z')"))
                .isEqualTo(2_500);

        LocalRun missing = start("dataset:Nowhere", Map.of());
        assertThat(missing.await(Runs.PATIENCE)).isTrue();
        assertThat(missing.failure().orElseThrow())
                .isInstanceOf(UserException.class)
                .hasMessageContaining("Nowhere");
    }
}
