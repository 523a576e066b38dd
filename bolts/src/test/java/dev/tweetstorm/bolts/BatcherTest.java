package dev.tweetstorm.bolts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BatcherTest {
    private final List<String> windows = new ArrayList<>();
    private Batcher<String> batcher = new Batcher<>(
            10,
            100_000,
            List.of(Duration.ofNanos(100), Duration.ofNanos(100), Duration.ofNanos(300)),
            (window, names) -> windows.add(window.model() + names));

    private void add(String name, int tweets, String model, int priority, long now) {
        Chunk plain = Samples.chunks(Samples.numbered(name, tweets)).get(0);
        Chunk chunk = new Chunk(0, plain.origin(), 0, priority, plain.tweets(), List.of(), 0);
        batcher.add(new EncodedChunk(chunk, model, new byte[0], 0), name.substring(0, 1), now);
    }

    @Test
    void aWindowGoesWhenItIsFullAndIsNeverOverfull() {
        add("a", 6, "m", 0, 0);
        add("b", 4, "m", 0, 0);
        add("c", 6, "m", 0, 0);
        add("d", 6, "m", 0, 0);
        assertThat(windows).containsExactly("m[a, b]", "m[c]");
    }

    @Test
    void aPartialWindowGoesWhenItsOldestChunkHasWaited() {
        add("a", 1, "m", 0, 10);
        add("b", 1, "m", 0, 90);
        assertThat(batcher.flushDue(109)).isEqualTo(1);
        assertThat(windows).isEmpty();
        assertThat(batcher.flushDue(110)).isEqualTo(100);
        assertThat(windows).containsExactly("m[a, b]");
    }

    @Test
    void theLastWindowGoesAtTheFirstLullAndALaterOneWaitsAgain() {
        long milli = 1_000_000;
        batcher = new Batcher<>(
                10, 100_000, List.of(Duration.ofSeconds(1)), (window, names) -> windows.add(names.toString()));
        add("a", 1, "m", 0, 0);
        batcher.sourcesEnded(10 * milli);
        add("b", 1, "m", 0, 90 * milli);
        assertThat(batcher.flushDue(189 * milli)).isEqualTo(milli);
        batcher.flushDue(190 * milli);
        assertThat(windows).containsExactly("[a, b]");

        add("c", 1, "m", 0, 2_000 * milli);
        assertThat(batcher.flushDue(2_500 * milli)).isEqualTo(500 * milli);
        assertThat(windows).hasSize(1);
    }

    @Test
    void aWindowHoldsOneModelAndOneClass() {
        add("a", 1, "old", 0, 0);
        add("b", 1, "old", 1, 0);
        add("c", 1, "new", 0, 50);
        batcher.flushDue(100);
        batcher.flushDue(150);
        assertThat(windows).containsExactly("old[a]", "old[b]", "new[c]");
    }

    @Test
    void longTextsCloseAWindowEarly() {
        add("a".repeat(100_000), 1, "m", 0, 0);
        assertThat(windows).containsExactly("m[a]");
    }

    @Test
    void eachClassHasItsOwnWait() {
        add("a", 1, "m", 2, 0);
        add("b", 1, "m", 0, 50);
        batcher.flushDue(299);
        assertThat(windows).containsExactly("m[b]");
        batcher.flushDue(300);
        assertThat(windows).containsExactly("m[b]", "m[a]");
    }
}
