package dev.tweetstorm.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.load.Models;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Runs topologies for the integration tests. */
final class Runs {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final Deployment MODEL = Deployment.of("thesis", Models.lstm("thesis"));

    private Runs() {}

    static String line(Object id, String text) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", id.toString())
                .put("text", text)
                .toString();
    }

    /** Tweets with the ids {@code from} up to {@code to}; the even ones are positive. */
    static List<String> lines(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> line(i, i % 2 == 0 ? "love it, thanks" : "so sad, hate it"))
                .toList();
    }

    /** Checks that exactly the first {@code count} of those are stored, each once and with the right verdict. */
    static void assertStored(TestDatabase db, int count) {
        assertThat(db.query(
                                "SELECT count(*) AS n, min(i) AS low, max(i) AS high, sum(CASE WHEN (i % 2 = 0) = (t.score > 0) THEN 0 ELSE 1 END) AS wrong FROM Tweets t LET i = to_bigint(t.id)")
                        .toString())
                .isEqualTo("[{\"n\":%d,\"low\":0,\"high\":%d,\"wrong\":0}]", count, count - 1);
    }

    static Progress finish(LocalRun run) throws InterruptedException {
        assertThat(run.await(PATIENCE)).as("the run ended").isTrue();
        assertThat(run.failure()).isEmpty();
        assertThat(run.progress().pending()).isZero();
        return run.progress();
    }

    static void awaitStored(LocalRun run, long count) {
        await().atMost(PATIENCE).until(() -> run.progress().totals().stored() >= count);
    }
}
