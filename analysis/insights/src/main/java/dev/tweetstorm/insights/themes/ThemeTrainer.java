package dev.tweetstorm.insights.themes;

import dev.tweetstorm.insights.themes.TextVectors.Sparse;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.util.MathArrays;

/** Learns any labels from examples, by softmax regression on the words, pairs and parts of words of their texts. */
public final class ThemeTrainer {
    private static final int MOST_LABELS = 100;
    private static final int LEAST_EXAMPLES = 20;
    private static final int FOLDS = 5;
    private static final int STEPS = 200;

    /** The loss is the examples' cross-entropy, plus the squared weights times half of this. */
    private static final double PENALTY = 0.2;

    private static final double MOMENTUM = 0.9;
    private static final double RATE = 6;

    public record Example(String text, String label) {}

    private ThemeTrainer() {}

    public static Themes train(List<Example> examples) {
        List<String> labels =
                examples.stream().map(Example::label).distinct().sorted().toList();
        if (examples.size() < LEAST_EXAMPLES || labels.size() < 2 || labels.size() > MOST_LABELS) {
            throw new UserException("training needs at least " + LEAST_EXAMPLES + " posts with 2 to " + MOST_LABELS
                    + " different labels, and there are " + examples.size() + " with " + labels.size());
        }
        return train(examples, labels);
    }

    private static Themes train(List<Example> examples, List<String> labels) {
        TextVectors words = TextVectors.fit(examples.stream().map(Example::text).toList(), true, 2, Set.of());
        List<Sparse> vectors =
                examples.stream().map(Example::text).map(words.reader()).toList();
        int[] truth = examples.stream()
                .mapToInt(example -> labels.indexOf(example.label))
                .toArray();
        int bias = words.terms().size();
        float[][] weights = new float[labels.size()][bias + 1];
        float[][] velocity = new float[labels.size()][bias + 1];
        for (int step = 0; step < STEPS; step++) {
            float[][] gradient = new float[labels.size()][bias + 1];
            for (int i = 0; i < truth.length; i++) {
                Sparse vector = vectors.get(i);
                double[] odds = MathArrays.normalizeArray(
                        Stream.of(weights)
                                .mapToDouble(own -> Math.exp(vector.dot(own) + own[bias]))
                                .toArray(),
                        1);
                for (int k = 0; k < odds.length; k++) {
                    vector.addTo(gradient[k], odds[k] - (k == truth[i] ? 1 : 0));
                    // Every example has the bias, so it needs a smaller step than a word.
                    gradient[k][bias] += (float) (0.1 * (odds[k] - (k == truth[i] ? 1 : 0)));
                }
            }
            for (int k = 0; k < weights.length; k++) {
                for (int at = 0; at <= bias; at++) {
                    velocity[k][at] = (float) (MOMENTUM * velocity[k][at]
                            - RATE * (gradient[k][at] + (at == bias ? 0 : PENALTY * weights[k][at])) / truth.length);
                    weights[k][at] += velocity[k][at];
                }
            }
        }
        return new Themes(
                List.of(),
                IntStream.range(0, labels.size())
                        .mapToObj(
                                k -> new Themes.Group(labels.get(k), Arrays.copyOf(weights[k], bias), weights[k][bias]))
                        .toList(),
                words,
                "");
    }

    /** Returns the share of the examples that themes which were trained on the others get right. Copies of a text are held out together. */
    public static double accuracy(List<Example> examples) {
        List<String> labels =
                examples.stream().map(Example::label).distinct().sorted().toList();
        return (double) IntStream.range(0, FOLDS)
                        .parallel()
                        .mapToLong(fold -> {
                            Predicate<Example> isHeldOut = example ->
                                    Math.floorMod(Tokens.of(example.text).fingerprint() >> 20, FOLDS) == fold;
                            Themes themes = train(
                                    examples.stream().filter(isHeldOut.negate()).toList(), labels);
                            Function<String, Sparse> reader = themes.words().reader();
                            return examples.stream()
                                    .filter(isHeldOut)
                                    .filter(example -> themes.nameOf(reader.apply(example.text))
                                            .equals(example.label))
                                    .count();
                        })
                        .sum()
                / examples.size();
    }
}
