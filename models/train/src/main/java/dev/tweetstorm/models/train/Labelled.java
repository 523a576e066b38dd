package dev.tweetstorm.models.train;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The tweets of one file, with one label each. Those labelled unknown are not learned from.
 *
 * @param probabilities tweets × (negative, neutral, positive): the probabilities that a teacher gave. It is empty for hard labels
 */
public record Labelled(List<Tweets> tweets, List<Sentiment> labels, float[] probabilities) {
    public Labelled(List<Tweets> tweets, List<Sentiment> labels) {
        this(tweets, labels, new float[0]);
    }

    public boolean hasLabels() {
        return labels.stream().anyMatch(label -> label != Sentiment.UNKNOWN);
    }

    boolean hasTeacherLabels() {
        return probabilities.length > 0;
    }

    /**
     * Returns the same tweets, with the labels of about {@code share} of them kept, or of all the others. Equal texts fall on the
     * same side, so a repeated tweet is never both learned from and tested on.
     */
    public Labelled part(double share, long seed, boolean others) {
        List<Sentiment> kept = new ArrayList<>(labels.size());
        for (Tweets each : tweets) {
            for (int row = 0; row < each.size(); row++) {
                boolean drawn = isHeldOut(each.column(Field.TEXT).get(row), share, seed);
                kept.add(drawn != others ? labels.get(kept.size()) : Sentiment.UNKNOWN);
            }
        }
        return new Labelled(tweets, kept, probabilities);
    }

    public static boolean isHeldOut(String text, double share, long seed) {
        return new SplittableRandom(31L * Marks.strip(text).hashCode() + seed).nextDouble() < share;
    }
}
