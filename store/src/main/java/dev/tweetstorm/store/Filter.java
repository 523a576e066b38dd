package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.JsonBytes;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which posts and dead letters a command is about. All conditions must hold, and one that is null or empty is none. */
public record Filter(
        @Nullable String corpus,
        List<String> ids,
        List<String> authors,
        @Nullable Instant storedBefore,
        @Nullable String cause,
        @Nullable String source) {
    public Filter {
        authors = authors.stream()
                .map(author -> author.replaceFirst("^@", "").toLowerCase(Locale.ROOT))
                .toList();
    }

    public static Filter ofPosts(
            @Nullable String corpus, List<String> ids, List<String> authors, @Nullable Instant storedBefore) {
        return new Filter(corpus, ids, authors, storedBefore, null, null);
    }

    public static Filter ofLetters(@Nullable String corpus, @Nullable String cause, @Nullable String source) {
        return new Filter(corpus, List.of(), List.of(), null, cause, source);
    }

    /** Whether it can take some of a record's posts and leave others. */
    boolean namesPosts() {
        return !ids.isEmpty() || !authors.isEmpty();
    }

    String inCorpus(String record) {
        return when(corpus != null, record + ".corpus = $corpus");
    }

    String isOld(String time) {
        return when(storedBefore != null, time + " < datetime_from_unix_time_in_ms($before)");
    }

    /** On a post {@code t}. It is never unknown, or its negation would drop the posts that have no author. */
    String onPost() {
        return when(!ids.isEmpty(), "array_contains($ids, t.id)") + " AND "
                + when(
                        !authors.isEmpty(),
                        "array_contains($authors, ltrim(lower(if_missing_or_null(t.author, '')), '@'))");
    }

    /** On a dead letter {@code d}. Only that of a post which could be read has an id and an author, in JSON that the server may be unable to parse. */
    String onLetter() {
        return String.join(
                " AND ",
                inCorpus("d"),
                isOld("d.time"),
                when(cause != null, "d.cause = $cause"),
                when(source != null, "d.source = $source"),
                when(namesPosts(), "d.cause IN ['refused', 'unscorable']"),
                when(!ids.isEmpty(), "regexp_contains(d.record, $idPattern)"),
                when(!authors.isEmpty(), "regexp_contains(d.record, $authorPattern, 'i')"));
    }

    Map<String, Object> parameters() {
        Map<String, Object> values = new HashMap<>(Map.of("ids", ids, "authors", authors));
        values.put("corpus", requireNonNullElse(corpus, ""));
        values.put("cause", requireNonNullElse(cause, ""));
        values.put("source", requireNonNullElse(source, ""));
        values.put("before", storedBefore == null ? 0 : storedBefore.toEpochMilli());
        values.put("idPattern", "^\\{\"id\":" + anyOf(ids.stream()));
        values.put(
                "authorPattern", ",\"author\":" + anyOf(authors.stream().flatMap(name -> Stream.of(name, "@" + name))));
        return values;
    }

    private static String when(boolean given, String condition) {
        return given ? condition : "true";
    }

    private static String anyOf(Stream<String> strings) {
        return strings.map(each -> Pattern.quote(
                        new String(new JsonBytes(64, true).string(each).toByteArray(), UTF_8)))
                .collect(joining("|", "(?:", ")"));
    }
}
