package dev.tweetstorm.search;

import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Cuts a query into its words, phrases and operators. */
final class Lexer {
    static final int LONGEST = 100_000;

    /** Word processors and phones turn straight quotes into these. */
    static final String QUOTES = "\"“”„";

    enum Symbol {
        WORD,
        QUOTED,
        /** A name and its colon. */
        FIELD,
        OPEN,
        CLOSE,
        COMMA,
        AND,
        OR,
        NOT,
        MINUS,
        NEAR,
        END
    }

    /** @param text as it was typed, but for a phrase's quotes and a field's colon */
    record Lexeme(Symbol symbol, String text, int start, int end) {}

    private static final Pattern FIELD = Pattern.compile("(?U)(?!(?i)https?:/)[\\p{L}_][\\w.-]*+:");
    private static final Pattern THOUSANDS = Pattern.compile(",\\d{3}(?!\\d)");
    private static final Pattern NUMBER_SO_FAR = Pattern.compile("[<>=+\\p{Sc}-]{0,2}\\d{1,3}(,\\d{3}){0,6}");
    private static final int SHOWN = 30;

    final List<Lexeme> lexemes = new ArrayList<>();
    private final String query;
    private final Query.Dialect dialect;

    Lexer(String query, Query.Dialect dialect) {
        this.query = query;
        this.dialect = dialect;
        if (query.length() > LONGEST) {
            throw new UsageException(String.format(
                    Locale.ROOT, "a query may have %,d characters at most, not %,d", LONGEST, query.length()));
        }
        Matcher field = FIELD.matcher(query);
        for (int at = 0; at < query.length(); ) {
            if (Folding.isSpace(query.charAt(at))) {
                at++;
            } else {
                Lexeme next = next(at, field);
                lexemes.add(next);
                at = next.end;
            }
        }
        lexemes.add(new Lexeme(Symbol.END, "", query.length(), query.length()));
    }

    private Lexeme next(int start, Matcher field) {
        char first = query.charAt(start);
        Lexeme before = lexemes.isEmpty() ? null : lexemes.get(lexemes.size() - 1);
        boolean isValue = before != null && before.symbol == Symbol.FIELD && before.end == start;
        if (QUOTES.indexOf(first) >= 0) {
            return quoted(start);
        }
        Symbol sign =
                switch (first) {
                    case '(' -> Symbol.OPEN;
                    case ')' -> Symbol.CLOSE;
                    case ',' -> Symbol.COMMA;
                    case '-', '–', '−' ->
                        !isValue && start + 1 < query.length() && !Folding.isSpace(query.charAt(start + 1))
                                ? Symbol.MINUS
                                : null;
                    default -> null;
                };
        if (sign != null) {
            return new Lexeme(sign, String.valueOf(first), start, start + 1);
        }
        if (!isValue && field.region(start, query.length()).lookingAt()) {
            return new Lexeme(Symbol.FIELD, query.substring(start, field.end() - 1), start, field.end());
        }
        int end = start + 1;
        while (end < query.length() && isInWord(start, end, isValue)) {
            end++;
        }
        String word = query.substring(start, end);
        Symbol symbol = isValue
                ? Symbol.WORD
                : word.matches("AND|OR|NOT")
                        ? Symbol.valueOf(word)
                        : word.matches("NEAR|(?i:near)/.*") ? Symbol.NEAR : Symbol.WORD;
        return new Lexeme(symbol, word, start, end);
    }

    private boolean isInWord(int start, int at, boolean isValue) {
        char c = query.charAt(at);
        if (c == ',') {
            return (isValue || dialect == Query.Dialect.SEARCH)
                    && NUMBER_SO_FAR.matcher(query).region(start, at).matches()
                    && THOUSANDS.matcher(query).region(at, query.length()).lookingAt();
        }
        return !Folding.isSpace(c) && c != '(' && c != ')' && QUOTES.indexOf(c) < 0;
    }

    private Lexeme quoted(int start) {
        for (int at = start + 1; at < query.length(); at += query.charAt(at) == '\\' ? 2 : 1) {
            if (QUOTES.indexOf(query.charAt(at)) >= 0) {
                return new Lexeme(Symbol.QUOTED, query.substring(start + 1, at), start, at + 1);
            }
        }
        throw mistake(
                start, "this quote is not closed; add another, or write \\\" inside a phrase to find the sign itself");
    }

    List<String> alternatives() {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (Lexeme each : lexemes) {
            depth += each.symbol == Symbol.OPEN ? 1 : each.symbol == Symbol.CLOSE ? -1 : 0;
            if (each.symbol == Symbol.END || (each.symbol == Symbol.COMMA && depth == 0)) {
                parts.add(query.substring(start, each.start).strip());
                start = each.end;
            }
        }
        return parts.stream().filter(part -> !part.isEmpty()).toList();
    }

    UsageException mistake(int at, String what) {
        String shown = StringUtils.abbreviate(query, "…", Math.max(0, at - SHOWN), 3 * SHOWN)
                .replaceAll("\\p{Cc}", " ");
        return new UsageException("in the query '" + Utf8.wellFormed(shown) + "', at "
                + (at == query.length() ? "its end" : "character " + (query.codePointCount(0, at) + 1)) + ": " + what);
    }
}
