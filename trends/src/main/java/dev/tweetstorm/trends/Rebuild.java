package dev.tweetstorm.trends;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.WriterState;
import dev.tweetstorm.trends.filter.FilterExecutor;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.Uncheck;

/** Counts a corpus afresh from its stored tweets, each once, as the view Tweets has them. */
public record Rebuild(Series series, List<Topic> topics, Settings settings) {
    private static final String NAME = "(rebuild)";

    /** @param posts those that the model could not judge included */
    public record Result(long posts, long rows) {}

    /** After a fault, do it again. */
    public Result run() throws IOException, InterruptedException {
        for (WriterState other : series.sums().writers()) {
            if (other.seemsAliveAt(System.currentTimeMillis())
                    && !other.writer().equals(NAME)) {
                throw new UserException("topology " + other.writer() + " is counting corpus " + series.corpus()
                        + "; stop it first, and if it was killed wait " + WriterState.SILENCE.toSeconds() + " s");
            }
        }
        series.sums().clear();
        Aggregator aggregator = new Aggregator(series, NAME, topics, settings, FilterExecutor.ALONE, row -> {});
        aggregator.open(System.currentTimeMillis());
        aggregator.save(true);
        Tagger tagger = new Tagger(topics);
        AtomicLong posts = new AtomicLong();
        try {
            series.store().posts().forEachCurrent(series.corpus(), !topics.isEmpty(), post -> {
                aggregator.add(post.verdict(), tagger.topicsOf(post.text()), post.model(), post.record());
                if (posts.incrementAndGet() % 10_000 == 0 && aggregator.isFull()) {
                    Uncheck.run(() -> aggregator.save(true));
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        series.store().posts().forEachSpan(series.corpus(), aggregator.tally.coverage::add);
        int rows = aggregator.fit();
        aggregator.save(false);
        return new Result(posts.get(), rows);
    }
}
