package dev.tweetstorm.insights.checked;

/** A figure with its 95% interval. */
public record Interval(double value, double low, double high) {
    private static final double Z = 1.96;

    /** Returns Wilson's interval for a share p of n trials: (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n). */
    public static Interval ofShare(double share, double trials) {
        double spread = Z * Z / trials;
        double middle = share + spread / 2;
        double half = Math.sqrt(share * (1 - share) * spread + spread * spread / 4);
        return new Interval(share, (middle - half) / (1 + spread), (middle + half) / (1 + spread));
    }

    /** Adds an independent error, which reaches this far down and up. */
    Interval widened(double down, double up) {
        return new Interval(value, value - Math.hypot(value - low, down), value + Math.hypot(high - value, up));
    }

    Interval within(double least, double most) {
        return new Interval(
                Math.max(least, Math.min(most, value)),
                Math.max(least, Math.min(most, low)),
                Math.max(least, Math.min(most, high)));
    }
}
