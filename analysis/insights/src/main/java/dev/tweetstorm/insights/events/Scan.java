package dev.tweetstorm.insights.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Goes through a signal in order of time, and compares windows of every scale with the quiet time before them. Where
 * one is an outlier, its baseline is held, and cumulative sums find where the move began and ended (Page 1954). Those
 * steps are then no part of any baseline, so a recovery is no event.
 */
final class Scan {
    /** @param usual the level that was expected */
    record Move(int from, int to, boolean rise, double usual) {}

    private static final int DAYS_COMPARED = 7;
    private static final long LASTING = Steps.DAY / 2;
    private final Signal signal;
    private final Steps steps;
    private final List<Scale> scales;
    private final List<Move> moves = new ArrayList<>();

    /** The running sums of the quiet steps. */
    private final List<Sums> quiet = new ArrayList<>();

    /** The step after the last move, and its index in {@link #quiet}. */
    private int free;

    private int freePlace;

    private Scan(Signal signal) {
        this.signal = signal;
        steps = signal.steps;
        scales = Scale.of(signal);
    }

    /**
     * @param covered is 0 for the steps that are passed over
     * @param breaks the steps across which nothing is compared
     */
    static List<Move> of(Signal signal, double[] covered, Set<Integer> breaks) {
        Scan scan = new Scan(signal);
        scan.forget(0);
        for (int first = 0, last = 0; last < covered.length; first = last) {
            do {
                last++;
            } while (last < covered.length && covered[last] == covered[first] && !breaks.contains(last));
            if (breaks.contains(first)) {
                scan.forget(first);
            }
            if (covered[first] > 0) {
                scan.run(first, last);
            }
        }
        return scan.moves;
    }

    /** The quiet time before a gap stays in the baseline. */
    private void run(int first, int last) {
        freePlace = quiet.size() - 1;
        free = first;
        for (int end = first + 1; end <= last; end++) {
            while (quiet.size() <= place(end)) {
                int step = free + quiet.size() - 1 - freePlace;
                quiet.add(quiet.get(quiet.size() - 1).plus(signal.over(step, step + 1)));
            }
            for (Scale scale : scales) {
                if ((end % scale.hop() == 0 || end == last) && isOutlier(scale, end)) {
                    end = follow(scale, end, last);
                    break;
                }
            }
        }
    }

    private void forget(int before) {
        quiet.clear();
        quiet.add(new Sums(0, 0));
        free = before;
        freePlace = 0;
    }

    private int place(int step) {
        return freePlace + step - free;
    }

    private Sums quietBefore(int step, int count) {
        return quiet.get(place(step)).minus(quiet.get(Math.max(0, place(step) - count)));
    }

    private boolean isOutlier(Scale scale, int end) {
        int from = end - scale.width();
        if (from < free || place(from) < scale.leastBaseline(steps)) {
            return false;
        }
        Sums window = signal.over(from, end);
        Sums baseline = quietBefore(from, scale.baseline());
        double effect = signal.effect(window, baseline);
        if (!(Math.abs(effect) >= 1 && Math.abs(signal.deviation(window, baseline)) >= scale.threshold())) {
            return false;
        }
        // After a dip that was too slight to count, the usual level looks like a move, so a longer baseline must agree.
        Sums longer =
                quietBefore(from, Math.max(8 * scale.baseline(), steps.showDailyCycle() ? 7 * steps.perDay() : 0));
        return signal.isEnough(window, effect > 0, scale.width() * steps.length())
                && signal.effect(window, longer) * Math.signum(effect) >= 0.8
                && !isDaily(scale, from, effect);
    }

    /** Returns whether most other days show half of the effect at that time, as with a morning bulletin too short for the daily cycle. */
    private boolean isDaily(Scale scale, int from, double effect) {
        double[] others = IntStream.rangeClosed(-DAYS_COMPARED, DAYS_COMPARED)
                .map(days -> from + days * steps.perDay())
                .filter(other -> Math.abs(other - from) >= scale.width()
                        && other >= scale.leastBaseline(steps)
                        && other + scale.width() <= steps.count())
                .mapToDouble(other -> signal.effect(
                        signal.over(other, other + scale.width()),
                        signal.over(Math.max(0, other - scale.baseline()), other)))
                .filter(Double::isFinite)
                .toArray();
        long alike = Arrays.stream(others).filter(other -> other / effect > 0.5).count();
        return 2 * alike > others.length;
    }

    /** Records the move of which this window is a part, and returns the step from which to go on. */
    private int follow(Scale scale, int end, int last) {
        int from = end - scale.width();
        int to = end;
        boolean rise = signal.effect(signal.over(from, to), quietBefore(from, scale.baseline())) > 0;
        int earliest = Math.max(Math.max(free, from - 2 * scale.width()), from - place(from) / 2);
        long longest = Math.min(Math.max(120, 3L * place(from)), Math.max(120, 4 * Steps.DAY / steps.length()));
        int latest = (int) Math.min(last, end + Math.max(longest, 4L * scale.width()));
        double usual = 0;
        for (int round = 0; round < 3; round++) {
            usual = quietBefore(from, Math.max(scale.baseline(), 4 * (to - from)))
                    .level();
            double edge = signal.between(signal.over(from, to).level(), usual);
            int[] best = strongest(earliest, end, latest, edge, rise);
            from = best[0];
            to = best[1];
        }
        long lasted = (to - from) * steps.length();
        if (lasted > LASTING && to - from > 1.5 * place(from) && latest - to <= (to - from) / 10 && place(from) > 0) {
            // A level that outlasts the time before it, and does not end, is the usual one.
            forget(from);
            return from;
        }
        note(new Move(from, to, rise, usual));
        if (to == latest && latest < last) {
            // The move has lasted so long that it becomes the new baseline.
            forget(from);
        } else {
            freePlace = place(from);
            quiet.subList(freePlace + 1, quiet.size()).clear();
            free = to;
        }
        return Math.max(to, end);
    }

    /** Returns the stretch that begins before {@code end} and lies furthest beyond the edge. A gap as long as it ends the search. */
    private int[] strongest(int earliest, int end, int latest, double edge, boolean rise) {
        int[] best = {end - 1, end};
        double most = 0;
        double sum = 0;
        for (int step = earliest, from = earliest;
                step < latest && (step < end || step - best[1] <= Math.max(10, best[1] - best[0]));
                step++) {
            if (sum <= 0 && step < end) {
                sum = 0;
                from = step;
            }
            Sums one = signal.over(step, step + 1);
            sum += (rise ? 1 : -1) * (one.amount() - edge * one.exposure());
            if (sum > most) {
                most = sum;
                best = new int[] {from, step + 1};
            }
        }
        return best;
    }

    /** Adds a move, and merges it with the previous one if that had the same direction and has only just ended. */
    private void note(Move move) {
        Move before = moves.isEmpty() ? null : moves.get(moves.size() - 1);
        if (before != null
                && before.rise == move.rise
                && move.from - before.to <= Math.max(2, Math.max(before.to - before.from, move.to - move.from) / 2)) {
            moves.remove(moves.size() - 1);
            note(new Move(before.from, Math.max(before.to, move.to), move.rise, before.usual));
        } else {
            moves.add(move);
        }
    }
}
