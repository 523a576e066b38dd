package dev.tweetstorm.trends;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.Span;
import dev.tweetstorm.tweets.StoredChunk;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TallyTest {
    /** Messages of a stream, most with one post and some with very many. Each post's time is its number. */
    private static List<StoredChunk> read(List<Integer> messages, int from, Random cuts) {
        List<StoredChunk> stored = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder(
                "kafka:t/0",
                InstantSource.system(),
                chunk -> stored.add(
                        StoredChunk.of(Samples.scored(chunk, "w"), new Sink.Receipt(Map.of(), List.of("r"), 1_000))));
        builder.stream("t/0", false);
        for (int offset = from; offset < messages.size(); offset++) {
            for (int item = 0; item < messages.get(offset); item++) {
                builder.add(3L * offset, new Draft().set(Field.TEXT, "x").createdAt(offset * 10_000L + item));
                if (cuts.nextInt(200) == 0) {
                    builder.flush();
                }
            }
        }
        builder.flush();
        return stored;
    }

    @Property(tries = 60, seed = "10")
    void eachPostCountsOnceHoweverItIsCutReplayedAndOrdered(@ForAll long seed) {
        Random random = new Random(seed);
        List<Integer> messages = Stream.generate(() -> random.nextInt(30) == 0 ? 1 + random.nextInt(2_500) : 1)
                .limit(150)
                .toList();
        int resumeAt = random.nextInt(messages.size());
        List<StoredChunk> first = new ArrayList<>(read(messages, 0, random));
        // The crash leaves holes behind the position that the source had saved.
        first.removeIf(chunk -> chunk.positions()[0] >= 3L * resumeAt && random.nextBoolean());
        List<StoredChunk> second = new ArrayList<>(read(messages, resumeAt, random));
        second.addAll(second.subList(0, second.size() / 2));
        Collections.shuffle(first, random);
        Collections.shuffle(second, random);
        Tally before = new Tally(1);
        Tally after = new Tally(1);

        first.forEach(before::add);
        after.coverage.addAll(before.coverage.text());
        second.forEach(after::add);

        Map<Long, Cell> cells = new HashMap<>();
        Stream.of(before, after)
                .forEach(tally -> Cell.addAll(Cell.text(tally.cells.getOrDefault("all", new TreeMap<>())), cells));
        assertThat(cells).hasSize(messages.stream().mapToInt(Integer::intValue).sum());
        assertThat(cells.values()).allMatch(cell -> cell.count() == 1);
        assertThat(after.coverage.text().lines()).hasSize(1);
    }

    @Test
    void theRecordsOfAChunkJoinUpToIt() {
        Chunk chunk = Samples.chunks(Samples.numbered("t", 1_250)).get(1);
        Coverage coverage = new Coverage();

        IntStream.of(200, 0, 100)
                .forEach(from -> coverage.add(
                        chunk.origin().span().part(chunk.tweets().positions(), from, Math.min(250, from + 100))));

        assertThat(coverage.text()).isEqualTo(chunk.origin().span().text());
    }

    @Test
    void coverageStaysSmallAndKeepsWhatIsRecent() {
        Coverage coverage = new Coverage();
        IntStream.range(0, 5_000).forEach(i -> {
            coverage.add(Span.counted("gaps", 10L * i, 5));
            coverage.add(Span.counted(Span.PASSING + i, 0, 5));
        });

        coverage.trim();

        assertThat(coverage.text().lines()).hasSizeLessThan(1_000);
        assertThat(coverage.touches(Span.counted("gaps", 49_985, 5))).isFalse();
        assertThat(List.of(
                        Span.counted("gaps", 0, 5),
                        Span.counted("gaps", 49_990, 5),
                        Span.counted(Span.PASSING + 4_999, 0, 5)))
                .allMatch(coverage::touches);
    }

    @Test
    void aCellKnowsItsModelsAndIsLessSureOfFewPosts() {
        Cell few = new Cell();
        Cell many = new Cell();
        few.add(0, Sentiment.POSITIVE, 5_000, "b+c d@2", "r");
        IntStream.range(0, 400)
                .forEach(i ->
                        many.add(0, Sentiment.POSITIVE, i % 2 == 0 ? 9_000 : -1_000, i < 9 ? "b+c d@2" : "a@1", "r"));

        assertThat(many.plus(few).models()).isEqualTo("a@1+b+c d@2");
        assertThat(many.varianceOfMean()).isCloseTo(0.25 / 400, within(1e-5));
        assertThat(few.varianceOfMean()).isGreaterThan(0.3);
    }

    @Test
    void postsListTheirTopicsAndOthersCanBeSkipped() {
        Map<String, String> values = new HashMap<>();
        List.of("acme=@acme, #acme", "#tea", "acme=anvil").forEach(argument -> Topic.track(argument, values));
        Tagger tagger = new Tagger(Topic.all(Settings.DEFAULTS.with(values)));

        Chunk chunk = tagger.tag(Samples.chunk("#TEA with @Acme", "tea @acmes", "an anvil"), true);

        assertThat(IntStream.range(0, chunk.size())
                        .mapToObj(row -> Tagger.names(chunk.tweets().column(Field.TOPICS), row)))
                .containsExactly(List.of("acme", "tea"), List.of("acme"));
        assertThat(chunk.skipped()).isEqualTo(1);
        assertThatThrownBy(
                        () -> Settings.DEFAULTS.with(Map.of("topics.All", "x", "topics.a\"b", "x", "topics.c", " ,")))
                .hasMessageContainingAll("topics.All", "topics.a\"b", "one or more keywords");
    }
}
