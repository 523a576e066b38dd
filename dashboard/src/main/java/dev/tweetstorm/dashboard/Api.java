package dev.tweetstorm.dashboard;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.store.Corpora;
import dev.tweetstorm.store.Corpus;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Scores;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The answers to the page's questions. They come from rollups and from records fetched by key, never from a scan of the tweets. */
final class Api {
    private static final int MOST_LETTERS = 10_000;
    private static final int POINTS = 1_500;
    private static final int SPARKLINE_POINTS = 40;

    /** A worker at rest reports every five seconds. */
    private static final long SILENCE_MILLIS = 12_000;

    record Entry(
            String corpus,
            long seconds,
            List<String> topics,
            long earliest,
            long latest,
            long rows,
            boolean live,
            long settledAt) {}

    private final Store store;
    private final Settings settings;
    private final Scorer scorer;
    private final Cache cache = new Cache();

    Api(Store store, Settings settings, Model model) {
        this.store = store;
        this.settings = settings;
        scorer = new Scorer(model, model.openOnCpu());
    }

    String explain(IOException fault) {
        return String.valueOf(store.explain(fault).getMessage());
    }

    /** The corpora that have trends. First comes the one that the settings name, if they do, and then the most lately counted. */
    Object catalog() throws IOException {
        return cache.get("catalog", () -> {
            long now = System.currentTimeMillis();
            String named = settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : "";
            Map<String, Boolean> writers = store.views().writers();
            Map<String, Corpora.State> states =
                    store.corpora().states().stream().collect(toMap(Corpora.State::id, state -> state));
            List<Entry> corpora = store.corpora().all().stream()
                    .filter(corpus -> corpus.filter() != Keys.Filter.OFF)
                    .map(corpus -> entry(
                            corpus,
                            states.getOrDefault(
                                    corpus.id(),
                                    new Corpora.State(corpus.id(), "", "", 0, now, 0, Corpora.Extent.NONE)),
                            writers,
                            now))
                    .sorted(Comparator.comparing((Entry each) -> !each.corpus.equals(named))
                            .thenComparingLong(each -> -each.settledAt))
                    .toList();
            return Map.of("now", now, "corpora", corpora);
        });
    }

    private static Entry entry(Corpus corpus, Corpora.State state, Map<String, Boolean> writers, long now) {
        Corpora.Extent trends = state.trends().rows() > 0 ? state.trends() : new Corpora.Extent(now, now, 0);
        return new Entry(
                corpus.id(),
                state.seconds() > 0 ? state.seconds() : corpus.seconds(),
                Stream.concat(Stream.of(Topic.ALL), corpus.topicNames().stream())
                        .toList(),
                trends.earliest(),
                trends.latest(),
                trends.rows(),
                writers.getOrDefault(corpus.id(), false),
                state.settledAt());
    }

    Object mood(View view) throws IOException {
        return cache.get(List.of("mood", view), () -> {
            TrendRows rows = store.trends(view.corpus(), view.seconds());
            View wide = view.widened();
            return Map.of(
                    "step",
                    wide.stepFor(POINTS),
                    "points",
                    rows.series(view.topic(), wide.from(), wide.to(), wide.stepFor(POINTS)),
                    "topics",
                    rows.outlines(view.from(), view.to(), view.stepFor(SPARKLINE_POINTS)));
        });
    }

    Object posts(View view) throws IOException {
        return cache.get(List.of("posts", view), () -> PostLists.of(store, view));
    }

    Object health() throws IOException {
        Object letters = cache.get(List.of("letters", System.currentTimeMillis() / 2_000), () -> store.deadLetters()
                .count(new Filter(), MOST_LETTERS));
        return cache.get(
                "health",
                () -> Map.of(
                        "deadLetters",
                        letters,
                        "mostLetters",
                        MOST_LETTERS,
                        "workers",
                        store.health().savedAfter(System.currentTimeMillis() - SILENCE_MILLIS)));
    }

    synchronized Object judge(String sentence) {
        Scores scores = scorer.score(ChunkBuilder.of(sentence).tweets());
        return Map.of(
                "sentiment",
                scores.sentiment(0).label(),
                "score",
                scores.scores()[0],
                "model",
                scorer.model().id());
    }
}
