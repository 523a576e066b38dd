package dev.tweetstorm.insights.events;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One topic's posts in each step, against the time that has passed, which is weighted by how busy that time of day usually is. It finds where the
 * posts set in and where they have gaps. A search tool's limits and a collector's faults make sharper edges than people do, and those last.
 */
final class Flow {
    /** Nothing is concluded from a time in which fewer posts than this are expected. */
    private static final int LEAST_EXPECTED = 30;

    /** The rate beside an edge or a gap is that of this many posts. */
    private static final int NEARBY = 50;

    /** A gap may hold about this many posts, which other topics' searches have brought in. */
    private static final List<Integer> STRAY_POSTS = List.of(0, 3, 12, 50);

    /** So many posts before a burst show a usual rate, unless other topics' searches have brought them in. */
    private static final int MOST_OWN_STRAYS = 100;

    private static final long SHORTEST_GAP = 30_000;
    private static final int DEPTH = 4;

    /** Says whether the posts between two steps look like those of a search for this topic alone. */
    interface Collected {
        boolean alone(int from, int to);
    }

    private final Steps steps;
    private final Sums[] running;

    Flow(Steps steps, double[] posts, double[] weights) {
        this.steps = steps;
        running = new Sums[posts.length + 1];
        running[0] = new Sums(0, 0);
        for (int step = 0; step < posts.length; step++) {
            running[step + 1] = running[step].plus(new Sums(posts[step], weights[step]));
        }
    }

    Sums over(int from, int to) {
        return running[to].minus(running[from]);
    }

    /** Returns the step at which collection starts, which is {@code from} if nothing shows that it starts later. */
    int start(int from, int to, Collected collected) {
        return start(from, to, collected, DEPTH);
    }

    private int start(int from, int to, Collected collected, int depth) {
        int edge = depth == 0 ? from : likeliestRise(from, to);
        if (edge == from) {
            return from;
        }
        return isStart(from, edge, to, collected)
                ? start(edge, to, collected, depth - 1)
                : start(from, edge, collected, depth - 1);
    }

    /** Returns the step that best divides the time into a lower rate and a higher one, by Poisson's likelihood. */
    private int likeliestRise(int from, int to) {
        int best = from;
        double most = Double.NEGATIVE_INFINITY;
        for (int step = from + 1; step < to; step++) {
            Sums before = over(from, step);
            Sums after = over(step, to);
            double likelihood = logLikelihood(before) + logLikelihood(after);
            if (before.exposure() > 0 && before.level() < after.level() && likelihood >= most) {
                most = likelihood;
                best = step;
            }
        }
        return best;
    }

    private static double logLikelihood(Sums part) {
        return part.amount() > 0 ? part.amount() * Math.log(part.level()) : 0;
    }

    private boolean isStart(int from, int edge, int to, Collected collected) {
        Sums before = over(from, edge);
        double low = (before.amount() + 1) / before.exposure();
        int end = furthestAbove(edge, to, Volume.logMean(over(edge, to).level(), low));
        Sums high = over(edge, end);
        Sums tail = over(end, to);
        double times = high.level() / low;
        // Until the daily cycle is known, a night can look like a thin start.
        if (times < (steps.showDailyCycle() ? 5 : 20)
                || Math.min(high.amount(), high.level() * before.exposure()) < LEAST_EXPECTED
                || after(edge, end).level()
                        < 3 * Math.min(low, before(edge, from).level())
                || high.level() < 3 * before(edge, from).level()) {
            return false;
        }
        boolean returns = tail.level() > low / 3 && tail.level() < 3 * low;
        boolean isMostOfTheTime = high.exposure() >= before.exposure() + (returns ? tail.exposure() : 0);
        boolean stays = times >= 20 && tail.exposure() < high.exposure() / 10 && millis(high) >= 0.8 * Steps.DAY;
        boolean hasNoUsual = before.amount() < Signal.LEAST_POSTS
                || (times >= 100
                        && millis(before) < 7 * Steps.DAY
                        && (before.amount() < MOST_OWN_STRAYS || !collected.alone(from, edge)));
        return isMostOfTheTime || stays || (hasNoUsual && collected.alone(edge, end));
    }

    private double millis(Sums part) {
        return part.exposure() * (double) steps.length();
    }

    /** Returns the end of the stretch from a step on that lies furthest above a rate. */
    private int furthestAbove(int from, int to, double rate) {
        return IntStream.rangeClosed(from + 1, to)
                .boxed()
                .max(Comparator.comparingDouble(
                        end -> over(from, end).amount() - rate * over(from, end).exposure()))
                .orElse(to);
    }

    private Sums before(int step, int first) {
        return over(Math.max(first, firstWith(running[step].amount() - NEARBY + 0.5) - 1), step);
    }

    private Sums after(int step, int last) {
        return over(step, Math.min(last, firstWith(running[step].amount() + NEARBY)));
    }

    /** Returns the first step before which there are at least so many posts, or one past the end. */
    private int firstWith(double posts) {
        return -Arrays.binarySearch(
                        running, new Sums(posts, 0), (one, sought) -> one.amount() < sought.amount() ? -1 : 1)
                - 1;
    }

    /** Returns the steps in which the posts all but stop, though they are many on both sides. */
    BitSet gaps(int from, int to) {
        BitSet gaps = new BitSet();
        for (int strays : STRAY_POSTS) {
            for (int first = from + 1; first < to; first++) {
                int last = Math.min(to, firstWith(running[first].amount() + strays + 1) - 1);
                if (over(first - 1, first).amount() == 0
                        || last >= to
                        || last - first < 3
                        || (last - first) * steps.length() < SHORTEST_GAP) {
                    continue;
                }
                Sums gap = over(first, last);
                double rate = Math.min(
                        over(from, to).minus(gap).level(),
                        Math.min(before(first, from).level(), after(last, to).level()));
                if (rate * gap.exposure() >= LEAST_EXPECTED + 20 * gap.amount()) {
                    mark(first, last, rate / 6, gaps);
                }
            }
        }
        return gaps;
    }

    /** Marks the part of a stretch that lies furthest below a rate. */
    private void mark(int from, int to, double rate, BitSet gaps) {
        int[] best = {from, from};
        double most = 0;
        for (int start = from, end = from + 1; end <= to; end++) {
            double lack = rate * over(start, end).exposure() - over(start, end).amount();
            if (lack <= 0) {
                start = end;
            } else if (lack > most) {
                most = lack;
                best = new int[] {start, end};
            }
        }
        gaps.set(best[0], best[1]);
    }
}
