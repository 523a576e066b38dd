package dev.tweetstorm.search;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.Role;
import dev.tweetstorm.tweets.text.Counts;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Reads the terms that have a colon, and guesses what a wrong one was meant to be. */
public final class Operators {
    /** This names a kept field even if an operator has the same name. */
    static final String KEPT = "extra.";

    private static final List<Query.Attribute> TRAITS = List.of(
            Query.Attribute.RETWEET,
            Query.Attribute.REPLY,
            Query.Attribute.COPY,
            Query.Attribute.EXCLUDED,
            Query.Attribute.LINKS);

    private static final List<String> NAMES = Stream.concat(
                    Stream.of(Query.Key.values()).map(Query.Key::typed),
                    Field.COUNTS.stream().map(field -> field.key))
            .toList();

    /** These are what X's site and other tools call our operators and flags. */
    private static final Map<String, String> OTHER_NAMES = Map.ofEntries(
            Map.entry("since", "--from"),
            Map.entry("until", "--to"),
            Map.entry("author", "from:"),
            Map.entry("user", "from:"),
            Map.entry("language", "lang:"),
            Map.entry("site", "url:"),
            Map.entry("filter", "is:retweet, is:reply or has:links"),
            Map.entry("exclude", "-is:retweet or -is:reply"),
            Map.entry("retweets", "reposts:"),
            Map.entry("minfaves", "likes:>=N"),
            Map.entry("minlikes", "likes:>=N"),
            Map.entry("minretweets", "reposts:>=N"),
            Map.entry("minreplies", "replies:>=N"));

    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,20}(\\.\\d{1,20})?");
    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private Operators() {}

    /** Returns whether a kept field's name would be read as something else without {@link #KEPT}. */
    static boolean needsPrefix(String name) {
        return NAMES.contains(name.toLowerCase(Locale.ROOT))
                || name.startsWith(KEPT)
                || !name.matches("(?!(?i)https?$)[\\p{L}_].*");
    }

    /** Reads a value that has no quotes, and so may have a sign of comparison or a star. */
    static Query term(String name, String typed) {
        Query.Relation relation = Stream.of(Query.Relation.values())
                .filter(each -> typed.startsWith(each.sign))
                .findFirst()
                .orElseThrow();
        String value = typed.substring(typed.startsWith("=") ? 1 : relation.sign.length());
        require(!value.isEmpty(), "a value is missing, as in likes:>100, with no space");
        require(!value.startsWith("!="), "to leave a value out, put a minus before the field's name");
        require(
                !value.matches("\\d+\\.\\.\\d+"),
                "write a range as " + name + ":>=" + value.replace("..", " " + name + ":<="));
        require(
                !StringUtils.chop(value).contains("*") && !value.equals("*"),
                "the only wildcard is a * after the start of a value");
        return relation == Query.Relation.EQUAL && value.endsWith("*")
                ? term(name, Query.Relation.STARTS_WITH, StringUtils.chop(value))
                : term(name, relation, value.matches("\\d{1,3}(,\\d{3})+") ? value.replace(",", "") : value);
    }

    /** @throws IllegalArgumentException with what to write instead */
    static Query term(String name, Query.Relation relation, String value) {
        Query.Key key = EnumUtils.getEnumIgnoreCase(Query.Key.class, name);
        if (key != null) {
            require(
                    relation == Query.Relation.EQUAL,
                    key.typed() + ": takes a whole value, with no comparison or wildcard");
            return attribute(key, value);
        }
        Optional<Field> count = Field.COUNTS.stream()
                .filter(field -> field.key.equalsIgnoreCase(name))
                .findAny();
        if (count.isPresent()) {
            String number = Counts.read(value);
            require(
                    !number.isEmpty() && relation != Query.Relation.STARTS_WITH,
                    name + ": takes a whole number, as in " + name + ":>100");
            return new Query.Comparison(count.get(), count.get().key, relation, number);
        }
        require(
                relation.sign.isEmpty() || isNumber(value) || DAY.matcher(value).matches(),
                relation.sign + " takes a number, or a day such as 2015-02-22");
        return new Query.Comparison(
                null,
                name.startsWith(KEPT) && name.length() > KEPT.length() ? name.substring(KEPT.length()) : name,
                relation,
                value);
    }

    static boolean isNumber(String value) {
        return NUMBER.matcher(value).matches();
    }

    private static Query attribute(Query.Key key, String typed) {
        String value = typed.toLowerCase(Locale.ROOT);
        return new Query.Attribute(
                key,
                switch (key) {
                    case FROM, TO -> {
                        require(!StringUtils.stripStart(value, "@").isEmpty(), key.typed() + ": needs a name");
                        yield StringUtils.stripStart(value, "@");
                    }
                    case LANG -> language(value);
                    case TOPIC -> typed;
                    case URL -> value;
                    case SENTIMENT ->
                        oneOf(
                                key,
                                value,
                                Stream.of(Sentiment.values())
                                        .map(each -> "sentiment:" + each.label())
                                        .toList());
                    case IS, HAS ->
                        oneOf(key, value, TRAITS.stream().map(Query::toString).toList());
                });
    }

    private static String oneOf(Query.Key key, String value, List<String> known) {
        String typed = key.typed() + ":" + value;
        require(known.contains(typed), "there is no " + Utf8.shortened(typed, 40) + guess(typed, known));
        return value;
    }

    private static String language(String tag) {
        String code = Languages.codeOf(tag);
        List<String> codes = List.of(Locale.getISOLanguages());
        if (!codes.contains(code) && !code.matches("[a-z]{3}")) {
            throw new IllegalArgumentException("lang: takes a code such as en or pt-BR"
                    + codes.stream()
                            .filter(each -> code.length() > 1
                                    && Locale.forLanguageTag(each)
                                            .getDisplayLanguage(Locale.ENGLISH)
                                            .toLowerCase(Locale.ROOT)
                                            .startsWith(code))
                            .findFirst()
                            .map(each -> "; did you mean lang:" + each + "?")
                            .orElse(""));
        }
        return tag.matches(".*[-_].*") ? tag : code;
    }

    /** Returns the objection to a topic that is not among these. */
    public static String noTopic(String name, List<String> topics) {
        return "there is no topic " + Utf8.shortened(name, 40) + (topics.isEmpty() ? "" : guess(name, topics));
    }

    /** Returns the objection to a field that is neither an operator nor among those that are kept. */
    public static String noField(String name, Collection<String> kept) {
        List<String> known = Stream.concat(
                        NAMES.stream(), kept.stream().map(each -> each.replaceAll("(?U)[^\\w.-]+", "_")))
                .map(each -> each + ":")
                .toList();
        return "there is no operator or kept field " + Utf8.shortened(name, 40) + ":"
                + Optional.ofNullable(OTHER_NAMES.get(Role.normal(name)))
                        .or(() -> nearest(name + ":", known))
                        .map(meant -> " (did you mean " + meant + "?)")
                        .orElse("")
                + ". A field of the input needs --keep, and text with a colon needs double quotes";
    }

    private static String guess(String typed, List<String> known) {
        return nearest(typed, known)
                .map(meant -> "; did you mean " + meant + "?")
                .orElse("; the choices are " + String.join(", ", known));
    }

    private static Optional<String> nearest(String typed, List<String> known) {
        LevenshteinDistance edits = new LevenshteinDistance(Math.min(typed.length() / 2, 2 + typed.length() / 10));
        ToIntFunction<String> distance =
                each -> edits.apply(typed.toLowerCase(Locale.ROOT), each.toLowerCase(Locale.ROOT));
        return known.stream().filter(each -> distance.applyAsInt(each) >= 0).min(Comparator.comparingInt(distance));
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
