package dev.tweetstorm.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.trends.Rebuild;
import dev.tweetstorm.trends.TrendCounter;
import dev.tweetstorm.trends.TrendStore;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "trends", description = "Work on the stored trends.", subcommands = TrendsCommand.RebuildCommand.class)
final class TrendsCommand {
    @Command(
            name = "rebuild",
            description = "Count the trends afresh from Tweets: for a new topic or interval, or after a delete.")
    static final class RebuildCommand implements Callable<Integer> {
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
        public Integer call() throws InterruptedException {
            Settings settings = flags.settings();
            List<Topic> added = Topic.all(settings);
            String dataverse = settings.get(Keys.DATAVERSE);
            try (Database database = new Database(settings);
                    AsterixClient client = new AsterixClient(database.connect())) {
                try {
                    List<TrendCounter> counters = TrendCounter.all(client, dataverse, false);
                    Set<String> corpora = new TreeSet<>(
                            counters.stream().map(TrendCounter::corpus).toList());
                    client.run(
                            AsterixClient.Statement.of(Schema.use(dataverse)
                                    + "SELECT DISTINCT VALUE b.corpus FROM TweetBatches b WHERE b.corpus != '';"),
                            Duration.ZERO,
                            name -> corpora.add(name.asText()));
                    if (settings.isSet(Keys.CORPUS)) {
                        corpora.retainAll(Set.of(settings.get(Keys.CORPUS)));
                    }
                    if (corpora.isEmpty()) {
                        throw new UserException(database.describe() + " has no tweets"
                                + (settings.isSet(Keys.CORPUS) ? " in corpus " + settings.get(Keys.CORPUS) : ""));
                    }
                    for (String name : corpora) {
                        rebuild(
                                client,
                                settings,
                                name,
                                counters.stream()
                                        .filter(each -> each.corpus().equals(name))
                                        .toList(),
                                added);
                    }
                } catch (IOException e) {
                    throw client.explain(e);
                }
            }
            return 0;
        }

        /** With no interval set, it does all that the corpus has been counted by. */
        private void rebuild(
                AsterixClient client, Settings settings, String name, List<TrendCounter> counters, List<Topic> added)
                throws IOException, InterruptedException {
            Map<String, Topic> topics = TrendCounter.topicsOf(counters);
            added.forEach(topic -> topics.put(topic.name(), topic));
            forgotten.forEach(topics::remove);
            List<Long> intervals = settings.isSet(Keys.INTERVAL) || counters.isEmpty()
                    ? List.of(settings.get(Keys.INTERVAL).toSeconds())
                    : counters.stream().map(TrendCounter::seconds).distinct().toList();
            for (long seconds : intervals) {
                Rebuild.Result result = new Rebuild(
                                new TrendStore(client, settings.get(Keys.DATAVERSE), name, seconds),
                                List.copyOf(topics.values()),
                                settings)
                        .run();
                Terminal.result(
                        flags.json
                                ? JsonNodeFactory.instance
                                        .objectNode()
                                        .put("corpus", name)
                                        .put("seconds", seconds)
                                        .put("tweets", result.posts())
                                        .put("rows", result.rows())
                                        .toString()
                                : Terminal.format(
                                        "Corpus %s: %,d tweets make %,d rows of %,d s",
                                        Terminal.oneLine(name), result.posts(), result.rows(), seconds));
            }
        }
    }
}
