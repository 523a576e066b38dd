package dev.tweetstorm.cli.data;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.topology.Annotators;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "corpora", description = "List each corpus with its posts, span, topics and models.")
public final class CorporaCommand implements Runnable {
    private static final List<String> COLUMNS = List.of(
            "corpus",
            "posts",
            "earliest",
            "latest",
            "topics",
            "models",
            "keep",
            "seconds",
            "retentionDays",
            "exclude",
            "annotations");

    @Option(names = "--corpus", paramLabel = "NAME", description = "Only this one.")
    @Nullable
    String name;

    @Option(
            names = "--retention",
            paramLabel = "TIME|off",
            description =
                    "From now on, delete the posts of --corpus that were stored longer ago than this, such as 30d.")
    @Nullable
    String retention;

    @Option(
            names = "--exclude",
            paramLabel = "QUERY|off",
            description =
                    "Leave the posts that match out of the corpus's figures, such as 'is:retweet OR from:spammer'. Nothing is deleted.")
    @Nullable
    String exclude;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    OutputFlags output;

    @Mixin
    SettingFlags.Annotate annotate;

    @Override
    public void run() {
        Settings settings = flags.settings();
        if (retention != null && name == null) {
            throw new UsageException("--retention needs --corpus");
        }
        String exclusion = exclude == null || exclude.matches("(?i)\\s*(off|none)?\\s*") ? null : exclude.strip();
        Optional.ofNullable(exclusion).ifPresent(query -> Query.parse(query, Query.Dialect.SEARCH));
        UserException.tryTo("open a model", () -> Annotators.check(settings, Terminal.DOWNLOADS));
        Database.use(settings, store -> {
            for (Annotation annotation : settings.get(Keys.ANNOTATE)) {
                String corpus = Database.oneCorpus(store, settings).id();
                store.corpora().update(corpus, before -> before.annotating(annotation.absolute()));
                Database.upkeep(store, settings).annotate(corpus);
            }
            if (exclude != null) {
                exclude(store, settings, Database.oneCorpus(store, settings), exclusion);
            }
            if (retention != null) {
                String corpus = Database.oneCorpus(store, settings).id();
                store.corpora().update(corpus, before -> before.retaining(settings.get(Keys.RETENTION)));
                Database.upkeep(store, settings).settle(corpus);
            }
            List<Corpus> corpora = Database.corpora(store, settings);
            Map<String, Posts.Summary> summaries =
                    store.posts().summaries().stream().collect(toMap(Posts.Summary::corpus, summary -> summary));

            output.print(COLUMNS, rows -> {
                for (Corpus corpus : corpora) {
                    Posts.Summary summary =
                            summaries.getOrDefault(corpus.id(), new Posts.Summary(corpus.id(), 0, "", "", List.of()));
                    Double days = corpus.retention() == 0 ? null : corpus.retention() / 86_400_000.0;
                    ObjectNode row = Terminal.object()
                            .put("corpus", corpus.id())
                            .put("posts", summary.posts())
                            .put("earliest", StringUtils.stripToNull(summary.earliest()))
                            .put("latest", StringUtils.stripToNull(summary.latest()))
                            .put("seconds", corpus.seconds())
                            .put("retentionDays", days)
                            .put("exclude", corpus.exclude());
                    corpus.topicNames().forEach(row.putArray("topics")::add);
                    summary.models().forEach(row.putArray("models")::add);
                    corpus.keep().forEach(row.putArray("keep")::add);
                    corpus.annotations().stream().map(Annotation::toString).forEach(row.putArray("annotations")::add);
                    rows.accept(row);
                }
            });
        });
    }

    private static void exclude(Store store, Settings settings, Corpus corpus, @Nullable String query)
            throws IOException, InterruptedException {
        if (query != null) {
            store.check(query, Query.Dialect.SEARCH, List.of(corpus), Terminal::say);
        }
        Corpus changed = store.corpora().update(corpus.id(), before -> before.excluding(query));
        if (corpus.exclude() != null && !corpus.exclude().equals(query)) {
            Terminal.say("The exclusion of " + Terminal.oneLine(corpus.exclude()) + " is "
                    + (query == null ? "lifted" : "replaced"));
        }
        Database.upkeep(store, settings).settle(corpus.id());
        new Figures(store, changed)
                .leftOut(Topic.ALL, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME)
                .ifPresent(Terminal::say);
    }
}
