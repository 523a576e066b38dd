package dev.tweetstorm.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.LstmWeights;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Sentiment;
import java.util.List;
import java.util.Random;

/** Random models and tokens, and the comparison of two engines, for the tests of every engine. */
public final class TestModels {
    public static final int WORDS = 50;

    private TestModels() {}

    public static LstmModel random(int inputs, int hidden, int classes, int maxLength, long seed) {
        LstmWeights weights = LstmWeights.random(WORDS + 1, inputs, hidden, classes, seed);
        List<Sentiment> labels = classes == 2
                ? List.of(Sentiment.NEGATIVE, Sentiment.POSITIVE)
                : List.of(Sentiment.NEGATIVE, Sentiment.NEUTRAL, Sentiment.POSITIVE);
        return ModelFile.assemble(
                new ModelCard("random", labels, List.of(), TokenRules.THESIS, maxLength, "none"),
                new Vocabulary(Samples.numbered("w", WORDS)),
                weights);
    }

    public static TokenIds tokens(int tweets, int maxLength, long seed) {
        Random random = new Random(seed);
        int[] offsets = new int[tweets + 1];
        for (int row = 0; row < tweets; row++) {
            offsets[row + 1] = offsets[row] + random.nextInt(maxLength + 1);
        }
        return new TokenIds(random.ints(offsets[tweets], 1, WORDS + 1).toArray(), offsets);
    }

    public static void assertAgree(Engine actual, Engine expected, List<? extends Features> parts, float tolerance) {
        List<float[]> got = actual.probabilities(parts);
        List<float[]> wanted = expected.probabilities(parts);
        assertThat(got).hasSameSizeAs(parts);
        for (int i = 0; i < parts.size(); i++) {
            assertThat(got.get(i)).containsExactly(wanted.get(i), within(tolerance));
        }
    }

    public static Engine scalar(Model model) {
        return Scorer.open(model, "scalar").choice().engine();
    }
}
