package dev.tweetstorm.models.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrainingTest {
    private static final List<List<String>> WORDS = List.of(
            List.of("vile", "grim", "dire"), List.of("table", "noon", "street"), List.of("lovely", "grand", "sweet"));

    /** Each tweet has one word of its class among fillers. "not" before it reverses its polarity. */
    private static Labelled file(int count, List<Sentiment> classes, long seed) {
        Random random = new Random(seed);
        List<String> texts = new ArrayList<>();
        List<Sentiment> labels = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Sentiment label = classes.get(random.nextInt(classes.size()));
            boolean negated = random.nextInt(3) == 0;
            String word =
                    WORDS.get(negated ? 2 - label.ordinal() : label.ordinal()).get(random.nextInt(3));
            texts.add("it is f" + random.nextInt(20) + (negated ? " not " : " ") + word + " f" + random.nextInt(20));
            labels.add(label);
        }
        return labelled(texts, labels);
    }

    private static Labelled labelled(List<String> texts, List<Sentiment> labels) {
        return new Labelled(List.of(Samples.chunk(texts.toArray(String[]::new)).tweets()), labels);
    }

    private static double accuracy(Model model, Labelled file) {
        Scores scores = Scorer.open(model, "scalar").score(file.tweets().get(0));
        return IntStream.range(0, file.labels().size())
                        .filter(row -> scores.sentiment(row) == file.labels().get(row))
                        .count()
                / (double) file.labels().size();
    }

    @Test
    void learnsWordOrderAndNeutralFromFilesOfTwoAndThreeClassesAndRepeatsItself() {
        Distillation recipe = new Distillation(
                "m",
                List.of(),
                List.of(file(900, Sentiment.classes(2), 1), file(600, Sentiment.classes(3), 2)),
                Pretrained.NONE);
        LstmModel model = recipe.train(2, 1, done -> {});
        assertThat(accuracy(model, file(300, Sentiment.classes(3), 3))).isGreaterThan(0.97);
        assertThat(recipe.train(2, 1, done -> {}).id()).isEqualTo(model.id());
    }

    @Test
    void aWordThatNoTweetHasIsJudgedLikeThoseWithVectorsNearItsOwn(@TempDir Path folder) throws IOException {
        Path vectors = Files.writeString(folder.resolve("words.vec"), """
                11 3
                vile -1 0 0.1
                grim -1 0.1 0
                dire -1 0 0
                table 0 1 0
                noon 0 1 0.1
                street 0.1 1 0
                lovely 1 0 0
                grand 1 0.1 0
                sweet 1 0 0.1
                Affreux -1 0.05 0
                ravissant 1 0.05 0
                """);
        LstmModel model = new Distillation(
                        "m", List.of(), List.of(file(900, Sentiment.classes(3), 1)), Pretrained.read(vectors))
                .train(2, 1, done -> {});
        assertThat(accuracy(
                        model,
                        labelled(
                                List.of("it is f1 affreux f2", "it is f1 ravissant f2", "it is f1 not ravissant f2"),
                                List.of(Sentiment.NEGATIVE, Sentiment.POSITIVE, Sentiment.NEGATIVE))))
                .isEqualTo(1);
    }

    @Test
    void aTeachersDoubtIsLearnedAndNotOnlyItsLabel() {
        List<String> texts = IntStream.range(0, 400)
                .mapToObj(i -> i % 2 == 0 ? "the batch is zorped" : "the batch is blivvy")
                .toList();
        float[] probabilities = new float[3 * 400];
        IntStream.range(0, 400)
                .forEach(i -> System.arraycopy(
                        i % 2 == 0 ? new float[] {0.6f, 0, 0.4f} : new float[] {0.1f, 0, 0.9f},
                        0,
                        probabilities,
                        3 * i,
                        3));
        Labelled certain = labelled(
                texts,
                IntStream.range(0, 400).mapToObj(i -> Sentiment.at(i % 2 * 2)).toList());
        LstmModel student = new FineTuning(
                        Models.lstm("default"),
                        "m",
                        List.of(),
                        List.of(new Labelled(certain.tweets(), certain.labels(), probabilities)))
                .train(8, 1, done -> {});
        assertThat(Arrays.copyOf(
                        Scorer.open(student, "scalar")
                                .score(certain.tweets().get(0))
                                .scores(),
                        2))
                .containsExactly(new float[] {-0.2f, 0.8f}, within(0.1f));
    }

    @ParameterizedTest
    @CsvSource({"default,2", "default,3", "thesis,2", "thesis,3"})
    void fineTuningLearnsNewWordsAndTakesTheClassesOfTheData(String name, int classes) {
        List<String> jargon = List.of("the batch is zorped", "the batch is quenned", "the batch is blivvy");
        List<Sentiment> labels = IntStream.range(0, 300)
                .mapToObj(i -> Sentiment.classes(classes).get(i % classes))
                .toList();
        Labelled file = labelled(
                labels.stream().map(label -> jargon.get(label.ordinal())).toList(), labels);
        LstmModel base = Models.lstm(name);
        LstmModel tuned = new FineTuning(base, "m", List.of(), List.of(file)).train(4, 1, done -> {});
        assertThat(accuracy(base, file)).isLessThan(0.7);
        assertThat(accuracy(tuned, file)).isEqualTo(1);
        assertThat(tuned.labels()).isEqualTo(Sentiment.classes(classes));
        assertThat(accuracy(
                        tuned,
                        labelled(
                                List.of("I love it, thank you so much", "I hate this, so sad"),
                                List.of(Sentiment.POSITIVE, Sentiment.NEGATIVE))))
                .as("what it knew before")
                .isEqualTo(1);
    }

    @Test
    void fineTuningStopsEarlyOnLabelsThatTeachNothing() {
        Labelled sound = file(1_000, Sentiment.classes(3), 1);
        Labelled noise = labelled(
                IntStream.range(0, 1_000)
                        .mapToObj(i -> "it is x" + i % 331 + " y" + i % 317)
                        .toList(),
                sound.labels());
        LstmModel base = Models.lstm("default");
        assertThat(new FineTuning(base, "m", List.of(), List.of(noise)).bestEpochs(1))
                .isLessThan(4);
        assertThat(new FineTuning(base, "m", List.of(), List.of(sound)).bestEpochs(1))
                .isGreaterThanOrEqualTo(4);
    }

    @Test
    void correctionsAloneRaiseTheAccuracyAndLeaveEachClassFourFifthsOfItsRecall() {
        List<String> texts = new ArrayList<>();
        List<Sentiment> labels = new ArrayList<>();
        TweetFile.expand(List.of(Samples.publicData("goemotions-train.csv.gz").toString()))
                .get(0)
                .read(ReadOptions.DEFAULTS.withLabels(), notice -> {}, chunk -> IntStream.range(0, chunk.size())
                        .forEach(row -> {
                            texts.add(chunk.tweets().get(Field.TEXT, row));
                            labels.add(Sentiment.labelled(chunk.tweets().get(Field.LABEL, row))
                                    .orElseThrow());
                        }));
        LstmModel base = Models.lstm("default");
        Scores verdicts = Scorer.open(base, "scalar")
                .score(labelled(texts.subList(0, 1_000), labels.subList(0, 1_000))
                        .tweets()
                        .get(0));
        List<Integer> wrong = IntStream.range(0, 1_000)
                .filter(row -> verdicts.sentiment(row) != labels.get(row))
                .limit(300)
                .boxed()
                .toList();
        Labelled corrections = labelled(
                wrong.stream().map(texts::get).toList(),
                wrong.stream().map(labels::get).toList());
        FineTuning tuning =
                new FineTuning(base, "m", List.of(), List.of(corrections), Anchor.forCorrections(1, List.of()));
        LstmModel tuned = tuning.train(tuning.bestEpochs(1), 1, done -> {});

        Labelled others = labelled(texts.subList(1_000, 2_000), labels.subList(1_000, 2_000));
        assertThat(accuracy(tuned, others)).isGreaterThan(accuracy(base, others));
        for (Sentiment label : Sentiment.classes(3)) {
            List<String> own = IntStream.range(1_000, texts.size())
                    .filter(row -> labels.get(row) == label)
                    .limit(1_000)
                    .mapToObj(texts::get)
                    .toList();
            Labelled oneClass = labelled(own, Collections.nCopies(own.size(), label));
            assertThat(accuracy(tuned, oneClass)).as(label.label()).isGreaterThan(0.8 * accuracy(base, oneClass));
        }
    }

    @Test
    void aRepeatedTextIsNeverOnBothSidesOfTheSplit() {
        List<String> texts =
                IntStream.range(0, 1_000).mapToObj(i -> "text " + i % 500).toList();
        Labelled file = labelled(texts, Collections.nCopies(1_000, Sentiment.POSITIVE));
        List<Sentiment> heldOut = file.part(0.2, 1, false).labels();
        List<Sentiment> shown = file.part(0.2, 1, true).labels();
        assertThat(Collections.frequency(heldOut, Sentiment.POSITIVE)).isBetween(140, 260);
        assertThat(IntStream.range(0, 1_000))
                .allMatch(row -> heldOut.get(row) != shown.get(row) && heldOut.get(row) == heldOut.get(row % 500));
    }

    @Test
    void tooFewTweetsOrOneClassIsRefused() {
        assertThatThrownBy(() ->
                        new Distillation("m", List.of(), List.of(file(10, Sentiment.classes(2), 1)), Pretrained.NONE))
                .hasMessageContaining("at least 20");
        assertThatThrownBy(() -> new Distillation(
                        "m", List.of(), List.of(file(100, List.of(Sentiment.POSITIVE), 1)), Pretrained.NONE))
                .hasMessageContaining("both negative and positive");
    }
}
