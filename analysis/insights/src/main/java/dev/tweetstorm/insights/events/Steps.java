package dev.tweetstorm.insights.events;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Equal steps of time, in milliseconds. */
public record Steps(long start, long length, int count) {
    static final long DAY = 86_400_000;
    private static final int MOST = 21_000;

    /** A few stray posts, long before or after the rest, must not set the scale. */
    private static final double STRAY_SHARE = 0.002;

    private static final long[] ROUND_SECONDS = {
        1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200, 86_400, 604_800
    };

    /** Returns the shortest round length, in whole grains, that covers the span in at most {@code most} steps. */
    public static long roundLength(long span, long grain, int most) {
        long least = (span - 1) / most + 1;
        return LongStream.of(ROUND_SECONDS)
                .map(seconds -> 1_000 * seconds)
                .filter(length -> length >= least && length % grain == 0)
                .findFirst()
                .orElse(((least - 1) / grain + 1) * grain);
    }

    /**
     * Returns the steps that cover a corpus's posts. They are no finer than its times, which may be whole minutes or
     * days.
     *
     * @param all has at least one post
     * @param until on a stream, the time up to which its posts have come. Otherwise the steps end with the last post
     */
    static Steps covering(Timeline all, OptionalLong until) {
        NavigableMap<Long, Tally> main = Strays.without(all.tallies, Tally::posts);
        long strays = (long) (STRAY_SHARE
                * (double) main.values().stream().mapToLong(Tally::posts).sum());
        long first = Strays.after(main, Tally::posts, strays);
        long last = Strays.after(main.descendingMap(), Tally::posts, strays);
        long slack = (last - first) / 20 + all.grain;
        long start = requireNonNull(all.tallies.ceilingKey(first - slack));
        long end = until.orElse(requireNonNull(all.tallies.floorKey(last + slack)) + all.grain);
        BigInteger grain = BigInteger.ZERO;
        for (long time : all.tallies.subMap(first, true, last, true).keySet()) {
            grain = grain.gcd(BigInteger.valueOf(time - first));
        }
        long length = roundLength(
                Math.max(1, end - start),
                all.tallies.size() < 4 ? all.grain : Math.max(all.grain, grain.longValue()),
                MOST);
        start -= Math.floorMod(start - (length > grain.longValue() ? 0 : first), length);
        return new Steps(
                start, length, (int) Math.max(0, (end - start + (until.isPresent() ? 0 : length - 1)) / length));
    }

    /** Cuts the steps into parts at some times. */
    List<Steps> cutAt(LongStream times) {
        int[] cuts = IntStream.concat(IntStream.of(0, count), times.mapToInt(this::stepOf))
                .sorted()
                .distinct()
                .toArray();
        return IntStream.range(1, cuts.length)
                .mapToObj(i -> new Steps(time(cuts[i - 1]), length, cuts[i] - cuts[i - 1]))
                .toList();
    }

    long time(int step) {
        return start + step * length;
    }

    int stepOf(long time) {
        return (int) Math.max(0, Math.min(count, Math.floorDiv(time - start, length)));
    }

    /** Returns the steps in a day, or zero if that is not a whole number. */
    int perDay() {
        return DAY % length == 0 ? (int) (DAY / length) : 0;
    }

    /** Returns whether the steps are fine and many enough to estimate the daily cycle. */
    boolean showDailyCycle() {
        return perDay() >= 4 && count >= 2.5 * perDay();
    }

    /** Returns 0 for each step that overlaps one of these holes, and 1 for any other. */
    double[] covered(List<Coverage.Hole> holes) {
        double[] covered = new double[count];
        Arrays.fill(covered, 1);
        holes.forEach(hole -> Arrays.fill(covered, stepOf(hole.from()), stepOf(hole.to() + length - 1), 0));
        return covered;
    }

    /** Sums a figure over each step, and gives 0 for those that are not covered. */
    double[] sums(Timeline timeline, double[] covered, ToDoubleFunction<Tally> figure) {
        double[] sums = new double[count];
        timeline.tallies
                .subMap(start, time(count))
                .forEach((time, tally) -> sums[stepOf(time)] += covered[stepOf(time)] * figure.applyAsDouble(tally));
        return sums;
    }
}
