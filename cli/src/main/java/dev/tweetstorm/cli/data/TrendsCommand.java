package dev.tweetstorm.cli.data;

import static java.util.stream.Collectors.groupingBy;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.WriterState;
import dev.tweetstorm.trends.Rebuild;
import dev.tweetstorm.trends.Series;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "trends", description = "Work on the stored trends.", subcommands = TrendsCommand.RebuildCommand.class)
public final class TrendsCommand {
    @Command(
            name = "rebuild",
            description = "Count the trends afresh from Tweets: for a new topic or interval, or after a delete.")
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
            List<Topic> added = Topic.all(settings);
            Database.use(settings, store -> {
                Map<String, List<WriterState>> corpora =
                        new TreeMap<>(store.trendWriters().stream().collect(groupingBy(WriterState::corpus)));
                store.posts().corpora().forEach(name -> corpora.putIfAbsent(name, List.of()));
                if (settings.isSet(Keys.CORPUS)) {
                    corpora.keySet().retainAll(Set.of(settings.get(Keys.CORPUS)));
                }
                if (corpora.isEmpty()) {
                    throw new UserException(Database.describe(settings) + " has no tweets"
                            + (settings.isSet(Keys.CORPUS) ? " in corpus " + settings.get(Keys.CORPUS) : ""));
                }
                for (Map.Entry<String, List<WriterState>> each : corpora.entrySet()) {
                    rebuild(store, settings, each.getKey(), each.getValue(), added);
                }
            });
        }

        /** With no interval set, it does all that the corpus has been counted by. */
        private void rebuild(Store store, Settings settings, String name, List<WriterState> writers, List<Topic> added)
                throws IOException, InterruptedException {
            Map<String, Topic> topics = WriterState.topicsOf(writers);
            added.forEach(topic -> topics.put(topic.name(), topic));
            forgotten.forEach(topics::remove);
            List<Long> intervals = settings.isSet(Keys.INTERVAL) || writers.isEmpty()
                    ? List.of(settings.get(Keys.INTERVAL).toSeconds())
                    : writers.stream().map(WriterState::seconds).distinct().toList();
            for (long seconds : intervals) {
                Rebuild.Result result =
                        new Rebuild(new Series(store, name, seconds), List.copyOf(topics.values()), settings).run();
                Terminal.result(
                        flags.json,
                        Terminal.object()
                                .put("corpus", name)
                                .put("seconds", seconds)
                                .put("tweets", result.posts())
                                .put("rows", result.rows()),
                        "Corpus %s: %,d tweets make %,d rows of %,d s",
                        Terminal.oneLine(name),
                        result.posts(),
                        result.rows(),
                        seconds);
            }
        }
    }
}
