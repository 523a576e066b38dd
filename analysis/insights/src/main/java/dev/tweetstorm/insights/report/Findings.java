package dev.tweetstorm.insights.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.CalendarUnit;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.PostDates;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.insights.summary.ThemeTable;
import dev.tweetstorm.insights.why.EventSource;
import dev.tweetstorm.insights.why.Reasons;
import dev.tweetstorm.insights.why.Why;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.Reach;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a report.
 *
 * @param question says which posts it is of
 * @param topic the one that it is about, or null if it compares all
 * @param worstDay what sets apart the day that the headline names, if it names one
 * @param days each topic's posts by day, without the days of strays
 * @param events the most important ones, that first
 * @param complaints by topic, what sets its negative posts apart, as {@code praise} has for its positive ones
 * @param themes a table for each annotation of the corpus
 * @param topPosts the topic's posts of most reach
 */
public record Findings(
        Summary.Question question,
        @Nullable String topic,
        String headline,
        Optional<Reasons> worstDay,
        Summary summary,
        Map<String, NavigableMap<LocalDate, Tally>> days,
        List<Explained> events,
        int allEvents,
        Map<String, Reasons> complaints,
        Map<String, Reasons> praise,
        TopPosts topPosts,
        List<Posts.Author> authors,
        List<ThemeTable> themes) {
    private static final int MOST_EVENTS = 12;
    private static final int MOST_EXPLAINED_TOPICS = 12;
    private static final int TERMS = 8;
    private static final int LISTED = 10;

    public record Explained(Event event, Reasons reasons) {}

    /** @param order by the first of followers, likes and reposts that the posts have */
    public record TopPosts(Posts.Order order, List<Posts.Post> posts) {}

    /** @throws UserException if there is no post to report on */
    public static Findings gather(Figures figures, @Nullable String topic, ZoneId zone, long from, long to)
            throws IOException {
        Events.Found found = EventSource.eventsIn(figures, topic, from, to);
        Summary.Question question = new Summary.Question(
                figures, zone, from, to, PostDates.of(figures), found.coverage(), RandomSample.of(figures));
        Summary summary = question.byTopic();
        String own = requireNonNullElse(topic, Topic.ALL);
        Tally total = summary.rows().stream()
                .filter(row -> row.topic().equals(own))
                .findAny()
                .orElseThrow()
                .total();
        if (total.posts() == 0) {
            throw new UserException("corpus " + figures.corpus().id() + " has no labelled posts"
                    + (topic == null ? "" : " on " + topic) + " in that time"
                    + (figures.query() == null ? "" : " that match")
                    + (total.others.leftOut() == 0 ? "" : ", but for those that it excludes")
                    + "; tweetstorm corpora gives its span");
        }
        Map<String, NavigableMap<LocalDate, Tally>> days = days(question);
        Headline headline = new HeadlineWriter(
                        figures.corpus().topics(),
                        summary.rows(),
                        found.coverage(),
                        spans -> tallies(question, spans),
                        zone,
                        from,
                        to)
                .write(topic, name -> days.getOrDefault(name, new TreeMap<>()));
        Optional<Reasons> worstDay = Optional.empty();
        if (headline.worstDay().isPresent()) {
            LocalDate day = headline.worstDay().get();
            worstDay = Optional.of(new Why(
                            figures,
                            headline.subject(),
                            Sentiment.NEGATIVE,
                            Math.max(from, millis(day, zone)),
                            Math.min(to, millis(day.plusDays(1), zone)))
                    .ask(TERMS, found.coverage()));
        }
        List<Explained> events = new ArrayList<>();
        for (Event event : found.events().stream().limit(MOST_EVENTS).toList()) {
            events.add(new Explained(event, Why.of(figures, event.id()).ask(TERMS, found.coverage())));
        }
        List<String> explained = topic != null
                ? List.of(topic)
                : summary.rows().stream()
                        .filter(row -> row.total().posts() > 0
                                && (!row.topic().equals(Topic.ALL)
                                        || summary.rows().size() == 1))
                        .map(SummaryRow::topic)
                        .limit(MOST_EXPLAINED_TOPICS)
                        .toList();
        List<ThemeTable> themes = ThemeTable.all(figures, own, zone, from, to);
        return new Findings(
                question,
                topic,
                String.join(" ", headline.sentences())
                        + worstDay.filter(reasons -> !reasons.terms().isEmpty())
                                .map(reasons -> " What stood out in its negative posts: " + reasons.names(5) + ".")
                                .orElse("")
                        + themes.stream()
                                .flatMap(table -> table.lead().stream())
                                .map(lead -> " " + lead)
                                .collect(joining()),
                worstDay,
                summary,
                days,
                events,
                found.events().size(),
                reasons(question, explained, Sentiment.NEGATIVE),
                reasons(question, Stream.ofNullable(topic).toList(), Sentiment.POSITIVE),
                topic == null
                        ? new TopPosts(Posts.Order.FOLLOWERS, List.of())
                        : topPosts(figures, figures.filter(topic, from, to), total.others.reach()),
                figures.store().posts().authors(figures.filter(own, from, to), LISTED),
                themes);
    }

    private static long millis(LocalDate day, ZoneId zone) {
        return day.atStartOfDay(zone).toInstant().toEpochMilli();
    }

    private static Map<String, NavigableMap<LocalDate, Tally>> days(Summary.Question question) throws IOException {
        Map<String, NavigableMap<LocalDate, Tally>> days = new LinkedHashMap<>();
        Summary.Question main = question.withoutStrays();
        for (SummaryRow row :
                main.from() < main.to() ? main.by(CalendarUnit.DAY).rows() : List.<SummaryRow>of()) {
            if (row.group() != null && row.total().posts() > 0) {
                days.computeIfAbsent(row.topic(), name -> new TreeMap<>())
                        .put(LocalDate.parse(row.group()), row.total());
            }
        }
        return days;
    }

    private static Map<String, Tally> tallies(Summary.Question question, List<long[]> spans) throws IOException {
        Map<String, Tally> tallies = new HashMap<>();
        long[] cuts = spans.stream().flatMapToLong(LongStream::of).toArray();
        question.sample().forEach(question.figures(), cuts, (topic, time, posts, models) -> {
            if (time != Figures.UNDATED && spans.stream().anyMatch(span -> span[0] <= time && time < span[1])) {
                tallies.computeIfAbsent(topic, name -> new Tally()).add(posts);
            }
        });
        return tallies;
    }

    private static Map<String, Reasons> reasons(Summary.Question question, List<String> topics, Sentiment side)
            throws IOException {
        Map<String, Reasons> reasons = new LinkedHashMap<>();
        for (String topic : topics) {
            reasons.put(
                    topic,
                    new Why(question.figures(), topic, side, question.from(), question.to())
                            .againstOtherSentiments(TERMS));
        }
        return reasons;
    }

    private static TopPosts topPosts(Figures figures, Filter filter, Reach reach) throws IOException {
        Posts.Order order = reach.followers() > 0
                ? Posts.Order.FOLLOWERS
                : reach.likes() > 0 ? Posts.Order.LIKES : Posts.Order.REPOSTS;
        return new TopPosts(
                order,
                reach.equals(Reach.NONE)
                        ? List.of()
                        : figures.store().posts().first(filter, order, LISTED).stream()
                                .filter(post -> post.ranking() > 0)
                                .toList());
    }

    /** Returns the days that the report shows, by topic. */
    public Map<String, NavigableMap<LocalDate, Tally>> shownDays() {
        Map<String, NavigableMap<LocalDate, Tally>> shown = new LinkedHashMap<>(days);
        shown.keySet().removeIf(name -> topic != null && !name.equals(topic));
        return shown;
    }
}
