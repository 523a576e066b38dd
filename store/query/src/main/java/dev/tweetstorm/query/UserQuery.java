package dev.tweetstorm.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A statement as a user has typed it. */
public final class UserQuery {
    private static final Set<String> OF_POSTS = Set.copyOf(Field.NAMES);

    /** The fields of the views and datasets that users are told to query. */
    private static final Map<String, Set<String>> FIELDS = Map.of(
            "Tweets",
            OF_POSTS,
            "TweetLog",
            OF_POSTS,
            "TweetsBetween",
            OF_POSTS,
            "Trends",
            Set.of(
                    "corpus topic startsAt seconds count negative neutral positive observed mean low high forecast shift model shed highest lowest highestIn lowestIn latestIn"
                            .split(" ")),
            "DeadLetters",
            Set.of("id corpus source position item time cause message header record cut postId author".split(" ")),
            "Shed",
            Set.of("id corpus priorityClass startsAt seconds dropped deferred".split(" ")));

    private static final String OVERRIDE = ". To run it all the same, give --lenient";

    private final boolean isChecked;
    private final String typed;
    private final String sql;
    private final Optional<ParsedQuery> parsed;

    /**
     * @param strict whether a read fails on what AsterixDB ignores or only warns of, such as a comparison of a number
     *     with text
     * @throws UsageException if it has a mistake that shows without asking the database
     */
    public UserQuery(String typed, boolean strict) {
        this.typed = typed;
        SqlSpelling spelling = new SqlSpelling(typed);
        isChecked = strict && spelling.isRead();
        sql = spelling.rewritten(isChecked && spelling.names(FIELDS.keySet()));
        parsed = spelling.isRead() ? ParsedQuery.of(sql, FIELDS) : Optional.empty();
        parsed.map(query -> query.uses().position).ifPresent(mistake -> {
            throw new UsageException(mistake);
        });
        if (isChecked) {
            parsed.ifPresent(query -> requireSound(query.uses()));
        }
    }

    /** Returns the query in which extra.user.name means the kept field user.name, if the posts have it so. */
    public UserQuery forFieldsOf(Store store) throws IOException {
        SqlSpelling spelling = new SqlSpelling(typed);
        Set<String> flat = new HashSet<>();
        for (String path : spelling.isRead() ? spelling.keptPaths() : Set.<String>of()) {
            if (store.corpora().all().stream().anyMatch(corpus -> corpus.keep().contains(path))
                    || (!store.posts().hasKept(StringUtils.substringBefore(path, '.'))
                            && store.posts().hasKept(path))) {
                flat.add(path);
            }
        }
        return flat.isEmpty() ? this : new UserQuery(spelling.withFlatNames(flat), isChecked);
    }

    /** Returns the names of the columns that it selects, in order. */
    public List<String> columns() {
        return parsed.map(ParsedQuery::columns).orElse(List.of());
    }

    /** Runs the statement, and throws if the answer would be wrong, so hold the results back until it returns. */
    public void run(Store store, Consumer<JsonNode> results, Consumer<String> notices) throws IOException {
        if (isChecked && parsed.isPresent()) {
            requireStored(parsed.get().uses(), store, notices);
        }
        List<String> warnings = new ArrayList<>();
        store.query(sql, results, warnings::add);
        if (isChecked && parsed.isEmpty()) {
            notices.accept("The query's fields were not checked, as it has syntax of a later AsterixDB");
        }
        for (String warning : warnings) {
            if (isChecked && warning.startsWith("ASX00")) {
                throw new UserException("the answer would be wrong, as AsterixDB takes a value for unknown: " + warning
                        + adviceOn(warning) + ". To see it all the same, give --lenient");
            }
            // AsterixDB warns of a cross product in many plans of its own.
            if (!warning.startsWith("HYR10007")) {
                notices.accept("AsterixDB warns: " + warning);
            }
        }
    }

    private static String adviceOn(String warning) {
        return warning.contains("datetime")
                ? ". Write a time as datetime('2015-02-22T00:00:00Z'), or use TweetsBetween('2015-02-22', '2015-02-23')"
                : warning.contains("array")
                        ? ". To look in a list, write 'united' IN topics"
                        : warning.contains("string") ? ". Text needs quotes, and an id is text, as in id = '5703'" : "";
    }

    /** AsterixDB takes a field that no record has for a missing value, with no warning. */
    private static void requireSound(FieldUses uses) {
        uses.unknown.forEach((name, fields) -> {
            throw new UsageException("there is no field " + name
                    + inAnotherCase(name, fields)
                            .orElse("; the fields are " + String.join(", ", new TreeSet<>(fields))
                                    + (fields.contains("extra") ? ", and a kept one is extra.NAME" : ""))
                    + OVERRIDE);
        });
        List<String> labels =
                Stream.of(Sentiment.values()).map(Sentiment::label).toList();
        for (String value : uses.values.getOrDefault("sentiment", Set.of())) {
            if (!labels.contains(value)) {
                throw new UsageException("no sentiment is '" + value + "'; they are " + String.join(", ", labels));
            }
        }
        if (!uses.mistakes.isEmpty()) {
            throw new UsageException(uses.mistakes.get(0));
        }
    }

    private static Optional<String> inAnotherCase(String name, Collection<String> known) {
        return known.stream()
                .filter(name::equalsIgnoreCase)
                .findAny()
                .map(right -> "; letter case counts, so write " + right);
    }

    private static void requireStored(FieldUses uses, Store store, Consumer<String> notices) throws IOException {
        for (String name : uses.kept) {
            if (!store.posts().hasKept(name)) {
                throw new UsageException("no post has the field extra." + name
                        + "; check its letter case, or run the source again with --keep");
            }
        }
        if (Stream.of("corpus", "topic", "topics")
                .anyMatch(field -> !uses.values.getOrDefault(field, Set.of()).isEmpty())) {
            List<Corpus> corpora = store.corpora().all();
            List<String> topics = Stream.concat(
                            Stream.of(Topic.ALL), corpora.stream().flatMap(corpus -> corpus.topicNames().stream()))
                    .toList();
            requireNamed(uses, "corpus", corpora.stream().map(Corpus::id).toList(), notices);
            requireNamed(uses, "topic", topics, notices);
            requireNamed(uses, "topics", topics, notices);
        }
    }

    /** A name that is unknown may be added later, so it is refused only if it differs from a known one in letter case. */
    private static void requireNamed(FieldUses uses, String field, List<String> names, Consumer<String> notices) {
        for (String value : uses.values.getOrDefault(field, Set.of())) {
            if (!names.contains(value)) {
                String named = (field.equals("corpus") ? field : "topic") + " '" + value + "'";
                inAnotherCase(value, names).ifPresent(advice -> {
                    throw new UsageException("there is no " + named + advice + OVERRIDE);
                });
                notices.accept("There is no " + named);
            }
        }
    }
}
