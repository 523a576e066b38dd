package dev.tweetstorm.dashboard;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.trends.Tagger;
import dev.tweetstorm.trends.TrendCounter;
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

    /** A worker at rest reports every five seconds. */
    private static final long SILENCE_MILLIS = 12_000;

    record Corpus(
            String corpus, long seconds, List<String> topics, long earliest, long latest, long rows, boolean live) {}

    private final AsterixClient client;
    private final Settings settings;
    private final Rollups rollups;
    private final Model model;
    private final Scorer scorer;
    private final Cache cache = new Cache();
    private volatile List<TrendCounter> counters = List.of();

    Api(AsterixClient client, Settings settings, Model model) {
        this.client = client;
        this.settings = settings;
        this.model = model;
        rollups = new Rollups(client, settings.get(Keys.DATAVERSE));
        scorer = new Scorer(model, Engines.openOnCpu(model));
    }

    String explain(IOException fault) {
        return String.valueOf(client.explain(fault).getMessage());
    }

    /** The corpora that have trends. First comes the one that the settings name, if they do, and then the most lately counted. */
    Object catalog() throws IOException {
        return cache.get("catalog", () -> {
            counters = TrendCounter.all(client, settings.get(Keys.DATAVERSE), false);
            long now = System.currentTimeMillis();
            String named = settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : "";
            List<Corpus> corpora = counters.stream()
                    .sorted(Comparator.comparing(
                                    (TrendCounter each) -> !each.corpus().equals(named))
                            .thenComparingLong(each -> -each.savedAt()))
                    .map(each -> corpus(each.corpus(), each.seconds(), now))
                    .distinct()
                    .toList();
            return Map.of("now", now, "corpora", corpora);
        });
    }

    private List<TrendCounter> countersOf(String corpus, long seconds) {
        return counters.stream()
                .filter(each -> each.corpus().equals(corpus) && each.seconds() == seconds)
                .toList();
    }

    private Corpus corpus(String name, long seconds, long now) {
        List<TrendCounter> own = countersOf(name, seconds);
        List<TrendCounter> filled =
                own.stream().filter(each -> each.earliest() <= each.latest()).toList();
        return new Corpus(
                name,
                seconds,
                Stream.concat(Stream.of(Topic.ALL), TrendCounter.topicsOf(own).keySet().stream())
                        .toList(),
                filled.stream().mapToLong(TrendCounter::earliest).min().orElse(now),
                filled.stream().mapToLong(TrendCounter::latest).max().orElse(now),
                own.stream().mapToLong(TrendCounter::rows).sum(),
                own.stream().anyMatch(each -> each.seemsAliveAt(now)));
    }

    Object mood(View view) throws IOException {
        return cache.get(List.of("mood", view), () -> rollups.mood(view));
    }

    /** A topic that was added by a rebuild is not on the stored tweets, so they are matched afresh. */
    Object posts(View view) throws IOException {
        Tagger tagger = new Tagger(Stream.ofNullable(TrendCounter.topicsOf(countersOf(view.corpus(), view.seconds()))
                        .get(view.topic()))
                .toList());
        return cache.get(
                List.of("posts", view),
                () -> rollups.posts(
                        view,
                        text -> view.topic().equals(Topic.ALL)
                                || !tagger.topicsOf(text).isEmpty()));
    }

    Object health() throws IOException {
        String use = Schema.use(settings.get(Keys.DATAVERSE));
        Object letters = cache.get(List.of("letters", System.currentTimeMillis() / 2_000), () -> client.list(
                        use + "SELECT VALUE count(*) FROM (SELECT VALUE 1 FROM DeadLetters d LIMIT " + MOST_LETTERS
                                + ") one;")
                .get(0));
        return cache.get(
                "health",
                () -> Map.of(
                        "deadLetters",
                        letters,
                        "mostLetters",
                        MOST_LETTERS,
                        "workers",
                        client.list(use + "SELECT VALUE h FROM Health h WHERE h.savedAt > "
                                + (System.currentTimeMillis() - SILENCE_MILLIS) + ";")));
    }

    synchronized Object judge(String sentence) {
        Scores scores = scorer.score(ChunkBuilder.of(sentence).tweets());
        return Map.of("sentiment", scores.sentiment(0).label(), "score", scores.scores()[0], "model", model.id());
    }
}
