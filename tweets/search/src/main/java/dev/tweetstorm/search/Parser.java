package dev.tweetstorm.search;

import dev.tweetstorm.search.Lexer.Lexeme;
import dev.tweetstorm.search.Lexer.Symbol;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Parses one query, by recursive descent.
 *
 * <pre>
 * any   = all { ("OR" | ",") all }
 * all   = unary { ["AND"] unary }
 * unary = ("NOT" | "-") unary | atom ["NEAR/n" atom]
 * atom  = "(" any ")" | phrase | field ":" (value | "(" value { ("OR" | ",") value } ")")
 * </pre>
 */
final class Parser {
    static final int DEEPEST = 32;

    private static final Set<Symbol> STARTS =
            EnumSet.of(Symbol.WORD, Symbol.QUOTED, Symbol.FIELD, Symbol.OPEN, Symbol.NOT, Symbol.MINUS);

    private final Lexer lexer;
    private final Query.Dialect dialect;
    private final Query.Check check;
    private final Set<String> doubts = new LinkedHashSet<>();
    private int next;
    private int depth;

    Parser(String text, Query.Dialect dialect, Query.Check check) {
        lexer = new Lexer(text, dialect);
        this.dialect = dialect;
        this.check = check;
    }

    Query parse(Consumer<String> remarks) {
        Query query = any();
        if (peek().symbol() != Symbol.END) {
            throw mistake(peek(), "this ) closes nothing; remove it, or put the text in double quotes");
        }
        if (!doubts.isEmpty()) {
            remarks.accept(String.join(" ", doubts) + " The query is read as " + Utf8.shortened(query.toString(), 500));
        }
        return query;
    }

    private Lexeme peek() {
        return lexer.lexemes.get(next);
    }

    private Lexeme take() {
        return lexer.lexemes.get(next++);
    }

    private boolean skip(Symbol symbol) {
        boolean isThere = peek().symbol() == symbol;
        next += isThere ? 1 : 0;
        return isThere;
    }

    /** Spare commas mean nothing, as at the end of a list. */
    private boolean skipCommas() {
        int before = next;
        while (peek().symbol() == Symbol.COMMA) {
            next++;
        }
        return next > before && peek().symbol() != Symbol.END && peek().symbol() != Symbol.CLOSE;
    }

    private boolean touches() {
        return peek().start() == lexer.lexemes.get(next - 1).end();
    }

    private UsageException mistake(Lexeme place, String what) {
        return lexer.mistake(place.start(), what);
    }

    private Query any() {
        List<Query> parts = new ArrayList<>();
        boolean isMixed = false;
        skipCommas();
        do {
            List<Query> all = all();
            isMixed |= all.size() > 1;
            parts.add(all.size() == 1 ? all.get(0) : new Query.And(all));
        } while (skip(Symbol.OR) || skipCommas());
        if (isMixed && parts.size() > 1) {
            doubts.add("AND and NOT bind more tightly than OR and commas, unless parentheses say otherwise.");
        }
        return parts.size() == 1 ? parts.get(0) : new Query.Or(parts);
    }

    private List<Query> all() {
        List<Query> parts = new ArrayList<>();
        do {
            parts.add(unary(true));
        } while (skip(Symbol.AND) || STARTS.contains(peek().symbol()));
        return parts;
    }

    /** @param takesPhrase false after a minus, which applies to one word */
    private Query unary(boolean takesPhrase) {
        Lexeme first = peek();
        if (skip(Symbol.NOT) || skip(Symbol.MINUS)) {
            if (first.symbol() == Symbol.MINUS && peek().symbol() == Symbol.MINUS) {
                throw mistake(first, "one minus leaves a word out; to find dashes, put them in double quotes");
            }
            Query part = deeper(first, () -> unary(first.symbol() == Symbol.NOT));
            return part instanceof Query.Not twice ? twice.part() : new Query.Not(part);
        }
        Query left = atom(takesPhrase);
        if (peek().symbol() != Symbol.NEAR) {
            return left;
        }
        Lexeme near = take();
        if (!near.text().matches("(?i)near/\\d{1,3}")) {
            throw mistake(near, "NEAR needs the most words that may lie between, from 0 to 999, as in NEAR/3");
        }
        Query right = atom(true);
        if (!isChoiceOfPhrases(left) || !isChoiceOfPhrases(right) || peek().symbol() == Symbol.NEAR) {
            throw mistake(
                    near,
                    "each side of NEAR must be a word, a phrase or a choice of those, as in (bag OR case) NEAR/3 lost");
        }
        return new Query.Near(left, right, Integer.parseInt(near.text().substring("NEAR/".length())));
    }

    private static boolean isChoiceOfPhrases(Query query) {
        return query instanceof Query.Phrase
                || (query instanceof Query.Or choice && choice.parts().stream().allMatch(Parser::isChoiceOfPhrases));
    }

    private Query deeper(Lexeme place, Supplier<Query> inner) {
        if (++depth > DEEPEST) {
            throw mistake(place, "a query may nest " + DEEPEST + " levels at most");
        }
        Query query = inner.get();
        depth--;
        return query;
    }

    private Query atom(boolean takesPhrase) {
        Lexeme first = take();
        Query atom =
                switch (first.symbol()) {
                    case OPEN -> closed(first, deeper(first, this::any));
                    case FIELD -> field(first);
                    case QUOTED -> at(first, () -> Phrases.quoted(first.text()));
                    case WORD -> bare(first, takesPhrase && dialect == Query.Dialect.TOPIC);
                    default ->
                        throw mistake(
                                first,
                                lexer.lexemes.size() == 1
                                        ? "the query is empty"
                                        : first.symbol() == Symbol.END
                                                ? "a word is missing"
                                                : "a word is missing before " + first.text() + "; to find "
                                                        + first.text() + " itself, put it in double quotes");
                };
        Lexeme last = lexer.lexemes.get(next - 1);
        if (touches()
                && STARTS.contains(peek().symbol())
                && (last.symbol() != Symbol.CLOSE || peek().symbol() == Symbol.WORD)) {
            throw mistake(
                    peek(),
                    peek().text().startsWith("~")
                            ? "for words that are close to each other, write a NEAR/3 b"
                            : "a space is missing here; to find this text as it is, put all of it in double quotes");
        }
        return atom;
    }

    private Query closed(Lexeme open, Query inner) {
        if (!skip(Symbol.CLOSE)) {
            throw mistake(open, "this ( is not closed; add a ), or put the text in double quotes");
        }
        return inner;
    }

    private Query bare(Lexeme first, boolean takesPhrase) {
        List<Lexeme> run = new ArrayList<>(List.of(first));
        while (takesPhrase && peek().symbol() == Symbol.WORD) {
            run.add(take());
        }
        List<Query.Word> words = new ArrayList<>();
        for (Lexeme each : run) {
            words.add(at(each, () -> Phrases.bare(each.text(), run.size() > 1)));
            checkThousands(each);
            if (lexer.lexemes.size() > 2 && each.text().matches("(?i)and|or|not|-|&")) {
                doubts.add("'" + each.text()
                        + "' is taken as text; the operators are AND, OR, NOT and a minus just before a word.");
            }
        }
        if (!takesPhrase && dialect == Query.Dialect.TOPIC && peek().symbol() == Symbol.WORD) {
            doubts.add("A minus applies to one word; for a phrase, write -\"two words\".");
        }
        return at(first, () -> Phrases.of(words));
    }

    private Query field(Lexeme name) {
        Lexeme open = peek();
        if (!touches() || !skip(Symbol.OPEN)) {
            Query term = value(name, touches());
            checkNoListFollows(name);
            return term;
        }
        List<Query> values = new ArrayList<>();
        do {
            values.add(value(name, true));
        } while (skip(Symbol.OR) || skipCommas());
        if (STARTS.contains(peek().symbol()) || peek().symbol() == Symbol.AND) {
            throw mistake(peek(), "a field's values are joined by OR, and one with a space needs double quotes");
        }
        return closed(open, values.size() == 1 ? values.get(0) : new Query.Or(values));
    }

    /** In lang:en,es the second value would be a word. A topic is a list of alternatives, so there it may be meant. */
    private void checkNoListFollows(Lexeme name) {
        if (peek().symbol() != Symbol.COMMA) {
            return;
        }
        Lexeme after = lexer.lexemes.get(next + 1);
        if (after.symbol() != Symbol.WORD || after.text().startsWith("#")) {
            return;
        }
        String advice = "comma ends a field's value; for several values, write " + name.text() + ":(a OR b)";
        if (dialect == Query.Dialect.SEARCH && after.start() == peek().end()) {
            throw mistake(peek(), "a " + advice);
        }
        doubts.add("A " + advice + ".");
    }

    private void checkThousands(Lexeme word) {
        if (word.symbol() == Symbol.WORD && word.text().contains(",")) {
            doubts.add(word.text() + " is taken as one number; for alternatives, write OR.");
        }
    }

    private Query value(Lexeme name, boolean isInPlace) {
        Lexeme value = take();
        if (!isInPlace
                || (value.symbol() != Symbol.WORD && value.symbol() != Symbol.QUOTED)
                || value.text().isBlank()) {
            throw mistake(
                    name,
                    name.text()
                            + ": needs a value just after its colon; to find the text itself, put it in double quotes");
        }
        boolean isQuoted = value.symbol() == Symbol.QUOTED;
        boolean hasStar = isQuoted && touches() && peek().text().equals("*") && skip(Symbol.WORD);
        return at(name, () -> {
            Query term = isQuoted
                    ? Operators.term(
                            name.text(),
                            hasStar ? Query.Relation.STARTS_WITH : Query.Relation.EQUAL,
                            Phrases.unescaped(value.text()))
                    : Operators.term(name.text(), value.text());
            if (term instanceof Query.Comparison field
                    && field.count() == null
                    && field.relation() == Query.Relation.EQUAL) {
                checkThousands(value);
            }
            check.objectionTo(term).ifPresent(objection -> {
                throw new IllegalArgumentException(objection);
            });
            return term;
        });
    }

    /** Adds the place to the message of a term that is refused. */
    private <T> T at(Lexeme place, Supplier<T> term) {
        try {
            return term.get();
        } catch (IllegalArgumentException e) {
            throw mistake(place, String.valueOf(e.getMessage()));
        }
    }
}
