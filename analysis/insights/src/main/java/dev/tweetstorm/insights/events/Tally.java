package dev.tweetstorm.insights.events;

import dev.tweetstorm.store.model.OtherCounts;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.PostSums;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Sentiment;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.distribution.TDistribution;
import org.jspecify.annotations.Nullable;

/** Sums over some posts. All but {@link #others} are of those that have a label and are not left out. */
public final class Tally {
    /** Scores are stored in ten-thousandths. */
    private static final double UNITS = 10_000;

    public long negative;
    public long neutral;
    public long positive;
    public OtherCounts others = OtherCounts.NONE;
    /** Of its labelled posts, this many are from a time that no random sample covers. */
    public long unsampled;

    /** At most this many more were stored after the sample, though their time is covered. */
    public long backfilled;

    /** This says that the posts were chosen by the model's verdict, so its usual error does not hold for them. */
    public boolean isChosenByVerdict;

    private List<Sampled> sample = List.of();

    /** This replaces the model's mood if it is set. */
    private @Nullable Corrected corrected;

    /**
     * One of the posts, which a person has labelled because it was drawn at random.
     *
     * @param weight how many posts it stands for
     * @param mayBeLearned whether its model may have been trained on that label
     */
    public record Sampled(CheckedLabel label, Sentiment byModel, double score, double weight, boolean mayBeLearned) {}

    /** A mood by people's labels, with its variance by chance and the number of labels behind it. */
    public record Corrected(double mood, double variance, double labels) {}

    double sum;
    double squares;

    public static Tally of(long negative, long neutral, long positive, long storedSum, long storedSquares) {
        Tally tally = new Tally();
        tally.negative = negative;
        tally.neutral = neutral;
        tally.positive = positive;
        tally.sum = (double) storedSum / UNITS;
        tally.squares = (double) storedSquares / UNITS / UNITS;
        return tally;
    }

    public static Tally of(Sentiment label, long storedScore) {
        return of(
                label == Sentiment.NEGATIVE ? 1 : 0,
                label == Sentiment.NEUTRAL ? 1 : 0,
                label == Sentiment.POSITIVE ? 1 : 0,
                storedScore,
                storedScore * storedScore);
    }

    public static Tally of(PostSums sums) {
        Tally tally = of(sums.negative(), sums.neutral(), sums.positive(), sums.sum(), sums.squares());
        tally.others = sums.others();
        return tally;
    }

    public static Tally of(PostScore post) {
        Tally one = post.hasMood() ? of(post.sentiment(), post.score()) : new Tally();
        one.others = OtherCounts.of(post);
        return one;
    }

    /** Returns a tally that adds a label to another which counts the post. */
    public static Tally of(Sampled post, long backfilled) {
        Tally tally = new Tally();
        tally.sample = List.of(post);
        tally.backfilled = backfilled;
        return tally;
    }

    public List<Sampled> sample() {
        return sample;
    }

    /** Returns a copy whose mood, margin and tests are these. */
    public Tally with(Corrected mood) {
        Tally copy = new Tally();
        copy.add(this);
        copy.corrected = mood;
        return copy;
    }

    public double meanSquare() {
        return squares / (double) Math.max(1, posts());
    }

    public void add(Tally other) {
        if (!other.sample.isEmpty()) {
            sample = sample.isEmpty() ? new ArrayList<>() : sample;
            sample.addAll(other.sample);
        }
        unsampled += other.unsampled;
        isChosenByVerdict |= other.isChosenByVerdict;
        backfilled = Math.max(backfilled, other.backfilled);
        others = others.plus(other.others);
        negative += other.negative;
        neutral += other.neutral;
        positive += other.positive;
        sum += other.sum;
        squares += other.squares;
    }

    /** Returns the posts that count, with or without a label. */
    public long withUnlabelled() {
        return posts() + others.unlabelled();
    }

    public long posts() {
        return negative + neutral + positive;
    }

    /** Returns the mean score. */
    public double mood() {
        return corrected != null ? corrected.mood : sum / (double) Math.max(1, posts());
    }

    /** Returns half of the mean's 95% interval. It allows for chance, and not for the model's errors. */
    public double margin() {
        return 1.96 * Math.sqrt(varianceOfMood());
    }

    private double varianceOfMood() {
        return corrected != null ? corrected.variance : variance() / (double) Math.max(1, posts());
    }

    private double observations() {
        return corrected != null ? corrected.labels : (double) posts();
    }

    /** Returns the chance of a mood this far below another's if the two do not differ, by Welch's test. Each needs two posts. */
    public double chanceOfBeingBelow(Tally other) {

        // The smaller sample's degrees of freedom err on the safe side.
        return new TDistribution(null, Math.min(observations(), other.observations()) - 1)
                .cumulativeProbability((mood() - other.mood()) / Math.sqrt(varianceOfMood() + other.varianceOfMood()));
    }

    /** Returns half of the 95% interval of this mood less another's. */
    public double marginAgainst(Tally other) {
        return new TDistribution(null, Math.max(1, Math.min(observations(), other.observations()) - 1))
                        .inverseCumulativeProbability(0.975)
                * Math.sqrt(varianceOfMood() + other.varianceOfMood());
    }

    public long count(Sentiment label) {
        return label == Sentiment.NEGATIVE
                ? negative
                : label == Sentiment.NEUTRAL ? neutral : label == Sentiment.POSITIVE ? positive : others.unlabelled();
    }

    /** Returns the variance of the scores, which with few posts is shrunk towards the typical 0.4. */
    double variance() {
        return (squares - sum * sum / (double) Math.max(1, posts()) + 4 * 0.4) / (double) (Math.max(1, posts()) + 3);
    }
}
