package dev.tweetstorm.insights.why;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.store.Posts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.commons.io.function.IOUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Looks for one text, or else one account, that makes most of an event. */
public final class EventSource {
    private static final int MOST_EVENTS = 50;
    private static final int POSTS_READ = 3_000;
    private static final int LEAST_POSTS = 5;
    private static final int WORDS_IN_QUERY = 8;

    private EventSource() {}

    /** Finds a span's events, and says of the first ones if one text or one account makes them. */
    public static Events.Found eventsIn(Figures figures, @Nullable String topic, long from, long to)
            throws IOException {
        return addTo(new Events(figures).in(topic, from, to), event -> of(figures, event));
    }

    /** @param source gives an event its source, perhaps from a cache */
    public static Events.Found addTo(Events.Found found, IOUnaryOperator<Event> source) throws IOException {
        List<Event> events = new ArrayList<>(found.events());
        List<Event> first = events.subList(0, Math.min(MOST_EVENTS, events.size()));
        for (int i = 0; i < first.size(); i++) {
            first.set(i, source.apply(first.get(i)));
        }
        first.sort(Event.BY_IMPORTANCE);
        return new Events.Found(events, found.coverage());
    }

    /** Returns the event with its source, if it has one. */
    public static Event of(Figures figures, Event event) throws IOException {
        if (event.kind() == Event.Kind.SILENCE) {
            return event;
        }
        Posts.Sample during = sample(figures, event, event.start(), event.end());
        // Most events have no source, which spares them the second sample.
        return in(during, new Posts.Sample(List.of(), 1), event) == null
                ? event
                : event.from(in(during, sample(figures, event, 2 * event.start() - event.end(), event.start()), event));
    }

    private static Posts.Sample sample(Figures figures, Event event, long from, long to) throws IOException {
        return figures.store()
                .posts()
                .sample(figures.filter(event.topic(), from, to), null, Why::isLabelled, POSTS_READ);
    }

    /** @param before the posts of as long a time just before. What a text or an account had there is no part of the change */
    static Event.@Nullable Source in(Posts.Sample during, Posts.Sample before, Event event) {
        boolean isSample = during.share() < 1;
        Tokens text = new Tokens();
        double scale = isSample ? (double) event.posts() / during.posts().size() : 1;
        for (boolean byAccount : List.of(false, true)) {
            Function<Posts.Post, String> key = post -> byAccount
                    ? TermCounts.authorOf(post)
                    : Long.toString(text.read(post.text()).fingerprint());
            Map<String, List<Posts.Post>> groups = during.posts().stream().collect(groupingBy(key));
            Map<String, List<Posts.Post>> usual = before.posts().stream().collect(groupingBy(key));
            groups.remove(byAccount ? "" : "0");
            ToDoubleFunction<Map.Entry<String, List<Posts.Post>>> share =
                    group -> shareOfChange(group.getValue(), scale, event)
                            - shareOfChange(usual.getOrDefault(group.getKey(), List.of()), 1 / before.share(), event);
            List<Posts.Post> own = groups.entrySet().stream()
                    .max(Comparator.comparingDouble(share))
                    .filter(group -> share.applyAsDouble(group) > 0.5)
                    .map(Map.Entry::getValue)
                    .orElse(List.of());
            if (own.size() >= LEAST_POSTS) {
                return new Event.Source(
                        byAccount,
                        Math.round(own.size() * scale),
                        isSample,
                        byAccount
                                ? new Query.Attribute(Query.Key.FROM, TermCounts.authorOf(own.get(0))).toString()
                                : queryFor(own.get(0).text()));
            }
        }
        return null;
    }

    private static double shareOfChange(List<Posts.Post> group, double scale, Event event) {
        return event.kind().isOfMood()
                ? scale
                        * group.stream()
                                .mapToDouble(post -> post.score() - event.usualMood())
                                .sum()
                        / ((double) event.posts() * event.size())
                : scale * group.size() / ((double) event.posts() - event.usualPosts());
    }

    /** Copies differ in their links and mentions, so the query has only the first plain words. */
    private static String queryFor(String text) {
        return Words.of(text).stream()
                .filter(word -> !word.equals(Words.BREAK) && !word.equals("rt"))
                .limit(WORDS_IN_QUERY)
                .map(word -> Query.literal(word).toString())
                .collect(joining(" "));
    }
}
