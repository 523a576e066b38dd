package dev.tweetstorm.insights.events;

import java.util.Arrays;

/** The mean score, less what is usual for the time of day. */
final class Mood extends Signal {
    private static final double LEAST_MOVE = 0.1;

    /** The standard deviation of the mood's ordinary drift, which remains however many posts there are. */
    private static final double DRIFT = 0.015;

    private static final int LEAST_BASELINE = 20;
    private final double variance;

    private Mood(Steps steps, double[] residuals, double[] posts, double variance) {
        super(steps, residuals, posts);
        this.variance = variance;
    }

    static Mood of(Steps steps, Timeline timeline, double[] covered) {
        double[] posts = steps.sums(timeline, covered, tally -> (double) tally.posts());
        double[] scores = steps.sums(timeline, covered, tally -> tally.sum);
        Tally all = new Tally();
        timeline.tallies.values().forEach(all::add);
        double variance = all.variance();
        double[] usual = DailyCycle.of(
                steps, scores, posts, (median, count) -> LEAST_MOVE + 2.5 * Math.sqrt(variance / count), 40);
        Arrays.setAll(scores, step -> scores[step] - posts[step] * usual[step]);
        return new Mood(steps, scores, posts, variance);
    }

    @Override
    double deviation(Sums window, Sums baseline) {
        return window.exposure() < 3 || baseline.exposure() < LEAST_BASELINE
                ? Double.NaN
                : (window.level() - baseline.level())
                        / Math.sqrt(variance / window.exposure() + variance / baseline.exposure() + DRIFT * DRIFT);
    }

    @Override
    double effect(Sums window, Sums baseline) {
        return window.exposure() == 0 ? 0 : (window.level() - baseline.level()) / LEAST_MOVE;
    }

    @Override
    boolean isEnough(Sums window, boolean rise, long millis) {
        return window.exposure() >= LEAST_POSTS && millis >= 2_000;
    }

    @Override
    double between(double level, double usual) {
        return (level + usual) / 2;
    }

    @Override
    long longestWindow() {
        return Long.MAX_VALUE;
    }
}
