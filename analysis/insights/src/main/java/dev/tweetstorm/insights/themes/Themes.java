package dev.tweetstorm.insights.themes;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.config.Annotator;
import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.IOException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A corpus's themes, as they are stored. A post has the theme of the first rule that it matches, and otherwise that of the group which gives its
 * vector the highest score.
 *
 * @param encoder the sentence encoder that makes the vectors, or empty if {@code words} does
 */
public record Themes(List<Rule> rules, List<Group> groups, TextVectors words, String encoder) {
    /** A post has this if it has no other theme. */
    public static final String OTHER = "other";

    public static final Themes NONE =
            new Themes(List.of(), List.of(), new TextVectors(List.of(), new float[0], false), "");

    private static final JsonMapper JSON = new JsonMapper();

    public record Rule(String name, String query) {}

    /** Several groups may have one name. */
    public record Group(String name, float[] weights, float bias) {}

    public static Themes parse(String definition) throws IOException {
        return JSON.readValue(definition, Themes.class);
    }

    public String definition() throws IOException {
        return JSON.writeValueAsString(this);
    }

    public List<String> names() {
        return Stream.concat(rules.stream().map(Rule::name), groups.stream().map(Group::name))
                .distinct()
                .toList();
    }

    /** Returns them with a theme under another name. If that is in use, the two become one. */
    public Themes renamed(String old, String name) {
        if (!names().contains(old)) {
            throw new UsageException("there is no theme " + old + "; there "
                    + (names().isEmpty() ? "are none" : "are " + String.join(", ", names())));
        }
        UnaryOperator<String> change = each -> each.equals(old) ? name : each;
        return new Themes(
                rules.stream()
                        .map(rule -> new Rule(change.apply(rule.name), rule.query))
                        .filter(rule -> !rule.name.equals(OTHER))
                        .toList(),
                groups.stream()
                        .map(group -> new Group(change.apply(group.name), group.weights, group.bias))
                        .toList(),
                words,
                encoder);
    }

    /** Returns them with a rule, which replaces any of the same name. */
    public Themes with(Rule added) {
        Query.parse(
                added.query,
                Query.Dialect.TOPIC,
                term -> term instanceof Query.Phrase
                        ? Optional.empty()
                        : Optional.of("a theme's query has only words and phrases"),
                remark -> {});
        return new Themes(
                Stream.concat(rules.stream().filter(rule -> !rule.name.equals(added.name)), Stream.of(added))
                        .toList(),
                groups,
                words,
                encoder);
    }

    /** Returns these groups, with the rules of other themes. */
    public Themes withRulesOf(Themes other) {
        return new Themes(other.rules, groups, words, encoder);
    }

    /** @param encode gives the encoder's vectors, and is called only if there is one */
    public Annotator labeller(Function<List<String>, List<float[]>> encode) {
        PostMatcher matcher = new PostMatcher(rules.stream()
                .map(rule -> Query.parse(rule.query, Query.Dialect.TOPIC))
                .toList());
        Function<String, TextVectors.Sparse> reader = words.reader();
        BitSet matched = new BitSet();
        return posts -> {
            List<String> texts =
                    posts.stream().map(post -> post.get(Field.TEXT)).toList();
            Iterator<TextVectors.Sparse> vectors = (encoder.isEmpty()
                            ? texts.stream().map(reader)
                            : encode.apply(forEncoder(texts)).stream().map(TextVectors.Sparse::of))
                    .iterator();
            return posts.stream()
                    .map(post -> {
                        String byGroup = nameOf(vectors.next());
                        matcher.find(post, false, matched);
                        return matched.isEmpty() ? byGroup : rules.get(matched.nextSetBit(0)).name;
                    })
                    .toList();
        };
    }

    /** An encoder would otherwise group posts by whom they are addressed to. */
    static List<String> forEncoder(List<String> texts) {
        return texts.stream()
                .map(text -> String.join(" ", Tokens.betweenLinks(text))
                        .replaceAll("(?<!\\w)@[\\w.]+", "")
                        .strip())
                .toList();
    }

    String nameOf(TextVectors.Sparse vector) {
        String name = OTHER;
        double best = Double.NEGATIVE_INFINITY;
        for (Group group : vector.places().length == 0 ? List.<Group>of() : groups) {
            double score = vector.dot(group.weights) + group.bias;
            name = score > best ? group.name : name;
            best = Math.max(best, score);
        }
        return name;
    }
}
