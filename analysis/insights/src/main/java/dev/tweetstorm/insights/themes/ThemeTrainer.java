package dev.tweetstorm.insights.themes;

import dev.tweetstorm.insights.themes.TextVectors.Sparse;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** Learns any labels from examples, by softmax regression on the words, pairs and parts of words of their texts. */
public final class ThemeTrainer {
    private static final int MOST_LABELS = 100;
    private static final int LEAST_EXAMPLES = 20;
    private static final int FOLDS = 5;
    private static final int STEPS = 200;
    private static final int MOST_IN_STEP = 2_000;

    /** The loss is the examples' cross-entropy, plus the squared weights times half of this. */
    private static final float PENALTY = 0.2f;

    private static final float MOMENTUM = 0.9f;
    private static final float RATE = 6;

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
        float[][] weights = fit(vectors, truth, bias, labels.size());
        return new Themes(
                List.of(),
                IntStream.range(0, labels.size())
                        .mapToObj(k -> {
                            float[] own = new float[bias];
                            IntStream.range(0, bias).forEach(term -> own[term] = weights[term][k]);
                            return new Themes.Group(labels.get(k), own, weights[bias][k]);
                        })
                        .toList(),
                words,
                "");
    }

    /** Returns each term's weight for each label, and after those the biases. It descends the gradient with momentum. */
    private static float[][] fit(List<Sparse> vectors, int[] truth, int bias, int labels) {
        float[][] weights = new float[bias + 1][labels];
        float[][] velocity = new float[bias + 1][labels];
        float[][] gradient = new float[bias + 1][labels];
        int[] order = IntStream.range(0, truth.length).toArray();
        ArrayUtils.shuffle(order, new Random(1));
        int batch = Math.min(truth.length, MOST_IN_STEP);
        for (int step = 0; step < STEPS; step++) {
            for (int place = step * batch; place < (step + 1) * batch; place++) {
                int example = order[place % order.length];
                Sparse vector = vectors.get(example);
                float[] error = weights[bias].clone();
                for (int i = 0; i < vector.places().length; i++) {
                    add(error, vector.values()[i], weights[vector.places()[i]]);
                }
                softmax(error);
                error[truth[example]] -= 1;
                for (int i = 0; i < vector.places().length; i++) {
                    add(gradient[vector.places()[i]], vector.values()[i], error);
                }
                // Every example has the bias, so it needs a smaller step than a word.
                add(gradient[bias], 0.1f, error);
            }
            for (int term = 0; term <= bias; term++) {
                float decay = term == bias ? 0 : PENALTY / truth.length;
                for (int k = 0; k < labels; k++) {
                    velocity[term][k] = MOMENTUM * velocity[term][k]
                            - RATE * (gradient[term][k] / batch + decay * weights[term][k]);
                    weights[term][k] += velocity[term][k];
                    gradient[term][k] = 0;
                }
            }
        }
        return weights;
    }

    private static void add(float[] sum, float times, float[] values) {
        for (int k = 0; k < sum.length; k++) {
            sum[k] += times * values[k];
        }
    }

    private static void softmax(float[] values) {
        float most = NumberUtils.max(values);
        float total = 0;
        for (int k = 0; k < values.length; k++) {
            values[k] = (float) Math.exp(values[k] - most);
            total += values[k];
        }
        for (int k = 0; k < values.length; k++) {
            values[k] /= total;
        }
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
