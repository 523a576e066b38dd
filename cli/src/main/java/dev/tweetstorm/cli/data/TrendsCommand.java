package dev.tweetstorm.cli.data;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "trends", description = "Work on the stored trends.", subcommands = TrendsCommand.RebuildCommand.class)
public final class TrendsCommand {
    @Command(
            name = "rebuild",
            description = "Count the trends afresh, as for a new interval: --set trends.interval=1h.")
    static final class RebuildCommand implements Runnable {
        @Option(names = "--corpus", paramLabel = "NAME", description = "Only this one (default: all).")
        @Nullable
        String corpus;

        @Option(
                names = "--forget",
                paramLabel = "NAME",
                description = "A topic to leave out. Others that were tracked are kept.")
        List<String> forgotten = new ArrayList<>();

        @Mixin
        SettingFlags.Track track;

        @Mixin
        SettingFlags flags;

        @Mixin
        SettingFlags.Database databaseFlags;

        @Override
        public void run() {
            Settings settings = flags.settings();
            Database.use(settings, store -> {
                List<Corpus> corpora = Database.corpora(store, settings);
                if (corpora.isEmpty()) {
                    throw new UserException(Database.describe(settings) + " has no tweets");
                }
                for (Corpus each : corpora) {
                    Corpus corpus = store.corpora().update(each.id(), before -> before.with(settings)
                            .without(forgotten.stream()
                                    .filter(before.topicNames()::contains)
                                    .toList()));
                    Database.upkeep(store, settings).recount(corpus.id());
                    long tweets = store.posts().count(Filter.of(corpus.id()));
                    long rows = store.corpora().status(corpus.id()).trends().rows();
                    Terminal.result(
                            flags.json,
                            Terminal.object()
                                    .put("corpus", corpus.id())
                                    .put("seconds", corpus.seconds())
                                    .put("tweets", tweets)
                                    .put("rows", rows),
                            "Corpus %s: %,d tweets make %,d rows of %,d s",
                            Terminal.oneLine(corpus.id()),
                            tweets,
                            rows,
                            corpus.seconds());
                }
            });
        }
    }
}
