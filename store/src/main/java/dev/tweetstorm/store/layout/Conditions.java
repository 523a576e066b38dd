package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.model.Filter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says in SQL++ what a {@link Filter} says. Each condition starts with AND, and takes its values from {@link #parameters}. */
public record Conditions(Filter filter) {
    /** This is the time of a post {@code t} in a record {@code b}. */
    static final String TIME = "if_missing_or_null(t.createdAt, datetime(t.arrivedAt), b.arrivedAt)";

    /** This holds for such a post if it came from a file with no time of its own. */
    static final String UNDATED = "(t.createdAt IS UNKNOWN AND (t.archived IS KNOWN OR b.archived IS KNOWN))";

    /** Returns the condition on a slice {@code x}. */
    String onSlice() {
        return when(filter.onlyChecked, "x.checked IS KNOWN")
                + WordFilter.condition(new Query.And(Stream.concat(
                                Stream.ofNullable(filter.topic).map(name -> new Query.Attribute(Query.Key.TOPIC, name)),
                                filter.parsedQuery().stream())
                        .toList()));
    }

    /** Returns the conditions on a record {@code b}, which rule it out before its posts are read. */
    String onRecord() {
        return when(filter.from != null, "b.latest >= " + time("from"))
                + when(filter.to != null, "b.earliest < " + time("to"))
                + when(filter.topic != null, "contains(b.scores, $topic)");
    }

    /** Returns the conditions on a post {@code t} in a record {@code b}. A post that meets them has yet to pass the {@link QueryMatcher}. */
    String onPost() {
        return when(!filter.ids.isEmpty(), "array_contains($ids, t.id)")
                + when(!filter.authors.isEmpty(), isAuthor("t"))
                + when(filter.topic != null, "array_contains(t.topics, $topic)")
                + when(filter.sentiment != null, onTopic("t", "sentiment") + " = $sentiment")
                + when(filter.lang != null, "(lower(t.lang) = $lang OR starts_with(lower(t.lang), $lang || '-'))")
                + when(filter.from != null, TIME + " >= " + time("from"))
                + when(filter.to != null, TIME + " < " + time("to"))
                + when(filter.from != null || filter.to != null, "NOT " + UNDATED)
                + when(filter.storedBefore != null, "if_missing(t.storedAt, b.storedAt) < " + time("before"))
                + when(filter.onlyChecked, "(t.checked IS KNOWN OR t.drawn IS KNOWN)")
                + when(filter.withoutExcluded, "t.excluded IS MISSING")
                + filter.parsedQuery().map(Prefilter::condition).orElse("");
    }

    /** Returns the sentiment or the score of a post, towards the filter's topic if it has one. */
    public String onTopic(String post, String field) {
        return filter.topic == null
                ? post + "." + field
                : "if_missing_or_null(%s.towards.`%s`.%s, %1$s.%3$s)"
                        .formatted(post, filter.topic.replaceAll("[^\\w-]", ""), field);
    }

    private static String isAuthor(String row) {
        return "array_contains($authors, ltrim(lower(" + row + ".author), '@'))";
    }

    /** Returns the conditions on a dead letter {@code d} that is known to meet them. */
    public String onLetter() {
        return onLetterButItsPost()
                + when(!filter.ids.isEmpty(), "array_contains($ids, d.postId)")
                + when(!filter.authors.isEmpty(), isAuthor("d"));
    }

    /** Returns the conditions on a letter whose id or author is not known, and whose record holds what is wanted somewhere. */
    public String onUncertainLetter() {
        return onLetterButItsPost()
                + when(
                        !filter.ids.isEmpty(),
                        "(CASE WHEN d.postId IS KNOWN THEN array_contains($ids, d.postId) ELSE regexp_contains(d.record, $anyId) END)")
                + when(
                        !filter.authors.isEmpty(),
                        "(CASE WHEN d.author IS KNOWN THEN " + isAuthor("d")
                                + " ELSE regexp_contains(d.record, $anyAuthor) END)")
                + " AND (" + (filter.ids.isEmpty() ? "false" : "d.postId IS UNKNOWN") + " OR "
                + (filter.authors.isEmpty() ? "false" : "d.author IS UNKNOWN") + ")";
    }

    private String onLetterButItsPost() {
        return when(filter.query != null, "d.id IS UNKNOWN")
                + when(!filter.letters.isEmpty(), "array_contains($letters, d.id)")
                + when(filter.corpus != null, "d.corpus = $corpus")
                + when(filter.storedBefore != null, "d.time < " + time("before"))
                + when(filter.cause != null, "d.cause = $cause")
                + when(filter.source != null, "d.source = $source");
    }

    public Map<String, Object> parameters() {
        Map<String, Object> values =
                new HashMap<>(Map.of("ids", filter.ids, "authors", filter.authors, "letters", filter.letters));
        values.put("corpus", filter.corpus);
        values.put("topic", filter.topic);
        values.put("sentiment", filter.sentiment);
        values.put("lang", filter.lang);
        values.put("from", filter.from);
        values.put("to", filter.to);
        values.put("before", filter.storedBefore);
        values.put("cause", filter.cause);
        values.put("source", filter.source);
        // A Bluesky record has only the last part of its post's address.
        values.put("anyId", anyOf(filter.ids.stream().map(id -> id.substring(id.lastIndexOf('/') + 1))));
        values.put("anyAuthor", anyOf(filter.authors.stream()));
        values.values().removeIf(Objects::isNull);
        return values;
    }

    private static String anyOf(Stream<String> words) {
        return words.map(Pattern::quote).collect(joining("|", "(?iu)(?<![A-Za-z0-9_])(", ")(?![A-Za-z0-9_])"));
    }

    private static String time(String parameter) {
        return "datetime_from_unix_time_in_ms($" + parameter + ")";
    }

    private static String when(boolean given, String condition) {
        return given ? " AND " + condition : "";
    }
}
