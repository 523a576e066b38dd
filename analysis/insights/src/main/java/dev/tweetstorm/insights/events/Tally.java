package dev.tweetstorm.insights.events;

import dev.tweetstorm.store.model.OtherCounts;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.PostSums;
import dev.tweetstorm.tweets.Sentiment;
import org.apache.commons.math3.distribution.TDistribution;

/** Sums over some posts. All but {@link #others} are of those that have a label and are not left out. */
public final class Tally {
    /** Scores are stored in ten-thousandths. */
    private static final double UNITS = 10_000;

    public long negative;
    public long neutral;
    public long positive;
    public OtherCounts others = OtherCounts.NONE;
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

    public void add(Tally other) {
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
        return sum / (double) Math.max(1, posts());
    }

    /** Returns half of the mean's 95% interval. It allows for chance, and not for the model's errors. */
    public double margin() {
        return 1.96 * Math.sqrt(variance() / (double) Math.max(1, posts()));
    }

    /** Returns the chance of a mood this far below another's if the two do not differ, by Welch's test. Each needs two posts. */
    public double chanceOfBeingBelow(Tally other) {
        double own = variance() / (double) posts();
        double theirs = other.variance() / (double) other.posts();
        // The smaller sample's degrees of freedom err on the safe side.
        return new TDistribution(null, (double) Math.min(posts(), other.posts()) - 1)
                .cumulativeProbability((mood() - other.mood()) / Math.sqrt(own + theirs));
    }

    public long count(Sentiment label) {
        return label == Sentiment.NEGATIVE
                ? negative
                : label == Sentiment.NEUTRAL ? neutral : label == Sentiment.POSITIVE ? positive : others.unlabelled();
    }

    /** Returns the variance of the scores, which with few posts is shrunk towards the typical 0.4. */
    double variance() {
        return (squares - sum * mood() + 4 * 0.4) / (double) (Math.max(1, posts()) + 3);
    }
}
