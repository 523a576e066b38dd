package dev.tweetstorm.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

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
        Random random = new Random(seed);
        // Large enough to saturate some gates, and small enough that the recurrence does not amplify rounding.
        double scale = 1 / Math.sqrt(hidden);
        LstmWeights weights = new LstmWeights(
                inputs,
                hidden,
                classes,
                normal(random, (WORDS + 1) * inputs, 2),
                normal(random, 4 * hidden * inputs, 2 / Math.sqrt(inputs)),
                normal(random, 4 * hidden * hidden, scale),
                normal(random, 4 * hidden, 1),
                normal(random, classes * hidden, 3 * scale),
                normal(random, classes, 1));
        List<Sentiment> labels = classes == 2
                ? List.of(Sentiment.NEGATIVE, Sentiment.POSITIVE)
                : List.of(Sentiment.NEGATIVE, Sentiment.NEUTRAL, Sentiment.POSITIVE);
        return ModelFile.assemble(
                new ModelCard("random", labels, List.of(), maxLength, "none"),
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
        return Engines.open("scalar", model).engine();
    }

    private static float[] normal(Random random, int count, double scale) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) (random.nextGaussian() * scale);
        }
        return values;
    }
}
