package dev.tweetstorm.cli.data;

import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.deploy.Deployer;
import dev.tweetstorm.models.deploy.FolderRegistry;
import dev.tweetstorm.overload.Spool;
import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The copies of posts outside the database: in the spools of these corpora, and in the examples of shadow models. */
record LocalCopies(Settings settings, List<Corpus> corpora) {
    /** A spool file that a run has locked is skipped. Its posts are dropped when they are merged. */
    void delete(Filter filter) throws IOException, InterruptedException {
        Path folder = settings.get(Keys.DATA_DIR);
        long deferred = 0;
        // A query takes a deferred post only if that is sure before the post is scored.
        Optional<PostMatcher> matcher = filter.parsedQuery().map(query -> new PostMatcher(List.of(query)));
        for (String name : Spool.names(folder)) {
            for (Corpus corpus : corpora) {
                if (filter.corpus == null || filter.corpus.equals(corpus.id())) {
                    try (Spool spool =
                            new Spool(settings.with(Keys.NAME, name).with(Keys.CORPUS, corpus.id()), "delete")) {
                        deferred += spool.retain(
                                chunk -> chunk.select(IntStream.range(0, chunk.size())
                                        .filter(row -> !filter.takes(
                                                        chunk.tweets().get(Field.ID, row),
                                                        chunk.tweets().get(Field.AUTHOR, row),
                                                        chunk.arrivedAt())
                                                || matcher.filter(each -> !each.matches(
                                                                new Searchable.Row(chunk.tweets(), row, null)))
                                                        .isPresent())
                                        .toArray()),
                                Terminal::say);
                    }
                }
            }
        }
        if (deferred > 0) {
            Terminal.say(Terminal.format("Deleted %,d deferred tweets from the spool", deferred));
        }
        for (FolderRegistry registry : FolderRegistry.all(folder)) {
            new Deployer(registry, Duration.ofMinutes(1)).forgetExamples();
        }
    }
}
