package dev.tweetstorm.query;

import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.Dates;
import dev.tweetstorm.tweets.read.ReadOptions;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rewrites the spellings that mean one thing in SQL, and silently another in SQL++. */
final class SqlSpelling {
    private static final Pattern OFFSET_TIME = Pattern.compile(".*\\d[T ]\\d.*[+-]\\d\\d(:?\\d\\d)?");
    private static final Map<String, String> FOR_MISSING_TOO = Map.of(
            "ifnull",
            "if_missing_or_null",
            "if_null",
            "if_missing_or_null",
            "isnull",
            "is_unknown",
            "is_null",
            "is_unknown");
    private static final Set<String> OF_LISTS = Set.of("len", "array_length", "array_count", "array_contains");

    private final String sql;
    private final List<Token> tokens;

    SqlSpelling(String sql) {
        this.sql = sql;
        tokens = Token.of(sql);
    }

    private Token at(int place) {
        return place >= 0 && place < tokens.size() ? tokens.get(place) : Token.NONE;
    }

    /** Returns whether it is one statement that only reads. */
    boolean isRead() {
        return at(0).is("SELECT", "WITH", "FROM", "(")
                && IntStream.range(0, tokens.size() - 1)
                        .noneMatch(place -> at(place).is(";"));
    }

    boolean names(Set<String> views) {
        return tokens.stream().anyMatch(token -> token.isName() && views.contains(token.text()));
    }

    /** @param missingIsNull whether a field that a post lacks is to count as null, and as an empty list of topics */
    String rewritten(boolean missingIsNull) {
        StringBuilder changed = new StringBuilder(sql);
        for (int place = tokens.size() - 1; place >= 0; place--) {
            rewriteTime(place, changed);
            if (missingIsNull) {
                rewriteNull(place, changed);
            }
            // A function in FROM needs an alias.
            if (at(place).is(")")
                    && callAround(place - 1).equals("TweetsBetween")
                    && at(openAround(place - 1) - 2).is("FROM")
                    && !at(place + 1).is("AS")
                    && !at(place + 1).isName()) {
                changed.insert(at(place).end(), " AS TweetsBetween");
            }
        }
        return changed.toString();
    }

    /** Returns the paths of more than one step under {@code extra}, such as user.followers_count. */
    Set<String> keptPaths() {
        return IntStream.range(0, tokens.size())
                .mapToObj(this::pathAt)
                .filter(path -> path.size() > 1)
                .map(path -> String.join(".", path))
                .collect(toSet());
    }

    private List<String> pathAt(int place) {
        List<String> steps = new ArrayList<>();
        for (int dot = place + 1;
                at(place).isName()
                        && at(place).text().equals("extra")
                        && at(dot).is(".")
                        && at(dot + 1).isName();
                dot += 2) {
            steps.add(at(dot + 1).text());
        }
        return steps;
    }

    /** Returns the statement with these paths as single names, which is how a field with dots in its name is kept. */
    String withFlatNames(Set<String> paths) {
        StringBuilder changed = new StringBuilder(sql);
        for (int place = tokens.size() - 1; place >= 0; place--) {
            List<String> path = pathAt(place);
            if (paths.contains(String.join(".", path))) {
                changed.replace(
                        at(place + 2).start(), at(place + 2 * path.size()).end(), "`" + String.join(".", path) + "`");
            }
        }
        return changed.toString();
    }

    /** AsterixDB's datetime() ignores an offset, and reads only one spelling. */
    private void rewriteTime(int place, StringBuilder changed) {
        Token token = at(place);
        if (token.kind() != Token.Kind.STRING) {
            return;
        }
        boolean inDatetime = at(place - 2).text().equalsIgnoreCase("datetime")
                && at(place - 1).is("(")
                && at(place + 1).is(")");
        boolean isBound = at(place - 1).is("(", ",")
                && at(place + 1).is(",", ")")
                && callAround(place).equals("TweetsBetween");
        boolean hasOffset = OFFSET_TIME.matcher(token.text()).matches();
        if (inDatetime || isBound) {
            try {
                long millis = new Dates(ReadOptions.DateOrder.UNKNOWN)
                        .millis(token.text().strip());
                changed.replace(token.start(), token.end(), "'" + Instant.ofEpochMilli(millis) + "'");
            } catch (DateTimeException e) {
                if (isBound || hasOffset) {
                    throw new UsageException("cannot read the time '" + token.text()
                            + "'; write it as 2015-02-22 or 2015-02-22T08:00:00-08:00");
                }
            }
        } else if (hasOffset && callAround(place).equalsIgnoreCase("parse_datetime")) {
            throw new UsageException("parse_datetime() ignores the offset in '" + token.text() + "'; use datetime()");
        }
    }

    private void rewriteNull(int place, StringBuilder changed) {
        Token token = at(place);
        String function = FOR_MISSING_TOO.get(token.text().toLowerCase(Locale.ROOT));
        if (token.is("NULL")
                && (at(place - 1).is("IS")
                        || (at(place - 1).is("NOT") && at(place - 2).is("IS")))) {
            changed.replace(token.start(), token.end(), "UNKNOWN");
        } else if (function != null && token.isName() && at(place + 1).is("(")) {
            changed.replace(token.start(), token.end(), function);
        } else if (token.isName()
                && token.text().equals("topics")
                && !at(place + 1).is(".", "[", "(")) {
            int start = at(place - 1).is(".") && at(place - 2).isName() ? place - 2 : place;
            if (at(start - 1).is("IN")
                    || (at(start - 1).is("(")
                            && OF_LISTS.contains(at(start - 2).text().toLowerCase(Locale.ROOT)))) {
                changed.insert(token.end(), ", [])").insert(at(start).start(), "if_missing(");
            }
        }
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
}
