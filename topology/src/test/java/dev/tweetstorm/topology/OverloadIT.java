package dev.tweetstorm.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.overload.Spool;
import dev.tweetstorm.tweets.Samples;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Priority classes on real Storm and AsterixDB. An outage is the overload that a test can count on. */
class OverloadIT extends OnSharedStorm {
    private static final int TWEETS = 60_000;

    @TempDir
    Path data;

    /** The even tweets are fans, and the odd ones foes. */
    private Map<String, String> classes(String fans, String foes) {
        return Map.of(
                "data-dir",
                data.toString(),
                "classes.fans.priority",
                "6",
                "classes.fans.target",
                "300ms",
                "classes.fans.keywords",
                "LOVE",
                "classes.fans.shed",
                fans,
                "classes.foes.priority",
                "1",
                "classes.foes.target",
                "500ms",
                "classes.foes.shed",
                foes);
    }

    private void sendDuringOutage(LocalRun run) throws IOException {
        String notice = awaitNotice("Listening on");
        TestDatabase.kill();
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), Integer.parseInt(notice.substring(notice.lastIndexOf(':') + 1)))) {
            socket.getOutputStream().write((String.join("\n", Runs.lines(0, TWEETS)) + "\nnot JSON\n").getBytes(UTF_8));
            socket.shutdownOutput();
            await().atMost(Runs.PATIENCE).until(() -> run.progress().read() == TWEETS + 1);
        } finally {
            TestDatabase.revive();
        }
    }

    @Test
    void whatIsDeferredIsStoredLaterAndWhatIsDroppedIsCounted() throws Exception {
        LocalRun run = start("socket://127.0.0.1:0", classes("defer", "drop"));

        sendDuringOutage(run);
        await().atMost(Runs.PATIENCE)
                .until(() ->
                        run.progress().shed().spooled() == 0 && run.progress().pending() == 0);
        run.stop();
        Progress end = Runs.finish(run);

        long dropped = end.shed().dropped().get("foes");
        long deferred = end.shed().deferred().get("fans");
        assertThat(List.of(dropped, deferred)).allMatch(count -> count > TWEETS / 4);
        assertThat(List.of(
                        end.read(),
                        end.totals().stored(),
                        end.totals().rejected(),
                        end.shed().total()))
                .containsExactly(TWEETS + 1L, TWEETS - dropped, 1L, dropped);
        assertThat(db.count("Tweets t WHERE t.score > 0")).isEqualTo(TWEETS / 2);
        assertThat(db.count("Tweets t WHERE t.score < 0")).isEqualTo(TWEETS / 2 - dropped);
        assertThat(
                        db.query(
                                "SELECT VALUE [priorityClass, sum(dropped), sum(deferred)] FROM Shed GROUP BY priorityClass ORDER BY priorityClass"))
                .hasToString("[[\"fans\",0,%d], [\"foes\",%d,0]]", deferred, dropped);
        assertThat(new Spool(
                                db.settings("http").with(Keys.DATA_DIR, data.toString()),
                                UUID.randomUUID().toString())
                        .folder())
                .isEmptyDirectory();
    }

    @Test
    void aSpoolThatWasLeftIsStoredByTheNextRunEvenWithoutClasses() throws Exception {
        Spool spool = new Spool(
                db.settings("http").with(Keys.DATA_DIR, data.toString()),
                UUID.randomUUID().toString());
        spool.append(new ArrayDeque<>(Samples.chunks(Samples.numbered("left ", 2_500))));
        spool.close();

        Progress next = Runs.finish(start(
                Files.write(data.resolve("more.jsonl"), Runs.lines(0, 10)).toString(),
                Map.of("data-dir", data.toString())));

        assertThat(List.of(next.read(), next.totals().stored(), next.shed().total()))
                .containsExactly(2_510L, 2_510L, 0L);
        assertThat(db.count("Tweets")).isEqualTo(2_510);
        assertThat(spool.folder()).isEmptyDirectory();
    }
}
