package dev.tweetstorm.insights.themes;

import dev.tweetstorm.insights.themes.TextVectors.Sparse;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.math3.util.MathArrays;

/** Finds directions that some vectors gather around. Each result has length one. */
final class Clusters {
    private static final int STARTS = 5;
    private static final int ROUNDS = 40;

    private Clusters() {}

    private record Fit(float[][] directions, double explained) {}

    /** Uses spherical k-means, which suits an encoder's vectors. */
    static float[][] byMeans(List<Sparse> vectors, int size, int count, long seed) {
        return bestOf(seed, random -> means(vectors, size, count, random));
    }

    /** Uses non-negative matrix factorization, which suits counts of words, as a post can then have parts of several themes. */
    static float[][] byFactors(List<Sparse> vectors, int size, int count, long seed) {
        return bestOf(seed, random -> factors(vectors, means(vectors, size, count, random).directions));
    }

    private static float[][] bestOf(long seed, Function<SplittableRandom, Fit> fit) {
        return IntStream.range(0, STARTS)
                .parallel()
                .mapToObj(start -> fit.apply(new SplittableRandom(seed * STARTS + start)))
                .max(Comparator.comparingDouble(Fit::explained))
                .orElseThrow()
                .directions;
    }

    static int nearest(Sparse vector, float[][] directions) {
        double[] scores = Stream.of(directions).mapToDouble(vector::dot).toArray();
        return ArrayUtils.indexOf(scores, NumberUtils.max(scores));
    }

    private static Fit means(List<Sparse> vectors, int size, int count, SplittableRandom random) {
        float[][] means = new float[count][size];
        vectors.forEach(vector -> vector.addTo(means[random.nextInt(count)], 1));
        for (int round = 0; round < ROUNDS; round++) {
            Stream.of(means).forEach(TextVectors::normalize);
            float[][] sums = new float[count][size];
            vectors.forEach(vector -> vector.addTo(sums[nearest(vector, means)], 1));
            System.arraycopy(sums, 0, means, 0, count);
        }
        Stream.of(means).forEach(TextVectors::normalize);
        return new Fit(
                means,
                vectors.stream()
                        .mapToDouble(vector -> vector.dot(means[nearest(vector, means)]))
                        .sum());
    }

    /** Minimizes |X − W H|² by hierarchical alternating least squares (Cichocki and Phan 2009), starting from this H. */
    private static Fit factors(List<Sparse> vectors, float[][] h) {
        int count = h.length;
        float[][] w = new float[count][vectors.size()];
        for (int round = 0; round < 2 * ROUNDS; round++) {
            float[][] xh = new float[count][vectors.size()];
            float[][] wx = new float[count][h[0].length];
            for (int k = 0; k < count * vectors.size(); k++) {
                xh[k % count][k / count] = (float) vectors.get(k / count).dot(h[k % count]);
            }
            improve(w, xh, gram(h));
            for (int k = 0; k < count * vectors.size(); k++) {
                vectors.get(k / count).addTo(wx[k % count], w[k % count][k / count]);
            }
            improve(h, wx, gram(w));
        }
        double[][] ofW = gram(w);
        double[][] ofH = gram(h);
        Stream.of(h).forEach(TextVectors::normalize);
        return new Fit(
                h,
                IntStream.range(0, count)
                        .mapToDouble(k -> MathArrays.linearCombination(ofW[k], ofH[k]))
                        .sum());
    }

    /** Sets each row of a factor to its best non-negative value, given the other factor's products with X and with itself. */
    private static void improve(float[][] factor, float[][] withX, double[][] gram) {
        for (int k = 0; k < factor.length; k++) {
            for (int other = 0; other < factor.length; other++) {
                float times = other == k ? 0 : (float) gram[k][other];
                for (int i = 0; i < factor[k].length; i++) {
                    withX[k][i] -= times * factor[other][i];
                }
            }
            for (int i = 0; i < factor[k].length; i++) {
                factor[k][i] = Math.max(0, withX[k][i] / (float) Math.max(1e-9, gram[k][k]));
            }
        }
    }

    private static double[][] gram(float[][] rows) {
        double[][] products = new double[rows.length][rows.length];
        for (int j = 0; j < rows.length; j++) {
            for (int k = 0; k <= j; k++) {
                double sum = 0;
                for (int i = 0; i < rows[j].length; i++) {
                    sum += rows[j][i] * rows[k][i];
                }
                products[j][k] = sum;
                products[k][j] = sum;
            }
        }
        return products;
    }
}
