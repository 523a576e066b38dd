package dev.tweetstorm.dashboard;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.events.Steps;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.summary.ThemeTable;
import dev.tweetstorm.insights.why.EventSource;
import dev.tweetstorm.insights.why.Why;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.Health;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The answers to the page's questions. */
final class Api {
    private static final int MOST_LETTERS = 10_000;
    private static final int POINTS = 200;
    private static final int MOST_COMPARED = 5;
    private static final int TERMS = 12;
    private static final int PAGE = 8;
    private static final int MOST_PAGES = 1_000;
    private static final int LONGEST_POST = 1_000;

    /** A worker at rest reports every five seconds. */
    private static final long SILENCE_MILLIS = 12_000;

    private static final long HOUR = 3_600_000;
    private static final int MOST_SOURCES_KEPT = 1_000;

    final Catalog catalog;
    private final Store store;

    private final Dashboard.Judge judge;
    private final Review review;

    /** Coverage takes weeks of trends to find, and changes slowly. */
    private final Cache coverages = new Cache(30);

    /** This has the events that were looked at lately, by corpus, with their sources. */
    private final Map<List<Object>, Event> sources = new ConcurrentHashMap<>();

    Api(Store store, Settings settings, Dashboard.Judge judge, Review review) {
        this.store = store;
        this.review = review;
        catalog = new Catalog(store, settings);
        this.judge = judge;
    }

    String explain(IOException fault) {
        return String.valueOf(store.explain(fault).getMessage());
    }

    private Figures figures(View view) throws IOException {
        return new Figures(store, store.corpora().get(view.corpus()));
    }

    /** The series of the topic and of those that are compared with it, and the summary's rows. Steps start at the browser's own whole hours and days. */
    Object mood(View view) throws IOException {
        Figures figures = figures(view);
        long step = Steps.roundLength(view.to() - view.from(), figures.interval(), POINTS);
        long origin = -view.number("offset") / figures.interval() * figures.interval();
        TrendRows trends = store.trends(view.corpus(), figures.corpus().seconds());
        Stream<String> compared =
                Stream.of(StringUtils.split(view.text("compare"), ',')).limit(MOST_COMPARED);
        Map<String, Object> series = new LinkedHashMap<>();
        for (String topic : Stream.concat(Stream.of(view.topic()), compared).toList()) {
            series.put(topic, trends.series(topic, view.from(), view.to(), step, origin));
        }
        Summary summary = new Summary.Question(
                        figures,
                        view.zone(),
                        view.start(),
                        view.end(),
                        catalog.datesOf(figures),
                        coverage(figures, view.start(), view.end()),
                        review.sampleOf(figures))
                .byTopic();
        return Map.of("step", step, "series", series, "topics", summary.rows(), "notes", summary.notes());
    }

    private Coverage coverage(Figures figures, long from, long to) throws IOException {
        return (Coverage) coverages.get(
                List.of(figures.corpus(), from / HOUR, to / HOUR), () -> new Events(figures).coverage(from, to));
    }

    Object themes(View view) throws IOException {
        return ThemeTable.all(figures(view), view.topic(), view.zone(), view.start(), view.end());
    }

    Object events(View view) throws IOException {
        Figures figures = figures(view);
        String topic = view.topic().isEmpty() ? null : view.topic();
        if (sources.size() > MOST_SOURCES_KEPT) {
            sources.clear();
        }
        Events.Found found = EventSource.addTo(new Events(figures).in(topic, view.start(), view.end()), event -> {
            List<Object> key = List.of(figures.corpus(), event.id(), event.posts());
            Event known = sources.get(key);
            known = known != null ? known : EventSource.of(figures, event);
            sources.put(key, known);
            return event.from(known.source());
        });
        return Map.of(
                "events", found.events(),
                "holes", found.coverage().in(topic, view.start(), view.end()),
                "notes", found.coverage().notes(topic, view.start(), view.end(), view.zone()));
    }

    Object why(View view) throws IOException {
        Figures figures = figures(view);
        if (!view.text("event").isEmpty()) {
            Event.Id event = Event.Id.parse(view.text("event"));
            return Why.of(figures, event).ask(TERMS, coverage(figures, event.start(), event.end()));
        }
        return new Why(figures, view.topic(), view.choice("sentiment", Sentiment.NEGATIVE), view.start(), view.end())
                .againstOtherSentiments(TERMS);
    }

    Object posts(View view) throws IOException {
        long page = view.number("page");
        if (page < 0 || page >= MOST_PAGES) {
            throw new UsageException(
                    "the list has " + MOST_PAGES + " pages at most; tweetstorm search gives all posts");
        }
        Filter filter = Filter.of(view.corpus(), view.topic(), view.start(), view.end());
        List<String> remarks = new ArrayList<>();
        if (!view.query().isBlank()) {
            try {
                store.check(
                        view.query(),
                        Query.Dialect.SEARCH,
                        List.of(store.corpora().get(view.corpus())),
                        remarks::add);
            } catch (UsageException e) {
                // A mistake in the box is an answer, and no fault of the server's.
                return Map.of("posts", List.of(), "more", false, "mistake", String.valueOf(e.getMessage()));
            }
        }
        // The reason is a query too, for just the posts that were counted for it.
        filter.query = StringUtils.stripToNull(Stream.of(view.query(), view.longText("reason"))
                .filter(part -> !part.isBlank())
                .map(part -> "(" + part + ")")
                .collect(joining(" ")));
        filter.sentiment = view.text("sentiment").isEmpty()
                ? null
                : view.choice("sentiment", Sentiment.UNKNOWN).label();
        int end = (int) (page + 1) * PAGE;
        List<Posts.Post> posts = store.posts().first(filter, view.choice("sort", Posts.Order.NEWEST), end + 1);
        List<Posts.Post> shown = posts.stream()
                .limit(end)
                .skip(end - PAGE)
                .map(post -> post.shortened(LONGEST_POST))
                .toList();
        boolean isCounted = !view.longText("reason").isEmpty() || store.posts().areFew(filter);
        return Map.of(
                "posts",
                shown,
                "more",
                posts.size() > end,
                "writable",
                review.isWritable,
                "remarks",
                remarks,
                "total",
                isCounted ? store.posts().count(filter) : -1);
    }

    private List<Health.OfWorker> workers(View view) throws IOException {
        return store.health().savedAfter(System.currentTimeMillis() - SILENCE_MILLIS).stream()
                .filter(worker -> worker.corpus().equals(view.corpus()))
                .toList();
    }

    Object health(View view) throws IOException {
        long letters = store.deadLetters().count(Filter.of(view.corpus()), MOST_LETTERS);
        return Map.of("deadLetters", letters, "mostLetters", MOST_LETTERS, "workers", workers(view));
    }

    Object judge(View view, String sentence) throws IOException {
        return judge.judge(sentence, workers(view).stream().findAny());
    }
}
