package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.tweets.Span;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The stretches of streams that have been counted. */
final class Coverage {
    private static final int MOST_STREAMS = 20_000;
    private static final int MOST_PASSING_STREAMS = 500;
    private static final int MOST_SPANS = 256;

    /** By stream, from the one that was added to longest ago: the last mark of each stretch, by the mark after which it begins. */
    private final Map<String, NavigableMap<Span.Mark, Span.Mark>> streams = new LinkedHashMap<>();

    void add(Span span) {
        NavigableMap<Span.Mark, Span.Mark> spans = requireNonNullElse(streams.remove(span.stream()), new TreeMap<>());
        streams.put(span.stream(), spans);
        Span.Mark after = span.after();
        Span.Mark last = span.last();
        for (Map.Entry<Span.Mark, Span.Mark> near;
                (near = spans.floorEntry(last)) != null && near.getValue().compareTo(after) >= 0; ) {
            spans.remove(near.getKey());
            after = Collections.min(List.of(after, near.getKey()));
            last = Collections.max(List.of(last, near.getValue()));
        }
        spans.put(after, last);
    }

    boolean has(String stream, Span.Mark mark) {
        return hasAny(stream, mark, 0, mark);
    }

    /** Whether any of it has been counted. */
    boolean touches(Span span) {
        return hasAny(span.stream(), span.after(), 1, span.last());
    }

    private boolean hasAny(String stream, Span.Mark from, int least, Span.Mark last) {
        Map.Entry<Span.Mark, Span.Mark> below =
                streams.getOrDefault(stream, Collections.emptyNavigableMap()).lowerEntry(last);
        return below != null && Integer.signum(below.getValue().compareTo(from)) >= least;
    }

    /** Keeps it small. A stream's oldest gaps are closed, as what was shed there never comes, and the stalest streams are forgotten. */
    void trim() {
        for (NavigableMap<Span.Mark, Span.Mark> spans : streams.values()) {
            while (spans.size() > MOST_SPANS) {
                Span.Mark first = spans.pollFirstEntry().getKey();
                spans.put(first, spans.pollFirstEntry().getValue());
            }
        }
        List<String> passing = streams.keySet().stream()
                .filter(name -> name.startsWith(Span.PASSING))
                .toList();
        passing.subList(0, Math.max(0, passing.size() - MOST_PASSING_STREAMS)).forEach(streams::remove);
        streams.keySet().stream()
                .limit(Math.max(0, streams.size() - MOST_STREAMS))
                .toList()
                .forEach(streams::remove);
    }

    /** A line for each stretch. */
    String text() {
        StringJoiner lines = new StringJoiner("\n");
        streams.forEach(
                (stream, spans) -> spans.forEach((after, last) -> lines.add(new Span(stream, after, last).text())));
        return lines.toString();
    }

    void addAll(String text) {
        text.lines().map(Span::parse).forEach(this::add);
    }
}
