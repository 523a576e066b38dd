package dev.tweetstorm.insights.events;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;

/** The number of posts, relative to what is usual for the time of day. */
final class Volume extends Signal {
    static final double LEAST_RISE = 1.6;

    /** A fall counts only if it leaves this share. */
    private static final double SILENT_SHARE = 0.1;

    /** The relative standard deviation of the volume's ordinary drift, which remains however many posts there are. */
    private static final double DRIFT = 0.06;

    private Volume(Steps steps, double[] posts, double[] usual) {
        super(steps, posts, usual);
    }

    static Volume of(Steps steps, Timeline timeline, double[] covered) {
        double[] posts = steps.sums(timeline, covered, tally -> (double) tally.posts());
        double[] usual = dailyCycle(steps, posts, covered);
        Arrays.setAll(usual, step -> usual[step] * covered[step]);
        return new Volume(steps, posts, usual);
    }

    /** Returns the usual number of posts at each step. */
    static double[] dailyCycle(Steps steps, double[] posts, double[] covered) {
        double aFewMinutes = 5 * 60_000.0 / (double) steps.length();
        DoubleBinaryOperator tolerance = (median, time) -> 0.3 * median + 3 * Math.sqrt(median * time + 1) / time;
        return DailyCycle.of(steps, posts, covered, tolerance, aFewMinutes);
    }

    private static double expected(Sums window, Sums baseline) {
        return (baseline.amount() + 0.5) / baseline.exposure() * window.exposure();
    }

    /** Returns the signed root of Poisson's deviance, 2·(O·ln(O / E) − (O − E)), which is near normal for small counts too. */
    @Override
    double deviation(Sums window, Sums baseline) {
        double seen = window.amount();
        double expected = expected(window, baseline);
        double deviance = 2 * ((seen > 0 ? seen * Math.log(seen / expected) : 0) - (seen - expected));
        return Math.signum(seen - expected)
                * Math.sqrt(Math.max(0, deviance)
                        / (1 + window.exposure() / baseline.exposure() + DRIFT * DRIFT * expected));
    }

    @Override
    double effect(Sums window, Sums baseline) {
        double times = Math.max(window.amount() / expected(window, baseline), SILENT_SHARE / 2);
        return Math.log(times) / (times > 1 ? Math.log(LEAST_RISE) : -Math.log(SILENT_SHARE));
    }

    /** Short changes do not count, as senders and networks stall for some seconds and then catch up. */
    @Override
    boolean isEnough(Sums window, boolean rise, long millis) {
        return rise ? window.amount() >= LEAST_POSTS && millis >= 8_000 : millis >= 30_000;
    }

    @Override
    double between(double level, double usual) {
        return logMean(level, usual);
    }

    /** Returns the logarithmic mean, at which Poisson's likelihoods of the two are equal. */
    static double logMean(double level, double usual) {
        double high = Math.max(level, usual);
        double low = Math.max(Math.min(level, usual), high / 200);
        return high == low ? high : (high - low) / Math.log(high / low);
    }

    /** Until the daily cycle is known, a longer rise may be only the morning's usual one. */
    @Override
    long longestWindow() {
        return steps.showDailyCycle() || steps.length() > Steps.DAY / 4
                ? Long.MAX_VALUE
                : Math.max(steps.length(), Steps.DAY / 24);
    }
}
