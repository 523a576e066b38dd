package dev.tweetstorm.cli.data;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.access.DataFolder;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.FilterFlag;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Parsers;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.DeadLetters;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.topology.KeptModels;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "delete",
        description = "Delete the stored tweets, and dead letters, that meet all of the conditions given.")
public final class DeleteCommand implements Runnable {
    private static final int MOST_LISTED = 20;

    @Mixin
    PostFlags posts;

    @Mixin
    FilterFlag matching;

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            description = "Stored longer ago than this, such as 30d or 12h.")
    @Nullable
    String age;

    @Option(names = "--dry-run", description = "Only say how many there are.")
    boolean dryRun;

    @Option(
            names = "--erase",
            description = "Also take the bytes of all deleted posts off the disk. No other command may be running.")
    boolean erase;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    private long tweets;
    private long letters;
    private List<DeadLetters.Place> uncertain = List.of();

    @Override
    public void run() {
        Settings settings = flags.settings();
        Filter filter = filter(settings);
        if (erase && !dryRun) {
            if (!settings.get(Keys.URL).isEmpty()) {
                throw new UsageException(
                        "--erase is for the embedded AsterixDB. On your own, delete, restart it, and run COMPACT DATASET TweetBatches");
            }
            Database.embedded(settings).requireAlone();
        }
        Database.use(settings, store -> {
            if (filter.query != null) {
                checkQuery(store, settings, filter.query);
            }
            if (dryRun) {
                count(store, filter);
                return;
            }
            LocalCopies leftovers = new LocalCopies(settings, store.corpora().all());
            Upkeep upkeep = Database.upkeep(store, settings);
            upkeep.catchUp(filter.corpus, true);
            count(store, filter);
            upkeep.delete(filter);
            leftovers.delete(filter);
            KeptModels.forgetUnused(settings, store);
        });
        if (erase && !dryRun) {
            erase(settings);
        }
        sayUncertain();
        if (filter.query != null) {
            Terminal.say("A query does not apply to dead letters, so none is deleted");
        }
        ObjectNode result = Terminal.object();
        uncertain.stream().map(DeadLetters.Place::id).forEach(result.putArray("uncertainDeadLetters")::add);
        Terminal.result(
                flags.json,
                result.put("tweets", tweets).put("deadLetters", letters).put("dryRun", dryRun),
                "%s %,d tweets and %,d dead letters from %s",
                dryRun ? "Would delete" : erase ? "Deleted and erased" : "Deleted",
                tweets,
                letters,
                Database.describe(settings));
    }

    /** A delete cannot be undone, so it refuses a query that may well mean more than its user thinks. */
    private void checkQuery(Store store, Settings settings, String typed) throws IOException {
        List<Corpus> corpora = Database.corpora(store, settings);
        Consumer<String> doubt = dryRun
                ? Terminal::say
                : what -> {
                    throw new UsageException(what + " Nothing is deleted.");
                };
        Query query = store.check(typed, Query.Dialect.SEARCH, corpora, doubt);
        List<Query> negatedNames = query.terms()
                .filter(term ->
                        term.uses(Query.Key.TOPIC) || (term instanceof Query.Comparison field && field.count() == null))
                .filter(query::negates)
                .toList();
        for (Corpus corpus : corpora) {
            for (Query term : negatedNames) {
                if (store.posts().count(Filter.of(corpus.id()).matching(term.toString())) == 0
                        && store.posts().count(posts.filter(corpus.id()).matching(typed)) > 0) {
                    doubt.accept("No post of corpus " + corpus.id() + " matches " + term
                            + ", so its negation spares none there. Check the spelling, or give --corpus.");
                }
            }
        }
    }

    /** A stop writes the deletions into files and empties the transaction log. Merging those files then leaves the posts out. */
    private static void erase(Settings settings) {
        Path folder = settings.get(Keys.DATA_DIR);
        Database.embedded(settings).checkpoint();
        Database.use(settings, Store::compact);
        Database.embedded(settings).checkpoint();
        FileUtils.deleteQuietly(DataFolder.Part.LOGS.in(folder).toFile());
        if (Files.exists(DataFolder.Part.REPLACED.in(folder))) {
            Terminal.say("Backups are not erased, and neither is " + DataFolder.Part.REPLACED.in(folder));
        }
    }

    private void sayUncertain() {
        if (uncertain.isEmpty()) {
            return;
        }
        Terminal.say(Terminal.format(
                "%,d dead letters mention that, and are too damaged to tell whose they are, so they stay:",
                uncertain.size()));
        uncertain.stream()
                .limit(MOST_LISTED)
                .forEach(letter -> Terminal.say("  " + letter.id() + "  " + letter.source() + ":" + letter.position()));
        if (uncertain.size() > MOST_LISTED) {
            Terminal.say("  and more, which --json lists");
        }
        Terminal.say(
                "Read one with tweetstorm dead-letters export --id ID, and remove it with tweetstorm dead-letters delete --id ID"
                        + (erase ? "; then run this again to erase it" : ""));
    }

    private Filter filter(Settings settings) {
        Filter filter = posts.filter(posts.corpus).matching(matching.query());
        if (filter.parsedQuery()
                .filter(query -> query.negates(Query.Attribute.COPY))
                .isPresent()) {
            throw new UsageException(
                    "a delete cannot have -is:copy, as deleting the first post with a text would make its next copy the first");
        }
        if (!filter.namesPosts() && posts.corpus == null && age == null && filter.query == null) {
            throw new UsageException("say what to delete, with --id, --author, --filter, --corpus or --older-than");
        }
        if (posts.corpus == null && !settings.get(Keys.CORPUS).equals(Settings.DEFAULTS.get(Keys.CORPUS))) {
            throw new UsageException(
                    "the setting corpus does not narrow a delete; give --corpus, or leave the setting out to delete from all");
        }
        try {
            filter.storedBefore =
                    age == null ? null : Instant.now().minus(Parsers.age(age)).toEpochMilli();
        } catch (IllegalArgumentException e) {
            throw new UsageException("--older-than must be " + e.getMessage() + ", not '" + age + "'");
        }
        return filter;
    }

    private void count(Store store, Filter filter) throws IOException {
        if (filter.corpus == null && !filter.ids.isEmpty()) {
            List<JsonNode> found = new ArrayList<>();
            store.posts().search(filter, Posts.Order.OLDEST, Long.MAX_VALUE, found::add);
            requireOnePostForEachId(found);
            tweets = found.size();
        } else {
            tweets = store.posts().count(filter);
        }
        letters = store.deadLetters().count(filter, Integer.MAX_VALUE);
        uncertain = filter.namesPosts() && filter.query == null
                ? store.deadLetters().uncertain(filter)
                : List.of();
    }

    /** Files that number their rows share ids. */
    private static void requireOnePostForEachId(List<JsonNode> found) {
        Function<JsonNode, String> text = post -> Posts.plain(post.path("text").asText());
        List<JsonNode> different =
                found.stream().collect(groupingBy(post -> post.path("id").asText())).values().stream()
                        .filter(same -> same.stream().map(text).distinct().count() > 1)
                        .flatMap(List::stream)
                        .limit(MOST_LISTED)
                        .toList();
        different.forEach(post -> Terminal.say("  id " + post.path("id").asText() + " in corpus "
                + post.path("corpus").asText() + ": "
                + Utf8.shortened(post.path("text").asText(), 100)));
        if (!different.isEmpty()) {
            throw new UsageException("these are different posts with one id, so nothing is deleted; give --corpus");
        }
    }
}
