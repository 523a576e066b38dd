package dev.tweetstorm.cli.data;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.Corpus;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.read.Dates;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "search", description = "Find stored posts by their words and fields.")
public final class SearchCommand implements Runnable {
    private static final List<String> COLUMNS = List.of("id", "createdAt", "author", "sentiment", "score", "text");
    private static final Pattern TERM = Pattern.compile("(?U)\"\\s*([^\"]*[^\"\\s])\\s*\"|[^\\s\"]+");

    @Parameters(
            paramLabel = "WORDS",
            description =
                    "Whole words that must all be there, in any letter case. Double quotes make a phrase, as in '\"lost bag\"'.")
    List<String> words = new ArrayList<>();

    @Mixin
    PostFlags posts;

    @Option(names = "--topic", paramLabel = "NAME", description = "Of this tracked topic.")
    @Nullable
    String topic;

    @Option(names = "--sentiment", paramLabel = "LABEL", description = "negative, neutral, positive or unknown.")
    @Nullable
    Sentiment sentiment;

    @Option(names = "--lang", paramLabel = "CODE", description = "Marked with this language, such as en.")
    @Nullable
    String lang;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "From this time on, such as 2015-02-22 or '22 Feb 2015 8:00pm'.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Before this time.")
    @Nullable
    String to;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "Of those times, such as Europe/Oslo or -08:00 (default: UTC).")
    String zone = "UTC";

    @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "How to read a date such as 01/02/2024.")
    @Nullable
    String dateOrder;

    @Option(
            names = "--sort",
            paramLabel = "ORDER",
            description = "What comes first: newest (the default), oldest, positive or negative.")
    Posts.Order order = Posts.Order.NEWEST;

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "The most posts to print, or 0 for all (default: ${DEFAULT-VALUE}).")
    int limit = 100;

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
        long most = limit == 0 ? Integer.MAX_VALUE : limit;
        Database.use(settings, store -> {
            List<Corpus> corpora = Database.corpora(store, settings);
            if (filter.topic != null
                    && corpora.stream().noneMatch(corpus -> corpus.topicNames().contains(topic))) {
                throw new UsageException("there is no topic " + topic + "; see tweetstorm topics list");
            }
            AtomicLong found = new AtomicLong();
            output.print(COLUMNS, rows -> store.posts().search(filter, order, most + 1, post -> {
                if (found.incrementAndGet() <= most) {
                    rows.accept(output.format == OutputFlags.Format.TABLE ? ((ObjectNode) post).retain(COLUMNS) : post);
                }
            }));
            if (found.get() == 0 || found.get() > most) {
                Terminal.say(
                        found.get() == 0
                                ? "No post matches"
                                : "These are the first " + limit + "; --limit 0 gives all");
            }
        });
    }

    private Filter filter(Settings settings) {
        if (limit < 0) {
            throw new UsageException("--limit must be 0 or more, not " + limit);
        }
        Filter filter = posts.filter(settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : null);
        filter.words = TERM.matcher(String.join(" ", words))
                .results()
                .map(term -> requireNonNullElse(term.group(1), term.group()))
                .toList();
        filter.topic = Topic.ALL.equals(topic) ? null : topic;
        filter.sentiment = sentiment == null ? null : sentiment.label();
        filter.lang = lang == null ? null : lang.toLowerCase(Locale.ROOT);
        try {
            ZoneId place = ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(zone::equalsIgnoreCase)
                    .findAny()
                    .orElse(zone));
            filter.from = from == null ? null : millis(from, place, settings);
            filter.to = to == null ? null : millis(to, place, settings);
        } catch (DateTimeException e) {
            throw new UsageException(
                    e.getMessage()
                            + "; --from and --to take a time such as 2015-02-22 08:00, and --zone a name such as America/Chicago");
        }
        if (filter.from != null && filter.to != null && filter.from >= filter.to) {
            throw new UsageException(
                    "--to must be later than --from, and is not included; for one day, give the next day as --to");
        }
        return filter;
    }

    private static long millis(String time, ZoneId zone, Settings settings) {
        String typed = time.strip().toLowerCase(Locale.ROOT);
        return switch (typed) {
            case "now" -> System.currentTimeMillis();
            case "today", "yesterday" ->
                LocalDate.now(zone)
                        .minusDays(typed.equals("today") ? 0 : 1)
                        .atStartOfDay(zone)
                        .toInstant()
                        .toEpochMilli();
            default ->
                new Dates(settings.get(Keys.DATE_ORDER), zone)
                        .millis(typed.replaceFirst("^(\\d{4})$", "$1-01")
                                .replaceFirst("^(\\d{4}-\\d\\d?)$", "$1-01")
                                .replaceFirst("(?<= )(\\d\\d?) ?([ap]m)$", "$1:00$2"));
        };
    }
}
