package dev.tweetstorm.insights.events;

import dev.tweetstorm.config.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** Finds each topic's events in its timeline. */
public final class Detector {
    private final String topic;
    private final Steps steps;
    private final Timeline timeline;
    private final Mood mood;
    private final Volume volume;
    private final double[] covered;

    /** This is where the steps of all posts end. */
    private final long end;

    private Detector(String topic, Steps steps, Timeline timeline, Coverage coverage, long end) {
        this.end = end;
        this.topic = topic;
        this.steps = steps;
        this.timeline = timeline;
        covered = steps.covered(coverage.holesOf(topic));
        mood = Mood.of(steps, timeline, covered);
        volume = Volume.of(steps, timeline, covered);
    }

    /** Finds each topic's events in the time in which it was collected, and on a stream up to {@code until}. */
    public static List<Event> eventsIn(Map<String, Timeline> timelines, Coverage coverage, OptionalLong until) {
        Timeline all = timelines.get(Topic.ALL);
        if (all == null || all.tallies.isEmpty()) {
            return List.of();
        }
        Steps steps = Steps.covering(all, until);
        return timelines.entrySet().stream()
                .flatMap(each -> steps.cutAt(coverage.edgesOf(each.getKey())).stream()
                        .flatMap(part -> new Detector(
                                        each.getKey(), part, each.getValue(), coverage, steps.time(steps.count()))
                                .events().stream()))
                // Just after a seam, too little is known of what is usual for all posts. Each topic still has its own
                // events.
                .filter(event -> !event.topic().equals(Topic.ALL)
                        || coverage.seams().stream()
                                .noneMatch(seam -> seam <= event.start() && event.start() < seam + Steps.DAY))
                .sorted(Comparator.comparing(Event::start).thenComparing(Event::topic))
                .toList();
    }

    private List<Event> events() {
        Set<Integer> breaks = new TreeSet<>();
        timeline.changesOfModel().mapToInt(steps::stepOf).forEach(step -> breaks.addAll(List.of(step, step + 1)));
        List<Scan.Move> ofVolume = new ArrayList<>(Scan.of(volume, covered, Set.of()));
        // The last step may have only just begun.
        ofVolume.removeIf(move -> !move.rise() && move.from() == steps.count() - 1);
        List<Event> events = new ArrayList<>();
        for (Scan.Move move : Scan.of(mood, covered, breaks)) {
            // An incident that brings more posts and moves the mood is one event.
            List<Scan.Move> surges = ofVolume.stream()
                    .filter(surge -> surge.rise()
                            && 3 * (Math.min(surge.to(), move.to()) - Math.max(surge.from(), move.from()))
                                    >= surge.to() - surge.from())
                    .toList();
            ofVolume.removeAll(surges);
            events.add(event(
                    move.rise() ? Event.Kind.MOOD_UP : Event.Kind.MOOD_DOWN,
                    move,
                    surges.isEmpty() ? before(volume, move) : surges.get(0).usual(),
                    move.usual()));
        }
        ofVolume.forEach(move -> events.add(event(
                move.rise() ? Event.Kind.VOLUME_UP : Event.Kind.SILENCE, move, move.usual(), before(mood, move))));
        return events;
    }

    /** Returns the level before a move, from as far back as it takes to find any. */
    private double before(Signal signal, Scan.Move move) {

        int length = new Scale(move.to() - move.from(), 0).baseline();
        while (move.from() - length > 0
                && signal.over(move.from() - length, move.from()).exposure() < Signal.LEAST_POSTS) {
            length *= 2;
        }
        return signal.over(Math.max(0, move.from() - length), move.from()).level();
    }

    private Event event(Event.Kind kind, Scan.Move move, double usualVolume, double usualMood) {
        Tally own = new Tally();
        timeline.tallies
                .subMap(steps.time(move.from()), steps.time(move.to()))
                .values()
                .forEach(own::add);
        double usualForTheHour = own.mood() - mood.over(move.from(), move.to()).level();
        return new Event(
                topic,
                kind,
                steps.time(move.from()),
                steps.time(move.to()),
                (end - steps.time(move.to())) / steps.length() <= Math.max(1, (move.to() - move.from()) / 10),
                own.posts(),
                usualVolume * volume.over(move.from(), move.to()).exposure(),
                own.mood(),
                own.posts() == 0 ? 0 : Math.max(-1, Math.min(1, usualForTheHour + usualMood)));
    }

    /** Keeps one event per incident. All posts keep theirs unless one topic explains most of it; a topic's silence is dropped if all posts are silent. */
    public static List<Event> withoutDuplicates(List<Event> events) {
        return events.stream()
                .filter(event -> events.stream().noneMatch(other -> isDuplicate(event, other)))
                .toList();
    }

    private static boolean isDuplicate(Event event, Event other) {
        boolean isOfAll = event.topic().equals(Topic.ALL);
        if (isOfAll == other.topic().equals(Topic.ALL) || 2 * event.overlap(other) < event.end() - event.start()) {
            return false;
        }
        if (event.kind() == Event.Kind.SILENCE || other.kind() == Event.Kind.SILENCE) {
            return !isOfAll && event.kind() == other.kind();
        }
        return isOfAll
                && (event.kind().isOfMood()
                        ? other.kind() == event.kind()
                                && (double) other.posts() * other.size() / ((double) event.posts() * event.size()) > 0.6
                        : (double) other.posts() - other.usualPosts()
                                > 0.75 * ((double) event.posts() - event.usualPosts()));
    }

    /** Merges the events found in the trends' intervals with those found in single seconds, which have a shorter history. */
    public static List<Event> joined(List<Event> coarse, List<Event> fine, long interval) {
        List<Event> events = new ArrayList<>(coarse);
        for (Event event : fine) {
            List<Event> near = coarse.stream()
                    .filter(other -> other.topic().equals(event.topic())
                            && other.overlap(event) > (other.kind() == event.kind() ? 0 : -2 * interval))
                    .toList();
            if (near.stream()
                    .allMatch(other -> other.kind() == event.kind()
                            && other.end() - other.start() <= event.end() - event.start() + 2 * interval)) {
                events.removeAll(near);
                events.add(event);
            }
        }
        events.sort(Comparator.comparing(Event::start).thenComparing(Event::topic));
        return events;
    }
}
