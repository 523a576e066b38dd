package dev.tweetstorm.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.text.HtmlEntities;
import dev.tweetstorm.tweets.text.Marks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds where a text names the subject of each of some queries. The names are a query's words and phrases, apart from those that it excludes and
 * those that are opinions themselves. Only one thread may use it.
 */
public final class MentionFinder {
    /** A model would learn nothing from a post if these words were hidden from it. */
    private static final Pattern OPINION = Pattern.compile(
            Uncheck.get(() -> IOUtils.toString(requireNonNull(MentionFinder.class.getResource("opinions.txt")), UTF_8))
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.replace(' ', '|').replace("*", "\\p{Ll}*"))
                    .collect(joining("|", "#?(", ")")));

    private static final Pattern HAS_LETTERS = Pattern.compile("[\\p{L}\\d]");

    private final PhraseFinder phrases = new PhraseFinder();
    private final List<List<PhraseFinder.Sought>> names = new ArrayList<>();
    private final Tokens text = new Tokens();
    private final BitSet places = new BitSet();

    /** @param topics the names by which {@code topic:} refers to the queries, in no cycle */
    public MentionFinder(List<Query> queries, List<String> topics) {
        for (Query query : queries) {
            Set<Query.Phrase> own = new LinkedHashSet<>();
            Set<String> seen = new HashSet<>();
            addNames(
                    query,
                    topic -> topics.contains(topic) && seen.add(topic) ? queries.get(topics.indexOf(topic)) : null,
                    own);
            names.add(own.stream().map(phrases::add).toList());
        }
    }

    private static void addNames(Query query, Function<String, @Nullable Query> topics, Set<Query.Phrase> out) {
        List<Query> parts = List.of();
        if (query instanceof Query.Or any) {
            parts = any.parts();
        } else if (query instanceof Query.And all) {
            parts = all.parts();
        } else if (query instanceof Query.Near near) {
            parts = List.of(near.left(), near.right());
        } else if (query instanceof Query.Attribute to && to.key() == Query.Key.TO) {
            out.add(phraseOf("@" + to.value()));
        } else if (query instanceof Query.Attribute topic && topic.key() == Query.Key.TOPIC) {
            parts = Stream.ofNullable(topics.apply(topic.value())).toList();
        } else if (query instanceof Query.Phrase phrase
                && phrase.words().stream().map(Query.Word::text).anyMatch(MentionFinder::canBeName)) {
            out.add(phrase);
        }
        parts.forEach(part -> addNames(part, topics, out));
    }

    private static boolean canBeName(String word) {
        return HAS_LETTERS.matcher(word).find() && !OPINION.matcher(word).matches();
    }

    private static Query.Phrase phraseOf(String words) {
        return new Query.Phrase(Stream.of(StringUtils.split(words))
                .map(word -> new Query.Word(word, false))
                .toList());
    }

    public boolean hasNames(int query) {
        return !names.get(query).isEmpty();
    }

    /** Moves to a text. */
    public MentionFinder read(String post) {
        phrases.search(text.read(post), places);
        return this;
    }

    /** Returns the text with {@link Marks} around the names of one query, if it has any. */
    public Optional<String> marked(int query) {
        places.clear();
        names.get(query).forEach(name -> name.addPlacesTo(places));
        for (int token = places.nextSetBit(0); token >= 0; token = places.nextSetBit(token + 1)) {
            // The sign before a name and the rest of a handle would otherwise be read as words.
            boolean hasSign = text.gapBefore(token) == Tokens.Gap.NONE
                    && (text.isSign(token - 1, '@') || text.isSign(token - 1, '#') || text.isSign(token - 1, '$'));
            int first = hasSign ? token - 1 : token;
            places.set(first, Math.max(token + 1, text.afterMention(first)));
        }
        return places.isEmpty() ? Optional.empty() : Optional.of(text.marked(places));
    }

    /** Returns a text with marks around these very words, or failing that around their letters inside a longer word, such as a hashtag. */
    public static Optional<String> marked(String post, String target) {
        String name = StringUtils.stripStart(HtmlEntities.decode(target).strip(), "@#$");
        if (Tokens.of(name).size() == 0) {
            return Optional.empty();
        }
        MentionFinder finder = new MentionFinder(List.of(), List.of());
        finder.names.add(List.of(finder.phrases.add(phraseOf(name))));
        return finder.read(post).marked(0).or(() -> {
            Matcher inside = Pattern.compile(
                            "(?iu)[@#]" + Pattern.quote(name) + "|(?<=[@#]\\w{1,30})" + Pattern.quote(name))
                    .matcher(Marks.strip(post));
            return inside.find() ? Optional.of(inside.replaceAll(Marks.OPEN + "$0" + Marks.CLOSE)) : Optional.empty();
        });
    }
}
