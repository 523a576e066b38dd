package dev.tweetstorm.cli.data;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.common.TopicCounts;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.faults.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "topics", description = "List a corpus's topics, or change them. Stored posts and the trends follow.")
public final class TopicsCommand implements Runnable {
    private static final List<String> COLUMNS = List.of("corpus", "topic", "posts", "understood");

    enum Action {
        ADD,
        REMOVE,
        LIST
    }

    @Parameters(
            index = "0",
            paramLabel = "add|remove|list",
            description = "add replaces a topic that has the same name.")
    Action action;

    @Parameters(
            index = "1..*",
            paramLabel = "TOPIC",
            description = "For add, NAME=QUERY, as in acme=@acme,#acme. For remove, NAME.")
    List<String> topics = new ArrayList<>();

    @Option(names = "--corpus", paramLabel = "NAME", description = "Needed for add and remove if there are several.")
    @Nullable
    String name;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        if (topics.isEmpty() != (action == Action.LIST)) {
            throw new UsageException(
                    topics.isEmpty() ? "name a topic, as in topics add acme=@acme,#acme" : "list takes no topic");
        }
        Settings settings = flags.settings();
        Map<String, String> values = new HashMap<>();
        topics.forEach(topic -> Topic.track(topic, values));
        Settings added = Settings.DEFAULTS.with(action == Action.ADD ? values : Map.of());
        Database.use(settings, store -> {
            if (action != Action.LIST) {
                String corpus = action == Action.ADD && name != null
                        ? name
                        : Database.oneCorpus(store, settings).id();
                Corpus changed =
                        action == Action.ADD ? store.corpora().get(corpus).with(added) : Corpus.named(corpus);
                for (Topic topic : Topic.all(added)) {
                    store.check(
                            topic.query(),
                            Query.Dialect.TOPIC,
                            List.of(changed),
                            remark -> Terminal.say("Topic " + topic.name() + ": " + remark));
                }
                store.corpora()
                        .update(corpus, before -> action == Action.ADD ? before.with(added) : before.without(topics));
                Database.upkeep(store, settings).settle(corpus);
            }
            List<TopicCounts> corpora = new ArrayList<>();
            for (Corpus corpus : Database.corpora(store, settings)) {
                corpora.add(TopicCounts.of(store, corpus));
            }
            output.print(
                    COLUMNS,
                    rows -> corpora.forEach(
                            counts -> counts.corpus().topics().forEach(topic -> rows.accept(row(counts, topic)))));
            if (action == Action.ADD) {
                corpora.forEach(counts -> counts.warnings().forEach(Terminal::say));
            }
        });
    }

    private ObjectNode row(TopicCounts counts, Topic topic) {
        ObjectNode row = Terminal.object()
                .put("corpus", counts.corpus().id())
                .put("topic", topic.name())
                .put("posts", counts.posts().get(topic.name()))
                .put("understood", topic.parsed().toString());
        if (output.format() != OutputFlags.Format.TABLE) {
            Query.alternatives(topic.query())
                    .forEach(row.put("query", topic.query()).putArray("keywords")::add);
        }
        return row;
    }
}
