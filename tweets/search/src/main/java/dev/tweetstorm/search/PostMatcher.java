package dev.tweetstorm.search;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Retweets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Tests a post against many queries at once, in time linear in its text. A query is evaluated only if one of its phrases is in the post, or if it
 * needs none. Only one thread may use it.
 */
public final class PostMatcher {
    /** A part of a query, which is asked about the current post. */
    private interface Test {
        /** @param hopeful whether to answer that it may hold, and not that it surely does, where a part of the post is not known yet */
        boolean holds(Searchable post, boolean hopeful);
    }

    private final List<String> names;
    private final List<Test> tests = new ArrayList<>();
    private final PhraseFinder phrases = new PhraseFinder();
    private final Tokens text = new Tokens();
    private final BitSet withoutPhrase = new BitSet();
    private final BitSet possible = new BitSet();

    /** Each query has two bits in each of these: one for its hopeful answer, and one for its sure one. */
    private final BitSet answered = new BitSet();

    private final BitSet answers = new BitSet();

    public PostMatcher(List<Query> queries) {
        this(queries, List.of());
    }

    /** @param names those by which {@code topic:} refers to the queries, in no cycle. Any other is looked for in the post's own topics */
    public PostMatcher(List<Query> queries, List<String> names) {
        this.names = names;
        for (Query query : queries) {
            boolean needsPhrase = query.<Query>required(
                            term -> Optional.of(term).filter(Query.Phrase.class::isInstance),
                            Query.And::new,
                            Query.Or::new)
                    .isPresent();
            withoutPhrase.set(tests.size(), !needsPhrase);
            tests.add(compile(query));
        }
    }

    /** Returns whether a post surely matches the first query. */
    public boolean matches(Searchable post) {
        read(post);
        return answer(0, post, false);
    }

    /**
     * Sets {@code found} to the numbers of the queries that a post matches.
     *
     * @param hopeful whether to include those that depend on what is not known of it yet
     */
    public void find(Searchable post, boolean hopeful, BitSet found) {
        read(post);
        found.clear();
        for (int query = possible.nextSetBit(0); query >= 0; query = possible.nextSetBit(query + 1)) {
            found.set(query, answer(query, post, hopeful));
        }
    }

    private void read(Searchable post) {
        post.readText(text);
        answered.clear();
        possible.clear();
        possible.or(withoutPhrase);
        phrases.search(text, possible);
    }

    private boolean answer(int query, Searchable post, boolean hopeful) {
        int bit = 2 * query + (hopeful ? 1 : 0);
        if (!answered.get(bit)) {
            answers.set(bit, possible.get(query) && tests.get(query).holds(post, hopeful));
            answered.set(bit);
        }
        return answers.get(bit);
    }

    private Test compile(Query query) {
        if (query instanceof Query.Or any) {
            return anyIs(true, any.parts());
        }
        if (query instanceof Query.And all) {
            return anyIs(false, all.parts());
        }
        if (query instanceof Query.Not not) {
            Test part = compile(not.part());
            return (post, hopeful) -> !part.holds(post, !hopeful);
        }
        if (query instanceof Query.Near near) {
            List<PhraseFinder.Sought> left =
                    near.left().terms().map(this::sought).toList();
            List<PhraseFinder.Sought> right =
                    near.right().terms().map(this::sought).toList();
            return (post, hopeful) -> left.stream()
                    .filter(PhraseFinder.Sought::isFound)
                    .anyMatch(one -> right.stream()
                            .anyMatch(other -> phrases.follows(text, one, other, near.words())
                                    || phrases.follows(text, other, one, near.words())));
        }
        if (query instanceof Query.Attribute attribute) {
            return compile(attribute);
        }
        if (query instanceof Query.Comparison comparison) {
            FieldComparer field = new FieldComparer(comparison);
            return (post, hopeful) -> field.holds(post);
        }
        PhraseFinder.Sought phrase = sought(query);
        return (post, hopeful) -> phrase.isFound();
    }

    private PhraseFinder.Sought sought(Query phrase) {
        PhraseFinder.Sought sought = phrases.add((Query.Phrase) phrase);
        sought.queries.set(tests.size());
        return sought;
    }

    /** Returns a test that gives this answer if any part does, and otherwise the opposite. */
    private Test anyIs(boolean decisive, List<Query> parts) {
        Test[] each = parts.stream().map(this::compile).toArray(Test[]::new);
        return (post, hopeful) -> {
            for (Test part : each) {
                if (part.holds(post, hopeful) == decisive) {
                    return decisive;
                }
            }
            return !decisive;
        };
    }

    private Test compile(Query.Attribute attribute) {
        String value = attribute.value();
        return switch (attribute.key()) {
            case FROM -> (post, hopeful) -> isName(post.get(Field.AUTHOR), value);
            case TO ->
                (post, hopeful) -> isName(post.get(Field.REPLY_TO), value)
                        || (startsWithMention()
                                && (isName(text.text(0, 2), value)
                                        || isName(text.text(0, text.afterMention(0)), value)));
            case LANG -> {
                Languages wanted = new Languages(List.of(value));
                yield (post, hopeful) -> (post.sentiment() == null && Languages.isUndetermined(post.get(Field.LANG)))
                        ? hopeful
                        : (wanted.has(post.get(Field.LANG)) || value.equals(Languages.codeOf(post.get(Field.LANG))));
            }
            case TOPIC -> {
                int other = names.indexOf(value);
                yield other >= 0
                        ? (post, hopeful) -> answer(other, post, hopeful)
                        : (post, hopeful) -> post.sentiment() == null
                                ? hopeful
                                : value.equals("all") || post.get(Field.TOPICS).contains('"' + value + '"');
            }
            case SENTIMENT -> (post, hopeful) -> post.sentiment() == null ? hopeful : value.equals(post.sentiment());
            case URL -> {
                Pattern part = Pattern.compile("(?iu)"
                        + (Character.isLetterOrDigit(value.charAt(0)) ? "(?<![a-z0-9])" : "") + Pattern.quote(value)
                        + (Character.isLetterOrDigit(value.charAt(value.length() - 1)) ? "(?![a-z0-9])" : ""));
                yield (post, hopeful) -> part.matcher(post.get(Field.LINKS)).find()
                        || text.links().stream().anyMatch(part.asPredicate());
            }
            case HAS ->
                (post, hopeful) ->
                        !text.links().isEmpty() || !post.get(Field.LINKS).isEmpty();
            case IS -> trait(attribute);
        };
    }

    private Test trait(Query.Attribute trait) {
        if (trait.equals(Query.Attribute.RETWEET)) {
            return (post, hopeful) -> Retweets.isOne(post::get);
        }
        if (trait.equals(Query.Attribute.REPLY)) {
            return (post, hopeful) -> !post.get(Field.REPLY_TO).isEmpty() || startsWithMention();
        }
        if (trait.equals(Query.Attribute.COPY)) {
            return (post, hopeful) -> requireNonNullElse(post.isCopy(), hopeful);
        }
        return (post, hopeful) ->
                post.sentiment() == null ? hopeful : !post.get(Field.EXCLUDED).isEmpty();
    }

    private static boolean isName(String name, String wanted) {
        return StringUtils.stripStart(name, "@").toLowerCase(Locale.ROOT).equals(wanted);
    }

    private boolean startsWithMention() {
        return text.afterMention(0) > 0 && text.gapBefore(0) != Tokens.Gap.LINK;
    }
}
