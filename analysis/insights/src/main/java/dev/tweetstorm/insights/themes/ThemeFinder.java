package dev.tweetstorm.insights.themes;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.insights.themes.TextVectors.Sparse;
import dev.tweetstorm.insights.why.Words;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Groups texts into themes, and names each by the words that set it apart. The same texts and seed give the same themes. */
public final class ThemeFinder {
    private static final int LEAST_TEXTS_EACH = 5;
    private static final int LEAST_USES = 3;

    /** A second word goes into a name if it weighs at least this much beside the first. */
    private static final double SECOND_WORD = 0.45;

    /** Posts with nothing in common gather in a group too. It is a theme only if this share of them has one of its two main terms. */
    private static final double LEAST_TYPICAL = 1 / 3.0;

    private final List<String> texts;
    private final TextVectors words;
    private final List<Sparse> vectors;

    /** @param topicWords are left out, as posts would otherwise be grouped by their topic */
    public ThemeFinder(List<String> posts, List<String> topicWords) {
        Tokens tokens = new Tokens();
        Set<Long> seen = new HashSet<>();
        // A flood of copies would become a theme of its own.
        texts = posts.stream()
                .sorted()
                .filter(text -> seen.add(tokens.read(text).fingerprint()))
                .toList();
        words = TextVectors.fit(
                texts,
                false,
                LEAST_USES,
                topicWords.stream()
                        .flatMap(word -> Words.of(word.replaceAll("[@$]", "")).stream())
                        .map(Words::stem)
                        .collect(toSet()));
        vectors = texts.stream().map(words.reader()).toList();
    }

    private int possible(int count) {
        int most = (int) Math.min(
                vectors.stream().filter(vector -> vector.places().length > 0).count() / LEAST_TEXTS_EACH,
                words.terms().size());
        if (most < 2) {
            throw new UserException("there are too few different posts to find themes in: " + texts.size());
        }
        return Math.min(count, most);
    }

    public Themes byWords(int count, long seed) {
        float[][] directions = Clusters.byFactors(
                vectors.stream().filter(vector -> vector.places().length > 0).toList(),
                words.terms().size(),
                possible(count),
                seed);
        return new Themes(List.of(), named(directions, vectors, LEAST_TYPICAL), words, "");
    }

    public Themes byEncoder(int count, long seed, String encoder, Function<List<String>, List<float[]>> encode) {
        int possible = possible(count);
        List<Sparse> encoded =
                encode.apply(Themes.forEncoder(texts)).stream().map(Sparse::of).toList();
        return new Themes(
                List.of(),
                named(Clusters.byMeans(encoded, encoded.get(0).values().length, possible, seed), encoded, 0),
                Themes.NONE.words(),
                encoder);
    }

    private List<Themes.Group> named(float[][] directions, List<Sparse> grouped, double leastTypical) {
        float[][] sums = new float[directions.length][words.terms().size()];
        float[] all = new float[words.terms().size()];
        int[] sizes = new int[directions.length];
        int[] groupOf = grouped.stream()
                .mapToInt(vector -> Clusters.nearest(vector, directions))
                .toArray();
        for (int i = 0; i < texts.size(); i++) {
            int group = groupOf[i];
            vectors.get(i).addTo(sums[group], 1);
            vectors.get(i).addTo(all, 1);
            sizes[group] += grouped.get(i).places().length == 0 ? 0 : 1;
        }
        Map<String, String> spellings = spellings();
        Set<String> taken = new HashSet<>(Set.of(Themes.OTHER));
        List<Themes.Group> groups = new ArrayList<>();
        IntStream.range(0, sizes.length)
                .filter(k -> sizes[k] > 0)
                .boxed()
                .sorted(Comparator.comparing(k -> -sizes[k]))
                .forEach(k -> {
                    IntToDoubleFunction weight = term -> sums[k][term] - all[term] * sizes[k] / (double) texts.size();
                    List<Integer> best = IntStream.range(0, all.length)
                            .boxed()
                            .sorted(Comparator.comparingDouble(term -> -weight.applyAsDouble(term)))
                            .limit(20)
                            .toList();
                    long typical = IntStream.range(0, texts.size())
                            .filter(i -> groupOf[i] == k
                                    && best.stream()
                                            .limit(2)
                                            .anyMatch(term -> ArrayUtils.contains(
                                                    vectors.get(i).places(), term)))
                            .count();

                    groups.add(new Themes.Group(
                            typical < leastTypical * sizes[k] ? Themes.OTHER : nameOf(best, weight, spellings, taken),
                            directions[k],
                            0));
                });
        return groups;
    }

    private String nameOf(
            List<Integer> best, IntToDoubleFunction weight, Map<String, String> spellings, Set<String> taken) {
        List<String> strong = best.stream()
                .filter(term -> weight.applyAsDouble(term) >= SECOND_WORD * weight.applyAsDouble(best.get(0)))
                .limit(3)
                .map(words.terms()::get)
                .toList();
        // A pair gives the order in which people write its words.
        List<String> stems = Stream.concat(
                        strong.stream().filter(term -> term.contains(" ")),
                        best.stream().map(words.terms()::get))
                .flatMap(term -> Stream.of(term.split(" ")))
                .distinct()
                .map(stem -> spellings.getOrDefault(stem, stem))
                .toList();
        return Stream.concat(
                        IntStream.rangeClosed(Math.min(2, Math.max(1, strong.size())), stems.size())
                                .mapToObj(count -> String.join("-", stems.subList(0, count))),
                        Stream.of(stems.get(0) + "-" + taken.size()))
                .filter(name -> !taken.contains(name))
                .findFirst()
                .filter(taken::add)
                .orElseThrow();
    }

    /** Returns the commonest word with each stem. */
    private Map<String, String> spellings() {
        Map<String, String> spellings = new HashMap<>();
        texts.stream()
                .flatMap(text -> Words.of(text).stream())
                .collect(groupingBy(word -> word.replaceAll("[#'’]", ""), TreeMap::new, counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(each -> spellings.put(Words.stem(each.getKey()), each.getKey()));
        return spellings;
    }
}
