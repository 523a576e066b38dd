package dev.tweetstorm.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.Field;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed query. {@link PostMatcher} gives it its meaning. Its {@code toString} spells out every operator, and parses to the same query. */
public sealed interface Query {
    /** What bare words side by side mean. */
    enum Dialect {
        /** A post must have all of them. */
        SEARCH,
        /** They are a phrase. */
        TOPIC
    }

    /** Says what is wrong with a term in the place where a query is used, such as a field that no post has. */
    interface Check {
        Check NONE = term -> Optional.empty();

        Optional<String> objectionTo(Query term);
    }

    /** @throws UsageException with the place of the first mistake, and a guess at what was meant */
    static Query parse(String text, Dialect dialect) {
        return parse(text, dialect, Check.NONE, remark -> {});
    }

    /** @param remarks is told where a sound query may not mean what its writer thinks */
    static Query parse(String text, Dialect dialect, Check check, Consumer<String> remarks) {
        return new Parser(text, dialect, check).parse(remarks);
    }

    /** Returns the parts of a topic between its outermost commas, as they were typed. */
    static List<String> alternatives(String topic) {
        return new Lexer(topic, Dialect.TOPIC).alternatives();
    }

    /** Returns a query for the posts that have this text, whatever signs are in it. */
    static Query literal(String text) {
        return Links.start(text.getBytes(UTF_8), 0, text.getBytes(UTF_8).length) < text.getBytes(UTF_8).length
                ? new Attribute(Key.URL, text)
                : new Phrase(Stream.of(text.strip().split("(?U)\\s+", -1))
                        .map(word -> new Word(word, false))
                        .toList());
    }

    /** Returns whether a post can match by lacking this. */
    default boolean negates(Query term) {
        return this instanceof Not
                ? uses(term)
                : (this instanceof And all ? all.parts : this instanceof Or any ? any.parts : List.<Query>of())
                        .stream().anyMatch(part -> part.negates(term));
    }

    /** Returns the phrases, attributes and comparisons in it. */
    default Stream<Query> terms() {
        return Stream.of(this);
    }

    /** Returns the fields that it reads, beside the text and the sentiment. */
    default Stream<Field> fields() {
        return terms().flatMap(term -> term instanceof Phrase ? Stream.empty() : term.fields());
    }

    default boolean uses(Query term) {
        return terms().anyMatch(term::equals);
    }

    default boolean uses(Key key) {
        return terms().anyMatch(term -> term instanceof Attribute attribute && attribute.key == key);
    }

    /**
     * Translates what every match must have, for an index. The result is empty if a match need have nothing that {@code ofTerm} can express.
     *
     * @param all joins conditions that must all hold, as {@code any} does those of which one must
     */
    default <T> Optional<T> required(
            Function<Query, Optional<T>> ofTerm, Function<List<T>, T> all, Function<List<T>, T> any) {
        return ofTerm.apply(this);
    }

    record Or(List<Query> parts) implements Query {
        @Override
        public Stream<Query> terms() {
            return parts.stream().flatMap(Query::terms);
        }

        @Override
        public <T> Optional<T> required(
                Function<Query, Optional<T>> ofTerm, Function<List<T>, T> all, Function<List<T>, T> any) {
            List<T> each = requiredBy(parts, ofTerm, all, any);
            return each.size() < parts.size() ? Optional.empty() : Optional.of(any.apply(each));
        }

        @Override
        public String toString() {
            return parts.stream().map(Query::nested).collect(joining(" OR "));
        }
    }

    record And(List<Query> parts) implements Query {
        @Override
        public Stream<Query> terms() {
            return parts.stream().flatMap(Query::terms);
        }

        @Override
        public <T> Optional<T> required(
                Function<Query, Optional<T>> ofTerm, Function<List<T>, T> all, Function<List<T>, T> any) {
            return Optional.of(requiredBy(parts, ofTerm, all, any))
                    .filter(each -> !each.isEmpty())
                    .map(all);
        }

        @Override
        public String toString() {
            return parts.stream().map(Query::nested).collect(joining(" AND "));
        }
    }

    record Not(Query part) implements Query {
        @Override
        public Stream<Query> terms() {
            return part.terms();
        }

        @Override
        public <T> Optional<T> required(
                Function<Query, Optional<T>> ofTerm, Function<List<T>, T> all, Function<List<T>, T> any) {
            return Optional.empty();
        }

        @Override
        public String toString() {
            return "NOT " + nested(part);
        }
    }

    /** Each side is a phrase or a choice of phrases. They come in either order, with at most {@code words} words between them. */
    record Near(Query left, Query right, int words) implements Query {
        @Override
        public Stream<Query> terms() {
            return Stream.concat(left.terms(), right.terms());
        }

        @Override
        public <T> Optional<T> required(
                Function<Query, Optional<T>> ofTerm, Function<List<T>, T> all, Function<List<T>, T> any) {
            return new And(List.of(left, right)).required(ofTerm, all, any);
        }

        @Override
        public String toString() {
            return nested(left) + " NEAR/" + words + " " + nested(right);
        }
    }

    /** A run of text with no space in it. If it is a prefix, its last word may go on. */
    record Word(String text, boolean isPrefix) {}

    /** One or more words, with nothing but white space between them. */
    record Phrase(List<Word> words) implements Query {
        /** Returns the tokens that a post must have whole. */
        public Tokens wholeTokens() {
            return Tokens.of(words.stream()
                    .filter(word -> !word.isPrefix)
                    .map(Word::text)
                    .collect(joining(" ")));
        }

        @Override
        public String toString() {
            String text = words.stream()
                    .map(word -> escaped(word.text) + (word.isPrefix ? "*" : ""))
                    .collect(joining(" "));
            return text.matches("(?U)(?!AND$|OR$|NOT$|NEAR)[#@$]?[\\w\\p{So}][\\w\\p{So}'’&.+-]*\\*?")
                    ? text
                    : '"' + text + '"';
        }
    }

    /** The operators that take a name or a word. */
    enum Key {
        FROM,
        TO,
        LANG,
        TOPIC,
        SENTIMENT,
        URL,
        IS,
        HAS;

        String typed() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    record Attribute(Key key, String value) implements Query {
        public static final Attribute RETWEET = new Attribute(Key.IS, "retweet");
        public static final Attribute REPLY = new Attribute(Key.IS, "reply");
        public static final Attribute COPY = new Attribute(Key.IS, "copy");
        public static final Attribute EXCLUDED = new Attribute(Key.IS, "excluded");
        public static final Attribute LINKS = new Attribute(Key.HAS, "links");

        @Override
        public Stream<Field> fields() {
            return switch (key) {
                case FROM -> Stream.of(Field.AUTHOR);
                case TO -> Stream.of(Field.REPLY_TO);
                case LANG -> Stream.of(Field.LANG);
                case TOPIC -> Stream.of(Field.TOPICS);
                case SENTIMENT -> Stream.empty();
                case URL, HAS -> Stream.of(Field.LINKS);
                case IS -> Stream.of(Field.RETWEET_OF, Field.REPLY_TO, Field.EXCLUDED);
            };
        }

        @Override
        public String toString() {
            return key.typed() + ":" + quotedIfNeeded(value);
        }
    }

    /** The longer signs come first, as they are tried in this order. */
    enum Relation {
        AT_LEAST(">="),
        AT_MOST("<="),
        MORE(">"),
        LESS("<"),
        EQUAL(""),
        /** This is written with a * after the value. */
        STARTS_WITH("");

        public final String sign;

        Relation(String sign) {
            this.sign = sign;
        }
    }

    /** @param count one of {@link Field#COUNTS}, or null for the kept field of this name */
    record Comparison(@Nullable Field count, String name, Relation relation, String value) implements Query {
        @Override
        public Stream<Field> fields() {
            return count == null ? Stream.of(Field.EXTRA, Field.ANNOTATIONS) : Stream.of(count, Field.EXTRA);
        }

        @Override
        public String toString() {
            return (count == null && Operators.needsPrefix(name) ? Operators.KEPT : "") + name + ":" + relation.sign
                    + quotedIfNeeded(value) + (relation == Relation.STARTS_WITH ? "*" : "");
        }
    }

    private static <T> List<T> requiredBy(
            List<Query> parts,
            Function<Query, Optional<T>> ofTerm,
            Function<List<T>, T> all,
            Function<List<T>, T> any) {
        return parts.stream()
                .flatMap(part -> part.required(ofTerm, all, any).stream())
                .toList();
    }

    private static String nested(Query part) {
        return part instanceof Or || part instanceof And || part instanceof Near ? "(" + part + ")" : part.toString();
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\\\*" + Lexer.QUOTES + "]", "\\\\$0");
    }

    private static String quotedIfNeeded(String value) {
        return value.matches("(?U)[\\w.:/@-]+") ? value : '"' + escaped(value) + '"';
    }
}
