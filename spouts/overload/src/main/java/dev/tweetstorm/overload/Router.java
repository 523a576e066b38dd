package dev.tweetstorm.overload;

import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Tweets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Gives each post to the class of the highest priority whose conditions it meets. Any thread may call it. */
public final class Router {
    private final List<PriorityClass> classes;

    /** A class with no keywords has a query that every post matches. */
    @SuppressWarnings("ThreadLocalUsage") // Each router has its own queries.
    private final ThreadLocal<PostMatcher> matchers;

    private final List<Languages> languages;
    private final List<Set<String>> authors;
    private final int rest;
    private final BiPredicate<String, String> isNamed;

    /** @param isNamed says whether a chunk's origin, which comes first, is the source that a class names */
    public Router(List<PriorityClass> classes, BiPredicate<String, String> isNamed) {
        this.isNamed = isNamed;
        this.classes = classes;
        List<Query> queries = classes.stream()
                .map(each -> each.keywords().isEmpty()
                        ? new Query.And(List.of())
                        : Query.parse(String.join(",", each.keywords()), Query.Dialect.TOPIC))
                .toList();
        matchers = ThreadLocal.withInitial(() -> new PostMatcher(queries));
        languages =
                classes.stream().map(each -> new Languages(each.languages())).toList();
        authors = classes.stream()
                .map(each -> each.authors().stream().map(Router::handle).collect(Collectors.toSet()))
                .toList();
        rest = IntStream.range(0, classes.size())
                .filter(k -> classes.get(k).takesAll())
                .findFirst()
                .orElseThrow();
    }

    private static String handle(String author) {
        return author.substring(author.startsWith("@") ? 1 : 0).toLowerCase(Locale.ROOT);
    }

    /** Returns the chunk's rows, by class. */
    public int[][] split(Chunk chunk) {
        int[] candidates = IntStream.range(0, classes.size())
                .filter(k -> k != rest)
                .filter(k -> classes.get(k).sources().isEmpty()
                        || classes.get(k).sources().stream()
                                .anyMatch(named -> isNamed.test(chunk.origin().source(), named)))
                .toArray();
        int[] chosen = new int[chunk.size()];
        int[] counts = new int[classes.size()];
        BitSet found = new BitSet();
        PostMatcher matcher = matchers.get();
        for (int row = 0; row < chosen.length; row++) {
            matcher.find(new Searchable.Row(chunk.tweets(), row, Searchable.NEVER_SCORED), false, found);
            chosen[row] = choose(candidates, found, chunk.tweets(), row);
            counts[chosen[row]]++;
        }
        int[][] rows = Arrays.stream(counts).mapToObj(int[]::new).toArray(int[][]::new);
        for (int row = chosen.length - 1; row >= 0; row--) {
            rows[chosen[row]][--counts[chosen[row]]] = row;
        }
        return rows;
    }

    private int choose(int[] candidates, BitSet found, Tweets tweets, int row) {
        for (int k : candidates) {
            if (found.get(k)
                    && (languages.get(k).isEmpty() || languages.get(k).has(tweets.get(Field.LANG, row)))
                    && (authors.get(k).isEmpty() || authors.get(k).contains(handle(tweets.get(Field.AUTHOR, row))))) {
                return k;
            }
        }
        return rest;
    }
}
