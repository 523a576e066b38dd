package dev.tweetstorm.insights.events;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.model.TimeSpans;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The times in which a corpus's posts, or one topic's, do not seem to have been collected. Times are in milliseconds since the epoch.
 *
 * @param seams the times at which a large topic's collection starts or stops, across which all posts cannot be compared
 */
public record Coverage(List<Hole> holes, List<Long> seams) {
    public static final Coverage WHOLE = new Coverage(List.of(), List.of());

    private static final double LARGE_SHARE = 0.1;
    private static final int MOST_NOTES = 12;

    public enum Kind {
        /** Collection starts at the hole's end. */
        START,
        STOP,
        GAP
    }

    /** @param posts the few that it has all the same */
    public record Hole(String topic, Kind kind, long from, long to, long posts) {
        public String describe(ZoneId zone) {
            String has = StringUtils.capitalize(Wording.name(topic)) + " has "
                    + (posts == 0 ? "no labelled posts" : "only " + Wording.count(posts, "labelled post"));
            String between = " from " + Wording.moment(from, zone) + " to " + Wording.moment(to, zone);
            return has
                    + switch (kind) {
                        case START ->
                            from > TimeSpans.FIRST_TIME
                                    ? between + ", as if its collection began only after that."
                                    : " before " + Wording.moment(to, zone) + ", as if its collection began then.";
                        case STOP ->
                            to < TimeSpans.LAST_TIME
                                    ? between + ", as if its collection had stopped."
                                    : " after " + Wording.moment(from, zone) + ", as if its collection stopped then.";
                        case GAP -> between + ", as if its collection had a gap.";
                    };
        }
    }

    /** Finds the holes of all posts, and then each topic's own in the time that is left. */
    public static Coverage of(Map<String, Timeline> timelines) {
        Timeline all = timelines.get(Topic.ALL);
        if (all == null || all.tallies.isEmpty()) {
            return WHOLE;
        }
        HoleFinder finder = new HoleFinder(Steps.covering(all, OptionalLong.empty()), timelines);
        List<Hole> holes = new ArrayList<>(finder.holes(Topic.ALL, List.of()));
        List<Hole> ofAll = List.copyOf(holes);
        List<Long> seams = new ArrayList<>();
        for (String topic : new TreeSet<>(timelines.keySet())) {
            List<Hole> own = topic.equals(Topic.ALL) ? List.of() : finder.holes(topic, ofAll);
            holes.addAll(own);
            if (!own.isEmpty() && finder.share(topic, own) >= LARGE_SHARE) {
                own.forEach(hole -> seams.addAll(List.of(hole.from, hole.to)));
            }
        }
        return new Coverage(holes, seams);
    }

    /** Cuts the holes to the time that was read, as a topic may have posts outside it. */
    public Coverage within(long first, long last) {
        return new Coverage(
                holes.stream()
                        .map(hole -> new Hole(
                                hole.topic, hole.kind, Math.max(first, hole.from), Math.min(last, hole.to), hole.posts))
                        .toList(),
                seams);
    }

    /** Keeps the holes that had ended by a time. On a stream, a later one may be an incident that needs an alert. */
    public Coverage ofThePast(long before) {
        return new Coverage(
                holes.stream().filter(hole -> hole.to < before).toList(),
                seams.stream()
                        .filter(seam -> seam < before && holes.stream().anyMatch(hole -> hole.to == seam))
                        .toList());
    }

    /** Adds times in which all posts fell silent. */
    public Coverage withGaps(List<Event> silences) {
        return new Coverage(
                Stream.concat(
                                holes.stream()
                                        .filter(hole -> !hole.topic.equals(Topic.ALL)
                                                || silences.stream()
                                                        .noneMatch(each ->
                                                                each.start() <= hole.from && hole.to <= each.end())),
                                silences.stream()
                                        .map(each ->
                                                new Hole(Topic.ALL, Kind.GAP, each.start(), each.end(), each.posts())))
                        .toList(),
                seams);
    }

    /** Returns the holes of all posts, and a topic's own. */
    public List<Hole> holesOf(String topic) {
        return holes.stream()
                .filter(hole -> hole.topic.equals(topic) || hole.topic.equals(Topic.ALL))
                .toList();
    }

    /** Returns how many milliseconds of a span these holes take. */
    public static long overlap(List<Hole> holes, long from, long to) {
        return holes.stream()
                .mapToLong(hole -> Math.max(0, Math.min(to, hole.to) - Math.max(from, hole.from)))
                .sum();
    }

    /** Returns whether a topic was collected in the same way all through a span, but for so many milliseconds. */
    public boolean isSteady(String topic, long from, long to, long slack) {
        return overlap(holesOf(topic), from, to) <= slack
                && (!topic.equals(Topic.ALL)
                        || seams.stream().noneMatch(seam -> seam > from + slack && seam < to - slack));
    }

    /** Returns the times across which a topic's posts cannot be compared. */
    LongStream edgesOf(String topic) {
        return LongStream.concat(
                holesOf(topic).stream()
                        .filter(hole -> hole.kind != Kind.GAP)
                        .mapToLong(hole -> hole.kind == Kind.START ? hole.to : hole.from),
                seams.stream().filter(seam -> topic.equals(Topic.ALL)).mapToLong(Long::longValue));
    }

    /** Returns how far back from a time a topic's posts are a fair baseline. */
    public long steadySince(String topic, long time) {
        return edgesOf(topic).filter(edge -> edge <= time).max().orElse(TimeSpans.FIRST_TIME);
    }

    /** Returns the parts of a span in which all of these topics were collected, each as its start and its end. */
    public List<long[]> shared(Collection<String> topics, long from, long to) {
        List<long[]> parts = new ArrayList<>();
        long start = from;
        for (Hole hole : holes.stream()
                .filter(each -> !each.topic.equals(Topic.ALL) && topics.contains(each.topic))
                .sorted(Comparator.comparing(Hole::from))
                .toList()) {
            if (start < Math.min(hole.from, to)) {
                parts.add(new long[] {start, Math.min(hole.from, to)});
            }
            start = Math.max(start, hole.to);
        }
        if (start < to) {
            parts.add(new long[] {start, to});
        }
        return parts;
    }

    /** Returns the holes that reach into a span, for one topic or for each. */
    public List<Hole> in(@Nullable String topic, long from, long to) {
        return (topic == null ? holes : holesOf(topic))
                .stream().filter(hole -> hole.from < to && hole.to > from).toList();
    }

    /** Describes the longest of those holes, in order of time. */
    public List<String> notes(@Nullable String topic, long from, long to, ZoneId zone) {
        List<Hole> all = in(topic, from, to);
        return Stream.concat(
                        all.stream()
                                .sorted(Comparator.comparing(hole -> hole.from - hole.to))
                                .limit(MOST_NOTES)
                                .sorted(Comparator.comparing(hole -> hole.kind == Kind.START ? hole.to : hole.from))
                                .map(hole -> hole.describe(zone)),
                        Stream.of(all.size() - MOST_NOTES)
                                .filter(more -> more > 0)
                                .map(more -> "That leaves out " + Wording.count(more, "shorter gap") + "."))
                .toList();
    }
}
