package dev.tweetstorm.cli.data;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Flags;
import dev.tweetstorm.cli.common.SpanFlags;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "search", description = "Find or count the stored posts that match a query.")
public final class SearchCommand implements Runnable {
    private static final List<String> COLUMNS = List.of("id", "createdAt", "author", "sentiment", "score", "text");

    /** A table folds identical texts unless it is to have more rows than this. */
    private static final int MOST_FOLDED = 20_000;

    @Parameters(
            paramLabel = "QUERY",
            description =
                    "Such as '(delay* OR \"lost bag\") -is:retweet likes:>10'; see docs/queries.md. Words side by side must all be there.")
    List<String> words = new ArrayList<>();

    @Mixin
    PostFlags posts;

    @Option(names = "--topic", paramLabel = "NAME", description = "Of this tracked topic.")
    @Nullable
    String topic;

    @Option(
            names = "--sentiment",
            paramLabel = "LABEL",
            description = "negative, neutral, positive or unknown; with --topic, towards that.")
    @Nullable
    Sentiment sentiment;

    @Option(names = "--lang", paramLabel = "CODE", description = "Marked with this language, such as en.")
    @Nullable
    String lang;

    @Mixin
    SpanFlags span;

    @Option(
            names = "--sort",
            paramLabel = "ORDER",
            description =
                    "What comes first: newest (the default), oldest, positive, negative, likes, reposts, replies or followers.")
    Posts.Order order = Posts.Order.NEWEST;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most posts to print, or 0 for all (default: ${DEFAULT-VALUE}).")
    int limit = 100;

    @Option(names = "--count", description = "Print only how many there are.")
    boolean count;

    @Option(
            names = "--fold",
            negatable = true,
            description = "Give one row for all posts with the same text, with their number (default: in a table).")
    @Nullable
    Boolean fold;

    @Spec
    CommandSpec command;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        Settings settings = flags.settings();
        Filter filter = filter(settings);
        if (count) {
            Flags.refuse(command, "has no effect with --count", "--sort", "--limit", "--fold", "--format", "--out");
        }
        Database.use(settings, store -> {
            List<Corpus> corpora = Database.corpora(store, settings);
            if (filter.topic != null
                    && corpora.stream().noneMatch(corpus -> corpus.topicNames().contains(topic))) {
                throw new UsageException("there is no topic " + topic + "; see tweetstorm topics list");
            }
            String meaning = filter.query == null
                    ? ""
                    : "the query is read as "
                            + Terminal.oneLine(Utf8.shortened(
                                    store.check(filter.query, Query.Dialect.SEARCH, corpora, Terminal::say)
                                            .toString(),
                                    500));
            if (count) {
                long found = store.posts().count(filter);
                Terminal.result(flags.json, Terminal.object().put("posts", found), "%d", found);
                Optional.of(meaning)
                        .filter(text -> !text.isEmpty())
                        .map(StringUtils::capitalize)
                        .ifPresent(Terminal::say);
            } else if (list(store, filter) == 0) {
                Terminal.say("No post matches" + (meaning.isEmpty() ? "" : "; " + meaning));
            }
        });
    }

    /** Prints the posts, and returns how many rows there are, up to one past the limit. */
    private long list(Store store, Filter filter) throws IOException {
        boolean isTable = output.format() == OutputFlags.Format.TABLE;
        int most = limit == 0 ? Integer.MAX_VALUE - 1 : Math.min(limit, Integer.MAX_VALUE - 1);
        boolean folds = requireNonNullElse(fold, isTable && most < MOST_FOLDED);
        List<String> columns = new ArrayList<>(COLUMNS);
        columns.addAll(
                columns.size() - 1,
                Stream.of(order.isByCount() ? order.column : "", folds ? Posts.IDENTICAL : "")
                        .filter(name -> !name.isEmpty())
                        .toList());
        AtomicLong found = new AtomicLong();
        AtomicBoolean isRanked = new AtomicBoolean(!order.isByCount());
        output.showTimesIn(span.givenZone());
        output.print(columns, rows -> {
            Consumer<JsonNode> print = post -> {
                isRanked.compareAndSet(false, post.has(order.column));
                if (found.incrementAndGet() <= most) {
                    rows.accept(isTable ? forTable((ObjectNode) post).retain(columns) : post);
                }
            };
            if (folds) {
                store.posts().searchFolded(filter, order, most + 1, print);
            } else {
                store.posts().search(filter, order, most + 1L, print);
            }
        });
        if (found.get() > 0 && !isRanked.get()) {
            Terminal.say("None of these posts has " + order.column + ", so they are oldest first; --" + order.column
                    + "-column names that column for a run");
        }
        if (found.get() > most) {
            Terminal.say("These are the first " + limit + "; --limit 0 gives all");
        }
        return found.get();
    }

    /** With a topic, a table shows the sentiment towards that. A person's label takes the place of either. */
    private ObjectNode forTable(ObjectNode post) {
        if (topic != null && post.path(Field.TOWARDS.key).get(topic) instanceof ObjectNode towards) {
            post.setAll(towards);
        }
        if (post.has(Field.CHECKED.key)) {
            post.put("sentiment", post.path(Field.CHECKED.key).path("label").asText() + " (checked)");
        }
        return post.has(Posts.AT_LEAST) ? post.put(Posts.IDENTICAL, post.path(Posts.IDENTICAL) + "+") : post;
    }

    private Filter filter(Settings settings) {
        if (limit < 0) {
            throw new UsageException("--limit must be 0 or more, not " + limit);
        }
        Filter filter = posts.filter(settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : null);
        // A word with a minus is part of the query, so the parser of the command line lets unknown flags through too.
        words.stream().filter(word -> word.startsWith("--")).findFirst().ifPresent(flag -> {
            throw new UsageException("Unknown option: '" + flag + "'; see tweetstorm search --help");
        });
        filter.query = StringUtils.stripToNull(String.join(" ", words));
        var unusedIfSound = filter.parsedQuery();
        filter.topic = Topic.ALL.equals(topic) ? null : topic;
        filter.sentiment = sentiment == null ? null : sentiment.label();
        filter.lang = lang == null ? null : lang.toLowerCase(Locale.ROOT);
        SpanFlags.Times times = span.times(settings);
        return filter.between(times.from(), times.to());
    }
}
