package dev.tweetstorm.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.search.Operators;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.Dates;
import dev.tweetstorm.tweets.read.ReadOptions.DateOrder;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Parsers for the values of settings. Each refuses a bad value with a message that says what it must be. */
public final class Parsers {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?) ?([a-z]+)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES =
            Map.of("kib", 1L << 10, "kb", 1L << 10, "mib", 1L << 20, "mb", 1L << 20, "gib", 1L << 30, "gb", 1L << 30);

    private Parsers() {}

    static Function<String, Integer> integer(int least, int most) {
        return text -> {
            String digits = text.replace("_", "");
            require(
                    digits.matches("\\d{1,9}") && Integer.parseInt(digits) >= least && Integer.parseInt(digits) <= most,
                    "a whole number from " + least + " to " + most);
            return Integer.parseInt(digits);
        };
    }

    static <T> Function<String, Optional<T>> orAuto(Function<String, T> parser) {
        return text -> text.equalsIgnoreCase("auto") ? Optional.empty() : Optional.of(parser.apply(text));
    }

    static <T> Function<String, Optional<T>> orEmpty(Function<String, T> parser) {
        return text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text));
    }

    static boolean flag(String text) {
        require(text.matches("(?i)true|false|yes|no|on|off"), "true or false");
        return text.matches("(?i)true|yes|on");
    }

    static double share(String text) {
        require(text.matches("0(\\.\\d+)?|1(\\.0+)?"), "a number from 0 to 1");
        return Double.parseDouble(text);
    }

    public static Duration duration(String text) {
        return Duration.ofMillis(amount(text, MILLIS, "a time such as 250ms, 1s, 2m, 12h or 30d"));
    }

    /** Parses how long posts are kept. A capital M is refused, as it could mean months or minutes. */
    public static Duration age(String text) {
        require(!text.endsWith("M"), "in days, as in 180d, or in min, as M could mean months or minutes");
        return duration(text);
    }

    static Duration wholeSeconds(String text) {
        Duration time = duration(text);
        require(time.toMillis() % 1_000 == 0 && time.toDays() <= 366, "a whole number of seconds, up to a year");
        return time;
    }

    public static long bytes(String text) {
        return amount(text, BYTES, "a size such as 64MiB or 2GiB");
    }

    private static long amount(String text, Map<String, Long> units, String kind) {
        Matcher parts = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
        long unit = parts.matches() ? units.getOrDefault(parts.group(2), 0L) : 0;
        long amount = unit == 0 ? 0 : Math.round(Double.parseDouble(parts.group(1)) * unit);
        require(amount > 0, kind);
        return amount;
    }

    static Function<String, String> matching(String regex, String kind) {
        return text -> {
            require(text.matches(regex), kind);
            return text;
        };
    }

    static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
        List<String> words = Arrays.stream(type.getEnumConstants())
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        return text -> {
            require(words.contains(text.toLowerCase(Locale.ROOT)), "one of " + String.join(", ", words));
            return type.getEnumConstants()[words.indexOf(text.toLowerCase(Locale.ROOT))];
        };
    }

    static List<String> list(String text) {
        return Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Parses a query that is asked as a post is read, and returns its alternatives. There are none if the text is empty. */
    static List<String> sourceQuery(String text) {
        List<String> alternatives = Query.alternatives(text);
        if (!alternatives.isEmpty()) {
            Query.parse(text, Query.Dialect.TOPIC, Parsers::objectionAtSource, remark -> {});
        }
        return alternatives;
    }

    private static Optional<String> objectionAtSource(Query term) {
        if (term instanceof Query.Comparison field && field.count() == null) {
            return Optional.of(Operators.noField(field.name(), List.of()));
        }
        return term.uses(Query.Key.SENTIMENT)
                        || term.uses(Query.Key.TOPIC)
                        || term.uses(Query.Attribute.COPY)
                        || term.uses(Query.Attribute.EXCLUDED)
                ? Optional.of(term + " is not known yet when a post is read; use it in a topic, with --track")
                : Optional.empty();
    }

    static InetSocketAddress socket(String text) {
        Matcher parts = Pattern.compile("([\\w.-]+):(\\d{1,5})").matcher(text);
        require(
                parts.matches() && Integer.parseInt(parts.group(2)) < 1 << 16,
                "a host and a port, such as 10.0.0.5:10001");
        return InetSocketAddress.createUnresolved(parts.group(1), Integer.parseInt(parts.group(2)));
    }

    /** Parses a time; "earliest" gives {@link Instant#EPOCH} and "latest" gives {@link Instant#MAX}. */
    static Optional<Instant> startTime(String text) {
        try {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "" -> Optional.empty();
                case "earliest" -> Optional.of(Instant.EPOCH);
                case "latest" -> Optional.of(Instant.MAX);
                default ->
                    Optional.of(Instant.ofEpochMilli(Math.max(
                            0,
                            new TypedTimes(DateOrder.UNKNOWN, ZoneOffset.UTC, InstantSource.system()).millis(text))));
            };
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("earliest, latest or a time such as 2026-01-31T09:30:00Z or 7d", e);
        }
    }

    static ZoneId zone(String text) {
        try {
            return Dates.zone(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("a zone such as America/Chicago or +07:00", e);
        }
    }

    static Charset charset(String text) {
        try {
            return Charset.forName(text.equalsIgnoreCase("latin-1") ? "latin1" : text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("an encoding such as UTF-8, windows-1252 or UTF-16", e);
        }
    }

    /** Parses a path and expands a leading ~, which no shell does in a file or after an equals sign. */
    static Path path(String text) {
        require(!text.isEmpty(), "a path");
        String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return Path.of(text.equals("~") || text.startsWith("~/") ? home + text.substring(1) : text)
                .toAbsolutePath()
                .normalize();
    }

    private static void require(boolean holds, String kind) {
        if (!holds) {
            throw new IllegalArgumentException(kind);
        }
    }

    static Map<String, Sentiment> labels(String text) {
        return list(text).stream()
                .collect(toMap(
                        pair -> StringUtils.substringBeforeLast(pair, "="),
                        pair -> Sentiment.labelled(StringUtils.substringAfterLast(pair, "=")
                                        .strip())
                                .orElseThrow(() -> new IllegalArgumentException(
                                        "what each label means, as in 0=negative,1=positive")),
                        (first, last) -> last));
    }
}
