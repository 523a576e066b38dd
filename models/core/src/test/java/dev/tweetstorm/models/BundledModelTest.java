package dev.tweetstorm.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.models.evaluation.Evaluation;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BundledModelTest {
    private static final Model DEFAULT = Models.lstm("default");

    /** Stored tweets refer to their model by this id. */
    @Test
    void theThesisModelNeverChanges() {
        assertThat(Models.lstm("thesis").id()).isEqualTo("thesis@35211dd450e0");
    }

    @Test
    void entitiesAndTagsChangeNoScore() {
        for (Model model : List.of(DEFAULT, Models.lstm("thesis"))) {
            try (Scorer scorer = new Scorer(model, model.openOnCpu())) {
                float[] both = scorer.scoreAll(Samples.chunk("It isn&#39;t <b>good</b>", "It isn't good"))
                        .probabilities();
                assertThat(Arrays.copyOf(both, both.length / 2))
                        .containsExactly(Arrays.copyOfRange(both, both.length / 2, both.length), within(1e-4f));
            }
        }
    }

    private static Evaluation evaluate(Model model, String file) {
        Engine engine = TestModels.scalar(model);
        Evaluation evaluation = new Evaluation(model);
        TweetFile.expand(List.of(Samples.publicData(file).toString()))
                .get(0)
                .read(ReadOptions.DEFAULTS.withLabels(), notice -> {}, chunk -> {
                    Features features = model.encode(chunk.tweets());
                    float[] probabilities =
                            engine.probabilities(List.of(features)).get(0);
                    Scores scores = Predictions.scoresOf(model, features, probabilities);
                    for (int row = 0; row < chunk.size(); row++) {
                        evaluation.add(
                                Sentiment.labelled(chunk.tweets().get(Field.LABEL, row))
                                        .orElseThrow(),
                                scores,
                                probabilities,
                                row);
                    }
                });
        return evaluation;
    }

    @Test
    void bothBeatTheThesisOnTheDevFile() {
        Evaluation thesis = evaluate(Models.lstm("thesis"), "sentiment140-dev.csv.gz");
        assertThat(thesis.confusion().total()).isEqualTo(120_093);
        assertThat(thesis.accuracy().value()).isGreaterThan(0.8098);
        assertThat(evaluate(DEFAULT, "sentiment140-dev.csv.gz").signAccuracy().value())
                .isGreaterThan(0.82);
    }

    @Test
    void theDefaultReadsSevenMoreLanguages() {
        assertThat(evaluate(DEFAULT, "umsab-val.csv").confusion().macroF1()).isGreaterThan(0.56);
    }

    @Test
    void theBundledFilesStaySmall() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/resources"))) {
            assertThat(files.mapToLong(file -> file.toFile().length()).sum()).isLessThan(30_000_000);
        }
    }

    @Test
    void theDefaultBeatsFastTextOnTweetEvalAndIsCalibrated() {
        Evaluation evaluation = evaluate(DEFAULT, "tweeteval-val.csv");
        assertThat(evaluation.macroRecall().value()).isGreaterThan(0.664);
        assertThat(evaluation.calibrationError()).isLessThan(0.05);
    }
}
