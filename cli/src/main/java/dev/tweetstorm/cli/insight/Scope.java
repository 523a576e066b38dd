package dev.tweetstorm.cli.insight;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.FilterFlag;
import dev.tweetstorm.cli.common.SpanFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags with which {@code summary}, {@code why}, {@code events} and {@code report} name a corpus, a span and some of its posts. */
final class Scope {
    @Option(names = "--corpus", paramLabel = "NAME", description = "Needed if there are several.")
    @Nullable
    String corpus;

    @Mixin
    SpanFlags span;

    @Mixin
    FilterFlag filter;

    @Mixin
    SettingFlags.Database databaseFlags;

    interface Work {
        void on(Figures figures, SpanFlags.Times times) throws IOException, InterruptedException;
    }

    /** Checks the flags, starts the database, and gives the work the figures that they name. */
    void use(Settings settings, Work work) {
        SpanFlags.Times times = span.times(settings);
        String query = filter.query();
        Database.use(settings, store -> {
            Corpus named = Database.oneCorpus(store, settings);
            filter.check(store, List.of(named));
            work.on(new Figures(store, named, query), times);
        });
    }

    static String topicOf(Corpus corpus, String name) {
        if (!name.equals(Topic.ALL) && !corpus.topicNames().contains(name)) {
            throw new UsageException("corpus " + corpus.id() + " has no topic " + name
                    + (corpus.topics().isEmpty()
                            ? "; make one with tweetstorm topics add"
                            : "; it has " + String.join(", ", corpus.topicNames())));
        }
        return name;
    }
}
