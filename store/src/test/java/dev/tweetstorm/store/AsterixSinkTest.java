package dev.tweetstorm.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AsterixSinkTest {
    private final Set<String> stored = new HashSet<>();
    private final List<DeadLetter> letters = new ArrayList<>();
    private final List<Duration> pauses = new ArrayList<>();

    /** A server that refuses texts that start with "bad", and fails whatever call {@code fault} gives a fault for. */
    private AsterixSink store(Supplier<IOException> fault) {
        RecordWriter server = new RecordWriter() {
            @Override
            public void write(List<BatchRecord> records) throws IOException {
                probe();
                List<String> texts = records.stream()
                        .flatMap(record -> IntStream.range(record.from(), record.to())
                                .mapToObj(
                                        row -> record.scored().chunk().tweets().get(Field.TEXT, row)))
                        .toList();
                if (texts.stream().anyMatch(text -> text.startsWith("bad"))) {
                    throw new StatementException("no");
                }
                stored.addAll(texts);
            }

            @Override
            public void writeDeadLetters(String corpus, List<DeadLetter> written) throws IOException {
                probe();
                letters.addAll(written);
            }

            @Override
            public void probe() throws IOException {
                IOException now = fault.get();
                if (now != null) {
                    throw now;
                }
            }
        };
        return new AsterixSink(
                server,
                Settings.DEFAULTS.with(Keys.TWEETS_PER_RECORD, "100"),
                "run",
                Retry.FOREVER.sleepingWith(pauses::add),
                () -> {});
    }

    private static List<ScoredChunk> window(List<String> texts) {
        return Samples.chunks(texts).stream()
                .map(chunk -> Samples.scored(chunk, "w"))
                .toList();
    }

    @Test
    void anOutageThatLooksLikeRefusalsRejectsNothing() throws IOException {
        AtomicInteger calls = new AtomicInteger();
        List<Sink.Receipt> receipts = store(
                        () -> calls.incrementAndGet() <= 40 ? new StatementException("cluster is unusable") : null)
                .write(window(List.of("good")));
        assertThat(receipts.get(0).refused()).isEmpty();
        assertThat(stored).containsExactly("good");
        assertThat(letters).isEmpty();
        assertThat(pauses)
                .hasSize(20)
                .isSorted()
                .startsWith(Duration.ofMillis(100), Duration.ofMillis(200))
                .endsWith(Duration.ofSeconds(5));
    }

    @Property(seed = "1", tries = 60)
    void exactlyTheBadTweetsAreRejectedWhateverElseFails(
            @ForAll Random random, @ForAll @IntRange(min = 1, max = 2500) int size) throws IOException {
        stored.clear();
        letters.clear();
        List<String> texts = IntStream.range(0, size)
                .mapToObj(i -> (random.nextInt(400) == 0 ? "bad" : "good") + i)
                .toList();

        List<Sink.Receipt> receipts = store(() -> random.nextInt(4) == 0 ? new IOException("reset") : null)
                .write(window(texts));

        assertThat(stored)
                .isEqualTo(
                        texts.stream().filter(text -> text.startsWith("good")).collect(Collectors.toSet()));
        assertThat(letters).hasSize(size - stored.size()).allSatisfy(letter -> assertThat(letter.raw())
                .contains("\"bad" + (letter.position() - 1) + "\""));
        assertThat(receipts.stream().flatMap(receipt -> receipt.refused().values().stream()))
                .containsExactlyInAnyOrderElementsOf(letters);
    }

    @Test
    void aRecordsIdIsItsContentAndThenItsWindow() {
        String first = id("c", "w1", "a", "b");
        String content = first.substring(0, first.indexOf('-'));

        assertThat(id("c", "w1", "a", "b")).isEqualTo(first);
        assertThat(id("c", "w2", "a", "b")).startsWith(content).isNotEqualTo(first);
        assertThat(List.of(id("d", "w1", "a", "b"), id("c", "w1", "ab", ""), id("c", "w1", "b", "a")))
                .noneMatch(id -> id.startsWith(content));
    }

    private static String id(String corpus, String window, String... texts) {
        return BatchRecord.of(new BatchRecord.Stamp(corpus, "run"), Samples.scored(Samples.chunk(texts), window), 0, 2)
                .id();
    }
}
