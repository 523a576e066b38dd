package dev.tweetstorm.bolts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tweetstorm.pipeline.Recorder;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SinkBoltTest {
    private final Recorder storm = new Recorder(Map.of());
    private final Tuple window =
            Recorder.tuple(new ScoredWindow(List.of(Samples.scored(Samples.chunk("a", "b"), "w"))));
    private SinkBolt bolt;

    private void write(Sink sink) {
        bolt = storm.prepare(new SinkBolt(storm.run, (settings, run, retry, notices) -> sink, false));
        bolt.execute(window);
    }

    @AfterEach
    void close() {
        bolt.cleanup();
    }

    @Test
    void aWindowIsKeptAliveThroughAnOutageAndAckedOnlyOnceItIsDurable() {
        AtomicBoolean down = new AtomicBoolean(true);
        write(chunks -> {
            if (down.get()) {
                throw new IOException("connection refused");
            }
            return List.of(Sink.Receipt.WHOLE);
        });
        await().until(() -> !storm.notices.isEmpty());

        bolt.execute(Recorder.tick());
        assertThat(storm.keptAlive).containsExactly(window);
        assertThat(storm.acked).isEmpty();
        down.set(false);
        await().until(() -> storm.acked.contains(window));

        assertThat(storm.notices)
                .satisfiesExactly(
                        first -> assertThat(first).contains("tried again", "connection refused"),
                        second -> assertThat(second).startsWith("Writes work again"));
        assertThat(storm.failed).isEmpty();
    }

    @Test
    void aStreamsSinkIsPreparedBeforeAnyWindowAndAFaultInThatCostsNothing() {
        AtomicBoolean prepared = new AtomicBoolean();
        Sink sink = new Sink() {
            @Override
            public void prepare() throws IOException {
                prepared.set(true);
                throw new IOException("connection refused");
            }

            @Override
            public List<Receipt> write(List<ScoredChunk> chunks) {
                return List.of(Receipt.WHOLE);
            }
        };
        bolt = storm.prepare(new SinkBolt(storm.run, (settings, run, retry, notices) -> sink, true));
        await().untilTrue(prepared);
        bolt.execute(window);
        await().until(() -> storm.acked.contains(window));
        assertThat(storm.failures).isEmpty();
    }

    @Test
    void sideFeaturesAreToldByATupleThatCannotFailAWindow() {
        write(chunks -> List.of(Sink.Receipt.WHOLE));
        await().until(() -> storm.acked.contains(window));

        assertThat(storm.emitted).containsExactly(new Recorder.Emitted(SideFeature.STORED, List.of(), List.of()));
    }

    @Test
    void aSinkThatBreaksEndsTheRunWithTheWindowUnacked() {
        write(chunks -> {
            throw new IllegalStateException("broken");
        });
        await().until(() -> !storm.failures.isEmpty());

        assertThat(storm.failures.get(0)).hasMessage("broken");
        assertThat(storm.acked).isEmpty();
    }
}
