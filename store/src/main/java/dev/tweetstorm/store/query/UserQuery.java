package dev.tweetstorm.store.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.read.Dates;
import dev.tweetstorm.tweets.read.ReadOptions;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A statement as a user has typed it. */
public final class UserQuery {
    private static final Set<String> OF_POSTS = Set.of(
            "id text sentiment score createdAt lang author retweetOf topics extra corpus model storedAt".split(" "));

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
            Set.of("id corpus source position item time cause message header record cut".split(" ")),
            "Shed",
            Set.of("id corpus priorityClass startsAt seconds dropped deferred".split(" ")));

    private static final Pattern OFFSET_TIME = Pattern.compile(".*\\d[T ]\\d.*[+-]\\d\\d(:?\\d\\d)?");

    private final String sql;
    private final List<Token> tokens;

    public UserQuery(String sql) {
        this.sql = sql;
        tokens = Token.of(sql);
    }

    private Token at(int place) {
        return place >= 0 && place < tokens.size() ? tokens.get(place) : Token.NONE;
    }

    /** Whether it is one statement that only reads. */
    public boolean isRead() {
        return at(0).is("SELECT", "WITH", "FROM", "(")
                && IntStream.range(0, tokens.size() - 1)
                        .noneMatch(place -> at(place).is(";"));
    }

    /**
     * Runs it. Results that come before an error must not be shown.
     *
     * @param strict whether a read fails on what AsterixDB only warns of, such as a comparison of a number with text
     * @throws UserException if the answer would be wrong
     */
    public void run(Store store, boolean strict, Consumer<JsonNode> results, Consumer<String> notices)
            throws IOException {
        requireNoPositions();
        if (strict && isRead()) {
            requireKnownSentiments();
            requireKnownFields(store);
        }
        List<String> warnings = new ArrayList<>();
        store.query(asSent(), results, warnings::add);
        for (String warning : warnings) {
            if (strict && isRead() && warning.startsWith("ASX00")) {
                throw new UserException("the answer would be wrong, as AsterixDB takes a value for unknown: " + warning
                        + adviceOn(warning) + ". To see it all the same, give --lenient");
            }
            // It warns of a cross product in many plans of its own.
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

    /** With its times in UTC, as AsterixDB's datetime() ignores an offset and reads only one spelling, and with the alias that a function in FROM needs. */
    String asSent() {
        StringBuilder changed = new StringBuilder(sql);
        for (int place = tokens.size() - 1; place >= 0; place--) {
            Token token = at(place);
            boolean inDatetime = at(place - 2).text().equalsIgnoreCase("datetime")
                    && at(place - 1).is("(")
                    && at(place + 1).is(")");
            boolean isBound = at(place - 1).is("(", ",")
                    && at(place + 1).is(",", ")")
                    && callAround(place).equals("TweetsBetween");
            if (token.kind() == Token.Kind.STRING && (inDatetime || isBound)) {
                try {
                    changed.replace(
                            token.start(),
                            token.end(),
                            "'"
                                    + Instant.ofEpochMilli(new Dates(ReadOptions.DateOrder.UNKNOWN)
                                            .millis(token.text().strip()))
                                    + "'");
                } catch (DateTimeException e) {
                    if (isBound || OFFSET_TIME.matcher(token.text()).matches()) {
                        throw new UsageException("cannot read the time '" + token.text()
                                + "'; write it as 2015-02-22 or 2015-02-22T08:00:00-08:00");
                    }
                }
            } else if (token.kind() == Token.Kind.STRING
                    && callAround(place).equalsIgnoreCase("parse_datetime")
                    && OFFSET_TIME.matcher(token.text()).matches()) {
                throw new UsageException(
                        "parse_datetime() ignores the offset in '" + token.text() + "'; use datetime()");
            } else if (token.is(")")
                    && callAround(place - 1).equals("TweetsBetween")
                    && at(openAround(place - 1) - 2).is("FROM")
                    && !at(place + 1).is("AS")
                    && !at(place + 1).isName()) {
                changed.insert(token.end(), " AS TweetsBetween");
            }
        }
        return changed.toString();
    }

    private String callAround(int place) {
        return at(openAround(place)).is("(") ? at(openAround(place) - 1).text() : "";
    }

    private int openAround(int place) {
        int open = place;
        while (open >= 0 && at(open).depth() >= at(place).depth()) {
            open--;
        }
        return open;
    }

    /** SQL++ sorts and groups by the number itself. */
    void requireNoPositions() {
        Map<Integer, String> clauses = new HashMap<>();
        for (int place = 0; place < tokens.size(); place++) {
            Token token = at(place);
            if (token.is("BY")) {
                clauses.put(token.depth(), at(place - 1).text());
            } else if (token.is("SELECT", "FROM", "LIMIT", "HAVING", "LET", "UNION", ";")) {
                clauses.remove(token.depth());
            } else if (token.is("(", "[", "{")) {
                clauses.remove(token.depth() + 1);
            } else if (token.kind() == Token.Kind.NUMBER
                    && clauses.containsKey(token.depth())
                    && at(place - 1).is("BY", ",")
                    && at(place + 1)
                            .is(
                                    "", ",", ";", ")", "ASC", "DESC", "NULLS", "LIMIT", "OFFSET", "ORDER", "HAVING",
                                    "UNION")) {
                String clause = clauses.get(token.depth()) + " BY ";
                throw new UsageException(clause + token.text()
                        + " does not mean a column's position in SQL++; name the column, as in SELECT author, count(*) AS n ... "
                        + clause + (clause.startsWith("ORDER") ? "n" : "author"));
            }
        }
    }

    void requireKnownSentiments() {
        List<String> labels =
                Stream.of(Sentiment.values()).map(Sentiment::label).toList();
        for (int place = 0; place < tokens.size(); place++) {
            String value = at(place + 2).text();
            if (at(place).text().equals("sentiment")
                    && !at(place - 2).text().equals("extra")
                    && at(place + 1).is("=")
                    && at(place + 2).kind() == Token.Kind.STRING
                    && !labels.contains(value)
                    && !sources().isEmpty()) {
                throw new UsageException("no sentiment is '" + value + "'; they are " + String.join(", ", labels));
            }
        }
    }

    private List<String> sources() {
        return tokens.stream()
                .filter(Token::isName)
                .map(Token::text)
                .filter(FIELDS::containsKey)
                .distinct()
                .toList();
    }

    /** The names that stand for a value, and that neither the statement nor our datasets define. Those under {@code extra} start so. */
    List<String> unknownNames() {
        Set<String> known = new HashSet<>(sources());
        sources().forEach(source -> known.addAll(requireNonNull(FIELDS.get(source))));
        List<String> used = new ArrayList<>();
        for (int place = 0; place < tokens.size(); place++) {
            Token before = at(place - 1);
            Token after = at(place + 1);
            boolean defines = before.is("AS", "AT", "LET", "LETTING", "WITH")
                    || before.endsValue()
                    || (after.is("AS") && at(place + 2).is("("))
                    || (after.is("IN") && before.is("SOME", "ANY", "EVERY", ","))
                    || (after.is("=") && before.is(","));
            if (after.is(":") || (at(place).isName() && defines)) {
                known.add(at(place).text());
            } else if (at(place).isName() && !after.is("(") && !at(place).text().startsWith("$")) {
                boolean inExtra = before.is(".") && at(place - 2).text().equals("extra");
                boolean deeper = before.is(".")
                        && (at(place - 3).is(".")
                                || !at(place - 2).isName()
                                || at(place - 2).text().equals("extra"));
                if (inExtra || !deeper) {
                    used.add((inExtra ? "extra." : "") + at(place).text());
                }
            }
        }
        return used.stream().filter(name -> !known.contains(name)).distinct().toList();
    }

    /** AsterixDB takes a field that no record has for a missing value, with no warning. What other datasets hold is not known here. */
    private void requireKnownFields(Store store) throws IOException {
        List<String> unknown = sources().isEmpty() ? List.of() : unknownNames();
        if (unknown.isEmpty()
                || store.names().stream()
                        .anyMatch(name -> unknown.contains(name) && !name.equals(store.dataverseName()))) {
            return;
        }
        SortedSet<String> fields = sources().stream()
                .flatMap(source -> requireNonNull(FIELDS.get(source)).stream())
                .collect(toCollection(TreeSet::new));
        for (String name : unknown) {
            if (name.startsWith("extra.")) {
                if (!store.posts().hasKept(name.substring("extra.".length()))) {
                    throw new UsageException("no post has the field " + name
                            + "; check its letter case, or run the source again with --keep");
                }
            } else if (!name.equals(store.dataverseName()) && !isPartOfAResult(name)) {
                throw new UsageException("there is no field " + name
                        + fields.stream()
                                .filter(name::equalsIgnoreCase)
                                .findAny()
                                .map(field -> "; letter case counts, so write " + field)
                                .orElse("; the fields are " + String.join(", ", fields)
                                        + (fields.contains("extra") ? ", and a kept one is extra.NAME" : ""))
                        + ". To run it all the same, give --lenient");
            }
        }
    }

    /** A function's result or a kept object can have any fields, and can be given a name. */
    private boolean isPartOfAResult(String name) {
        Set<String> values = new HashSet<>();
        for (int place = 0; place < tokens.size(); place++) {
            if (at(place).isName() && at(place + 1).is("=") && at(place - 1).is("LET", "LETTING", ",")) {
                values.add(at(place).text());
            }
        }
        return IntStream.range(0, tokens.size())
                .anyMatch(place -> at(place).text().equals(name)
                        && at(place - 1).is(".")
                        && values.contains(at(place - 2).text()));
    }

    /** The names of the columns that it selects, in order. AsterixDB returns them in another, and leaves out those that a row lacks. */
    public List<String> columns() {
        int place = IntStream.range(0, tokens.size())
                        .filter(i -> at(i).is("SELECT") && at(i).depth() == 0)
                        .findFirst()
                        .orElse(tokens.size())
                + 1;
        place += at(place).is("DISTINCT", "ALL") ? 1 : 0;
        List<String> columns = new ArrayList<>();
        int unnamed = 0;
        for (int start = place;
                isRead() && place <= tokens.size() && !at(start).is("VALUE", "RAW", "ELEMENT");
                place++) {
            boolean ends = at(place).depth() <= 0
                    && at(place).is("", ";", "FROM", "WHERE", "LET", "GROUP", "ORDER", "LIMIT", "UNION");
            if (ends || (at(place).is(",") && at(place).depth() == 0)) {
                boolean isPath = tokens.subList(start, place).stream()
                        .allMatch(token -> token.depth() > 0 || token.isName() || token.is(".", "(", ")", "[", "]"));
                if (at(place - 1).isName()
                        && (isPath || at(place - 2).is("AS") || at(place - 2).endsValue())) {
                    columns.add(at(place - 1).text());
                } else if (!at(place - 1).is("*")) {
                    columns.add("$" + ++unnamed);
                }
                start = place + 1;
            }
            if (ends) {
                break;
            }
        }
        return columns;
    }
}
