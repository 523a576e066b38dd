package dev.tweetstorm.models;

import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Sentiment;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Scores posts that are longer than a network reads at once. A post's probabilities are a mean of those of its pieces. A piece weighs more the
 * stronger its opinion is, so that plain text around an opinion does not hide it.
 */
public final class Pieces {
    /** This is added to the square of a piece's score, so that one with no opinion still counts. */
    private static final double LEAST_STRENGTH = 0.02;

    /** Cuts the tokens of a post. */
    public interface Cutter {
        /** Returns where the piece ends that starts at {@code from}. The post ends at {@code end}, which is later. */
        int endOfPiece(int[] ids, int from, int end);

        default double relevance(int[] ids, int from, int to) {
            return 1;
        }
    }

    private Pieces() {}

    /** Returns posts × classes, as {@code network} does for pieces. */
    public static float[] probabilities(
            TokenIds posts, Cutter cutter, List<Sentiment> labels, Function<TokenIds, float[]> network) {
        IntStream.Builder offsets = IntStream.builder().add(0);
        int[] firsts = new int[posts.size() + 1];
        for (int row = 0; row < posts.size(); row++) {
            int at = posts.offsets()[row];
            int end = posts.offsets()[row + 1];
            firsts[row + 1] = firsts[row];
            do {
                at = at == end ? at : cutter.endOfPiece(posts.ids(), at, end);
                offsets.add(at);
                firsts[row + 1]++;
            } while (at < end);
        }
        if (firsts[posts.size()] == posts.size()) {
            return network.apply(posts);
        }
        TokenIds pieces = new TokenIds(posts.ids(), offsets.build().toArray());
        float[] each = network.apply(pieces);
        float[] all = new float[posts.size() * labels.size()];
        for (int row = 0; row < posts.size(); row++) {
            if (firsts[row + 1] - firsts[row] == 1) {
                System.arraycopy(each, firsts[row] * labels.size(), all, row * labels.size(), labels.size());
            } else {
                System.arraycopy(
                        mean(pieces, each, firsts[row], firsts[row + 1], cutter, labels),
                        0,
                        all,
                        row * labels.size(),
                        labels.size());
            }
        }
        return all;
    }

    private static float[] mean(
            TokenIds pieces, float[] each, int first, int end, Cutter cutter, List<Sentiment> labels) {
        int classes = labels.size();
        float[] mean = new float[classes];
        double total = 0;
        for (int piece = first; piece < end; piece++) {
            double score = each[piece * classes + labels.indexOf(Sentiment.POSITIVE)]
                    - each[piece * classes + labels.indexOf(Sentiment.NEGATIVE)];
            double weight = (LEAST_STRENGTH + score * score)
                    * Math.sqrt(pieces.length(piece))
                    * cutter.relevance(pieces.ids(), pieces.offsets()[piece], pieces.offsets()[piece + 1]);
            total += weight;
            for (int k = 0; k < classes; k++) {
                mean[k] += (float) (weight / total * (each[piece * classes + k] - mean[k]));
            }
        }
        return mean;
    }
}
