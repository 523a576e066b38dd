package dev.tweetstorm.dashboard;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.WriterState;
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

    record Corpus(
            String corpus, long seconds, List<String> topics, long earliest, long latest, long rows, boolean live) {}

    private final Store store;
    private final Settings settings;
    private final Scorer scorer;
    private final Cache cache = new Cache();
    private volatile List<WriterState> writers = List.of();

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
            writers = store.trendWriters();
            long now = System.currentTimeMillis();
            String named = settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : "";
            List<Corpus> corpora = writers.stream()
                    .sorted(Comparator.comparing(
                                    (WriterState each) -> !each.corpus().equals(named))
                            .thenComparingLong(each -> -each.savedAt()))
                    .map(each -> corpus(each.corpus(), each.seconds(), now))
                    .distinct()
                    .toList();
            return Map.of("now", now, "corpora", corpora);
        });
    }

    private List<WriterState> writersOf(String corpus, long seconds) {
        return writers.stream()
                .filter(each -> each.corpus().equals(corpus) && each.seconds() == seconds)
                .toList();
    }

    private Corpus corpus(String name, long seconds, long now) {
        List<WriterState> own = writersOf(name, seconds);
        List<WriterState> filled =
                own.stream().filter(each -> each.earliest() <= each.latest()).toList();
        return new Corpus(
                name,
                seconds,
                Stream.concat(Stream.of(Topic.ALL), WriterState.topicsOf(own).keySet().stream())
                        .toList(),
                filled.stream().mapToLong(WriterState::earliest).min().orElse(now),
                filled.stream().mapToLong(WriterState::latest).max().orElse(now),
                own.stream().mapToLong(WriterState::rows).sum(),
                own.stream().anyMatch(each -> each.seemsAliveAt(now)));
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

    /** A topic that was added by a rebuild is not on the stored tweets, so they are matched afresh. */
    Object posts(View view) throws IOException {
        Tagger tagger = new Tagger(Stream.ofNullable(WriterState.topicsOf(writersOf(view.corpus(), view.seconds()))
                        .get(view.topic()))
                .toList());
        return cache.get(
                List.of("posts", view),
                () -> PostLists.of(
                        store,
                        view,
                        text -> view.topic().equals(Topic.ALL)
                                || !tagger.topicsOf(text).isEmpty()));
    }

    Object health() throws IOException {
        Object letters = cache.get(List.of("letters", System.currentTimeMillis() / 2_000), () -> store.deadLetters()
                .count(Filter.ofLetters(null, null, null), MOST_LETTERS));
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
