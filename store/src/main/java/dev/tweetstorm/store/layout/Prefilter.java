package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.Languages;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes a quick test on a post {@code t}, which spares the server from sending most posts that a query does not match. It holds for every post that
 * does. Of the user's text, only letters, digits, _ and - get into it.
 */
final class Prefilter {
    private static final String PLAIN = "[A-Za-z0-9_-]+";

    /** This holds for a text with an entity or a character outside ASCII, whose words only the matcher can tell. */
    private static final String MAY_FOLD = "NOT regexp_like(t.text, '[ -%\\'-~]*+')";

    /** A longer query would make its statement slow to compile. */
    private static final int MOST_TERMS = 24;

    private Prefilter() {}

    /** Returns the test, which is empty or starts with AND. */
    static String condition(Query query) {
        return query.terms().count() > MOST_TERMS
                ? ""
                : query.<String>required(
                                term -> Optional.ofNullable(neededFor(term)).map(test -> "(" + test + ")"),
                                all -> "(" + String.join(" AND ", all) + ")",
                                any -> "(" + String.join(" OR ", any) + ")")
                        .map(test -> " AND " + test)
                        .orElse("");
    }

    private static @Nullable String neededFor(Query term) {
        if (term instanceof Query.Phrase phrase) {
            return hasWordOf(
                    Tokens.fold(phrase.words().stream().map(Query.Word::text).collect(joining(" "))));
        }
        if (term instanceof Query.Comparison field) {
            return field.count() == null
                    ? "t.extra IS KNOWN OR t.annotations IS KNOWN"
                    : "if_missing_or_null(t.%s %s %s, t.extra IS KNOWN)"
                            .formatted(
                                    field.name(),
                                    StringUtils.defaultIfEmpty(field.relation().sign, "="),
                                    field.value());
        }
        Query.Attribute attribute = (Query.Attribute) term;
        String value = attribute.value();
        boolean isPlain = value.matches(PLAIN);
        return switch (attribute.key()) {
            case FROM -> isPlain ? "ltrim(lower(t.author), '@') = '" + value + "'" : null;
            case TO -> "t.replyTo IS KNOWN OR " + hasWordOf(value);
            case SENTIMENT -> "t.sentiment = '" + value + "'";
            case TOPIC -> isPlain && !value.equals(Topic.ALL) ? "array_contains(t.topics, '" + value + "')" : null;
            // Hebrew and Indonesian have a second code, which starts with an i. A longer tag may be a name.
            case LANG ->
                "length(t.lang) > 2 OR substr(lower(t.lang), 0, 1) IN ['i', '"
                        + Languages.codeOf(value).charAt(0) + "']";
            case URL -> "t.links IS KNOWN OR " + hasWordOf(value);
            case HAS -> "t.links IS KNOWN OR contains(t.text, '/') OR " + hasWordOf("www");
            case IS ->
                term.equals(Query.Attribute.RETWEET)
                        ? "t.retweetOf IS KNOWN OR contains(t.text, 'RT @')"
                        : term.equals(Query.Attribute.EXCLUDED) ? "t.excluded IS KNOWN" : null;
        };
    }

    private static String hasWordOf(String lower) {
        String longest = Stream.of(lower.split("[^a-z0-9_]", -1))
                .max(Comparator.comparing(String::length))
                .orElse("");
        return longest.isEmpty() && lower.chars().allMatch(c -> c < 0x80)
                ? "length(t.text) >= 0"
                : "CASE WHEN " + (longest.isEmpty() ? "false" : "contains(lower(t.text), '" + longest + "')")
                        + " THEN true ELSE " + MAY_FOLD + " END";
    }
}
