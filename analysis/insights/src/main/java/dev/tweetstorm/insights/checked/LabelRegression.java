package dev.tweetstorm.insights.checked;

import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Sentiment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.util.MathArrays;

/**
 * Estimates the shares that people would find among some posts, from their labels of a random sample and the model's scores of all. This is
 * prediction-powered inference (Angelopoulos et al. 2023) in the form of the regression estimator of surveys (Särndal, Swensson and Wretman 1992):
 *
 * <pre>share = mean label in the sample + B · (mean features of all posts − mean features in the sample)</pre>
 *
 * The features are the score, its square and the model's label. B is a ridge regression towards what a calibrated model would have, so a small
 * sample does not overfit. The variance is that of the leave-one-out residuals.
 */
final class LabelRegression {
    private static final int LABELS = CheckedLabel.values().length;
    private static final int FEATURES = 4;
    private static final double RIDGE = 4;

    /** This has a row for each feature, and a column for each label. */
    private static final RealMatrix USUAL = MatrixUtils.createRealMatrix(
            new double[][] {{-0.45, 0, 0.45, 0}, {0.25, -0.5, 0.25, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}});

    /** This is how many equally weighted labels the sample is worth (Kish 1965). */
    final double labels;

    private final double[] shares = new double[LABELS];

    /** This is the covariance of the shares. */
    private final double[][] covariance = new double[LABELS][LABELS];

    /** @param usesModel false to go by the sample alone */
    LabelRegression(Tally all, List<Tally.Sampled> sample, boolean usesModel) {
        int n = sample.size();
        double total = sample.stream().mapToDouble(Tally.Sampled::weight).sum();
        double[] weights =
                sample.stream().mapToDouble(post -> post.weight() * n / total).toArray();
        labels = (double) n
                * n
                / Arrays.stream(weights).map(weight -> weight * weight).sum();
        double[][] x = sample.stream()
                .map(post -> usesModel ? features(post) : new double[FEATURES])
                .toArray(double[][]::new);
        double[][] y = new double[n][LABELS];
        IntStream.range(0, n).forEach(i -> y[i][sample.get(i).label().ordinal()] = 1);
        double[] meanX = centre(x, weights);
        double[] meanY = centre(y, weights);

        RealMatrix inverse = MatrixUtils.inverse(products(x, x, weights)
                .add(MatrixUtils.createRealIdentityMatrix(FEATURES).scalarMultiply(RIDGE)));
        RealMatrix slopes = inverse.multiply(products(x, y, weights).add(USUAL.scalarMultiply(RIDGE)));
        double posts = (double) all.posts();
        double[] meanOfAll = {all.mood(), all.meanSquare(), (double) all.negative / posts, (double) all.positive / posts
        };
        double[] shift = slopes.preMultiply(usesModel ? MathArrays.ebeSubtract(meanOfAll, meanX) : meanX);
        Arrays.setAll(shares, k -> meanY[k] + shift[k]);

        for (int i = 0; i < n; i++) {
            double leverage =
                    Math.min(0.9, weights[i] * (1.0 / n + MathArrays.linearCombination(x[i], inverse.operate(x[i]))));
            double[] residual = MathArrays.scale(
                    weights[i] / n / (1 - leverage), MathArrays.ebeSubtract(y[i], slopes.preMultiply(x[i])));
            for (int k = 0; k < LABELS * LABELS; k++) {
                covariance[k / LABELS][k % LABELS] += residual[k / LABELS] * residual[k % LABELS] * (n - 1) / n;
            }
        }
    }

    private static double[] features(Tally.Sampled post) {
        return new double[] {
            post.score(),
            post.score() * post.score(),
            post.byModel() == Sentiment.NEGATIVE ? 1 : 0,
            post.byModel() == Sentiment.POSITIVE ? 1 : 0
        };
    }

    /** Subtracts the weighted mean from each row, and returns that. */
    private static double[] centre(double[][] rows, double[] weights) {
        double[] mean = IntStream.range(0, rows[0].length)
                .mapToDouble(k -> IntStream.range(0, rows.length)
                                .mapToDouble(i -> weights[i] * rows[i][k])
                                .sum()
                        / rows.length)
                .toArray();
        Arrays.setAll(rows, i -> MathArrays.ebeSubtract(rows[i], mean));
        return mean;
    }

    private static RealMatrix products(double[][] left, double[][] right, double[] weights) {
        double[][] sums = new double[left[0].length][right[0].length];
        for (int i = 0; i < left.length; i++) {
            for (int j = 0; j < sums.length; j++) {
                for (int k = 0; k < sums[j].length; k++) {
                    sums[j][k] += weights[i] * left[i][j] * right[i][k];
                }
            }
        }
        return MatrixUtils.createRealMatrix(sums);
    }

    /** Returns the share of all posts that are about their topic. */
    double relevant() {
        return IntStream.range(0, 3).mapToDouble(k -> Math.max(0, shares[k])).sum();
    }

    /** Returns the mean, over the relevant posts, of a value that negative, neutral and positive posts have. */
    double mean(double... values) {
        return IntStream.range(0, 3)
                        .mapToDouble(k -> values[k] * Math.max(0, shares[k]))
                        .sum()
                / relevant();
    }

    /** Returns the variance of that mean, which as a ratio is linearised. */
    double variance(double... values) {
        double mean = mean(values);
        double sum = 0;
        for (int k = 0; k < 9; k++) {
            sum += (values[k / 3] - mean) * (values[k % 3] - mean) * covariance[k / 3][k % 3];
        }
        return sum / relevant() / relevant();
    }
}
