package dev.tweetstorm.models.ngram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NgramTrainerTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    /** The examples are sorted by label, as real corpora often are. "not" reverses the sentiment, which no single word can express. */
    private static NgramTrainer.Examples examples(boolean withNeutral) {
        return consumer -> {
            Random random = new Random(1);
            for (Sentiment label : Sentiment.classes(withNeutral ? 3 : 2)) {
                for (int i = 0; i < 1_500; i++) {
                    String gist = label == Sentiment.NEUTRAL
                            ? "scheduled"
                            : (i % 2 == 0 ? "not " : "")
                                    + ((label == Sentiment.POSITIVE) == (i % 2 == 0) ? "dreadful" : "delightful");
                    consumer.accept("w" + random.nextInt(3_000) + " " + gist + " w" + random.nextInt(3_000), label);
                }
            }
        };
    }

    private Path train(NgramTrainer.Examples examples, long memory, boolean batch) throws IOException {
        Path out = folder.resolve("m.safetensors");
        new NgramTrainer("m", List.of("en"), Optional.of(2 * MIB), memory, batch, batch ? 60 : 3, 1)
                .train(examples, Files.createTempDirectory(folder, "work"), out, done -> {});
        return out;
    }

    private static Scores score(Path file, long memory, String... texts) {
        return Scorer.open(Models.load(file.toString(), memory), Engine.AUTO)
                .score(Samples.chunk(texts).tweets());
    }

    @Test
    void aTagDoesNotPartTheWordsAroundIt() throws IOException {
        Scores scores = score(train(examples(false), 400_000, false), 400_000, "so not&#32;<b>delightful</b>");
        assertThat(scores.sentiment(0)).isEqualTo(Sentiment.NEGATIVE);
    }

    @ParameterizedTest
    @CsvSource({"false,false,40000", "true,false,400000", "false,true,4000000", "true,true,1000000"})
    void learnsFromRunsOfWords(boolean three, boolean batch, long memory) throws IOException {
        Path file = train(examples(three), memory, batch);
        String[] texts = {
            "so delightful", "so not delightful", "so dreadful", "so not dreadful", "so scheduled", "?! 12"
        };

        Scores scores = score(file, 0, texts);

        assertThat(IntStream.of(0, 1, 2, 3, 5)
                        .mapToObj(row -> scores.sentiment(row).label()))
                .containsExactly("positive", "negative", "negative", "positive", "unknown");
        assertThat(scores.sentiment(4) == Sentiment.NEUTRAL).isEqualTo(three);
        assertThat(score(file, 4 * MIB, texts).scores()).isEqualTo(scores.scores());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExplanationAddsUpToTheLogOdds(boolean three) throws IOException {
        NgramModel model =
                (NgramModel) Models.load(train(examples(three), MIB, false).toString(), 0);
        Tweets tweets = Samples.chunk("NOT delightful 🙂").tweets();

        List<Model.Reason> reasons = model.explain(tweets, 0);

        float[] p = Scorer.open(model, Engine.AUTO)
                .choice()
                .engine()
                .probabilities(List.of(model.encode(tweets)))
                .get(0);
        assertThat(reasons.stream().mapToDouble(Model.Reason::weight).sum())
                .isCloseTo(Math.log(p[p.length - 1] / p[0]), within(1e-3));
        assertThat(reasons.get(0).ngram()).isEqualTo("not delightful");
        assertThat(reasons).extracting(Model.Reason::ngram).contains("deli~", "~ligh~", "~ful", "not delightful 🙂");
    }

    @Test
    void aTrainingThatDiesLeavesNothingThatLoads() throws IOException {
        byte[] before = Files.readAllBytes(train(examples(false), MIB, false));
        Path work = Files.createDirectory(folder.resolve("dying"));

        assertThatThrownBy(() -> new NgramTrainer("m", List.of(), Optional.empty(), 40_000, false, 3, 1)
                        .train(examples(true), work, folder.resolve("m.safetensors"), done -> {
                            throw new IllegalStateException("crash");
                        }))
                .hasMessage("crash");

        assertThat(folder.resolve("m.safetensors")).hasBinaryContent(before);
        assertThatThrownBy(() -> Models.load(work.resolve("model").toString(), MIB))
                .hasMessageContaining("damaged");
    }

    @Test
    void aFileThatIsChangedOrCutAnywhereIsRefused() throws IOException {
        Path file = train(examples(false), MIB, false);
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(3);
        for (int i = 0; i < 120; i++) {
            int at = i % 2 == 0
                    ? Long.BYTES + random.nextInt(300)
                    : NgramFile.WEIGHTS_AT + random.nextInt(whole.length - NgramFile.WEIGHTS_AT);
            byte[] changed = i % 3 == 0 ? Arrays.copyOf(whole, at) : whole.clone();
            if (i % 3 > 0) {
                changed[at] ^= (byte) (1 << random.nextInt(7));
            }
            Files.write(file, changed);

            assertThatThrownBy(() -> Models.load(file.toString(), MIB))
                    .as("at %d", at)
                    .isInstanceOf(UserException.class);
        }
    }

    @Test
    void aModelWithMoreFrequentNgramsThanRoomLoadsAndNoticesBeingOverwritten() throws IOException {
        Path file = folder.resolve("full.safetensors");
        new NgramTrainer("full", List.of(), Optional.of(MIB), MIB, false, 1, 1)
                .train(
                        consumer -> {
                            for (int i = 0; i < 60_000; i++) {
                                consumer.accept(
                                        Long.toString(i / 2 * 0x9E3779B97F4AL, 36)
                                                .replaceAll("\\d", "a"),
                                        Sentiment.classes(2).get(i % 2));
                            }
                        },
                        Files.createTempDirectory(folder, "work"),
                        file,
                        done -> {});
        NgramModel model = (NgramModel) Models.load(file.toString(), MIB);
        assertThat(model.hotNgrams()).isEqualTo(model.layout().slots() / 2);

        Files.write(file, Files.readAllBytes(train(examples(false), MIB, false)));

        assertThatThrownBy(() -> Scorer.open(model, Engine.AUTO)
                        .score(Samples.chunk("aaaa").tweets()))
                .hasMessageContaining("overwritten");
    }

    /** These are part of the file format. */
    @Test
    void hashesNeverChange() {
        Ngrams grams = new Ngrams();

        grams.read(Samples.chunk("Très bon!").tweets().column(Field.TEXT), 0, false);

        assertThat(List.of(grams.count, Arrays.hashCode(Arrays.copyOf(grams.hashes, grams.count))))
                .containsExactly(21, 554_790_358);
    }

    @Test
    void theCensusKeepsTheFrequentAmongManyMoreThanItHolds() {
        FrequentNgrams frequent = new FrequentNgrams(256);
        Random random = new Random(4);
        for (int i = 0; i < 60_000; i++) {
            frequent.add((i % 4 == 0 ? (i % 12 == 0 ? 7L : 5L) << 40 : random.nextLong()) | Long.MIN_VALUE);
        }

        FrequentNgrams.Result top = frequent.top(2);

        assertThat(top.hashes()).containsExactly((5L << 40) | Long.MIN_VALUE, (7L << 40) | Long.MIN_VALUE);
        assertThat(top.others()).isEqualTo(45_000);
    }
}
