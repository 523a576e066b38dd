package dev.tweetstorm.insights.events;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Coverage.Hole;
import dev.tweetstorm.store.model.TimeSpans;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;

/** Finds the holes in each topic's timeline. */
final class HoleFinder {
    /** A topic that is silent for less than this, while others go on, has an event and not a gap. */
    private static final long LEAST_TOPIC_GAP = Steps.DAY;

    private final Steps steps;
    private final Map<String, Timeline> timelines;
    private final double[] all;

    /** This adds up all topics' posts, so a post with two counts twice. */
    private final double[] tracked;

    private final double[] cycle;

    HoleFinder(Steps steps, Map<String, Timeline> timelines) {
        this.steps = steps;
        this.timelines = timelines;
        all = posts(Topic.ALL, List.of());
        tracked = new double[steps.count()];
        timelines.keySet().stream()
                .filter(topic -> !topic.equals(Topic.ALL))
                .map(topic -> posts(topic, List.of()))
                .forEach(own -> Arrays.setAll(tracked, step -> tracked[step] + own[step]));
        cycle = Volume.dailyCycle(steps, all, steps.covered(List.of()));
        double mean = Arrays.stream(cycle).average().orElse(1);
        Arrays.setAll(cycle, step -> Math.max(0.1, cycle[step] / mean));
    }

    private double[] posts(String topic, List<Hole> without) {
        return steps.sums(
                requireNonNull(timelines.get(topic)), steps.covered(without), tally -> (double) tally.posts());
    }

    /** Returns a topic's share of all posts in the time that it covers. */
    double share(String topic, List<Hole> own) {
        return Arrays.stream(posts(topic, own)).sum()
                / Arrays.stream(posts(Topic.ALL, own)).sum();
    }

    List<Hole> holes(String topic, List<Hole> known) {
        int count = steps.count();
        double[] posts = posts(topic, known);
        double[] weights = steps.covered(known);
        Arrays.setAll(weights, step -> weights[step] * cycle[step]);
        Flow flow = new Flow(steps, posts, weights);
        int start = flow.start(0, count, (from, to) -> isAlone(topic, posts, from, to));
        int stop = count
                - new Flow(steps, reversed(posts), reversed(weights))
                        .start(0, count - start, (from, to) -> isAlone(topic, posts, count - to, count - from));
        List<Hole> holes = new ArrayList<>();
        if (start > 0) {
            holes.add(hole(topic, Coverage.Kind.START, TimeSpans.FIRST_TIME, steps.time(start)));
        }
        BitSet gaps = flow.gaps(start, stop);
        for (int from = gaps.nextSetBit(0); from >= 0; from = gaps.nextSetBit(gaps.nextClearBit(from))) {
            Hole gap = hole(topic, Coverage.Kind.GAP, steps.time(from), steps.time(gaps.nextClearBit(from)));
            if (topic.equals(Topic.ALL)
                    || gap.to() - gap.from() - Coverage.overlap(known, gap.from(), gap.to()) >= LEAST_TOPIC_GAP) {
                holes.add(gap);
            }
        }
        if (stop < count) {
            holes.add(hole(topic, Coverage.Kind.STOP, steps.time(stop), TimeSpans.LAST_TIME));
        }
        return holes;
    }

    /** A topic may have been searched for alone if the corpus is made of its topics, and it is neither the only one nor a part of another. */
    private boolean isAlone(String topic, double[] posts, int from, int to) {
        double inTopics = Arrays.stream(tracked, from, to).sum();
        double total = Arrays.stream(all, from, to).sum();
        return !topic.equals(Topic.ALL)
                && timelines.size() > 2
                && 2 * Arrays.stream(tracked).sum() >= Arrays.stream(all).sum()
                && inTopics - total < Arrays.stream(posts, from, to).sum() / 2;
    }

    private Hole hole(String topic, Coverage.Kind kind, long from, long to) {
        return new Hole(
                topic,
                kind,
                from,
                to,
                requireNonNull(timelines.get(topic)).tallies.subMap(from, to).values().stream()
                        .mapToLong(Tally::posts)
                        .sum());
    }

    private static double[] reversed(double[] values) {
        double[] copy = values.clone();
        ArrayUtils.reverse(copy);
        return copy;
    }
}
