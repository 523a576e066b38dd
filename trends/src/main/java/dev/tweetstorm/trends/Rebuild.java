package dev.tweetstorm.trends;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.trends.filter.Crew;
import dev.tweetstorm.tweets.Span;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.Uncheck;

/** Counts a corpus afresh from its stored tweets, each once, as the view Tweets has them. */
public record Rebuild(TrendStore store, List<Topic> topics, Settings settings) {
    private static final String NAME = "(rebuild)";

    private static final String POSTS = """
        SELECT VALUE r.post
        FROM (SELECT [unix_time_from_datetime_in_ms(if_missing_or_null(t.createdAt, b.arrivedAt)), t.sentiment, t.score, b.model, b.id, %s] AS post,
                     row_number() OVER (PARTITION BY t.id, t.text ORDER BY b.storedAt DESC) AS n
              FROM TweetBatches b UNNEST b.tweets t WHERE b.corpus = $corpus) r
        WHERE r.n = 1;""";

    /** @param posts those that the model could not judge included */
    public record Result(long posts, long rows) {}

    /** After a fault, do it again. */
    public Result run() throws IOException, InterruptedException {
        store.counters(false).stream()
                .filter(counter -> counter.seemsAliveAt(System.currentTimeMillis())
                        && !counter.counter().equals(NAME))
                .findFirst()
                .ifPresent(counter -> {
                    throw new UserException("topology " + counter.counter() + " is counting corpus " + store.corpus()
                            + "; stop it first, and if it was killed wait " + TrendCounter.SILENCE.toSeconds() + " s");
                });
        store.clear();
        Keeper keeper = new Keeper(store, NAME, topics, settings, Crew.ALONE, row -> {});
        keeper.open(System.currentTimeMillis());
        keeper.save(true);
        Tagger tagger = new Tagger(topics);
        AtomicLong posts = new AtomicLong();
        try {
            store.query(POSTS.replace("%s", topics.isEmpty() ? "''" : "t.text"), Map.of(), Duration.ZERO, post -> {
                keeper.add(
                        post,
                        tagger.topicsOf(post.path(5).asText()),
                        post.path(3).asText(),
                        post.path(4).asText());
                if (posts.incrementAndGet() % 10_000 == 0 && keeper.isFull()) {
                    Uncheck.run(() -> keeper.save(true));
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        store.query(
                "SELECT VALUE b.span FROM TweetBatches b WHERE b.corpus = $corpus AND b.span IS KNOWN;",
                Map.of(),
                Duration.ZERO,
                span -> keeper.tally.coverage.add(Span.parse(span.asText())));
        int rows = keeper.fit();
        keeper.save(false);
        return new Result(posts.get(), rows);
    }
}
