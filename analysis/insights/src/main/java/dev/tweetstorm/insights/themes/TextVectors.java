package dev.tweetstorm.insights.themes;

import dev.tweetstorm.insights.why.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Turns texts into TF-IDF vectors of length one. Stored themes name their terms, so a change to how those are made needs a migration.
 *
 * @param isDetailed whether the terms include filler words and parts of words, which help a classifier and would mislead a grouping
 */
public record TextVectors(List<String> terms, float[] idf, boolean isDetailed) {
    private static final int MOST_TERMS = 30_000;
    private static final int PART = 4;

    /** A part of a word counts this much beside a whole word, as each word has several. */
    private static final double PART_WEIGHT = 0.5;

    private static final String IS_PART = "~";

    /** The values at some places of a vector, which is zero elsewhere. */
    record Sparse(int[] places, float[] values) {
        static Sparse of(float[] dense) {
            return new Sparse(IntStream.range(0, dense.length).toArray(), dense.clone()).normalized();
        }

        double dot(float[] other) {
            double sum = 0;
            for (int i = 0; i < places.length; i++) {
                sum += values[i] * other[places[i]];
            }
            return sum;
        }

        void addTo(float[] sum, double times) {
            for (int i = 0; i < places.length; i++) {
                sum[places[i]] += (float) (times * values[i]);
            }
        }

        Sparse normalized() {
            normalize(values);
            return this;
        }
    }

    static void normalize(float[] values) {
        double length = Math.sqrt(IntStream.range(0, values.length)
                .mapToDouble(i -> values[i] * values[i])
                .sum());
        IntStream.range(0, values.length).forEach(i -> values[i] /= (float) Math.max(length, 1e-12));
    }

    /** Takes the terms that are in at least so many texts, but for those with one of these stems. */
    static TextVectors fit(List<String> texts, boolean isDetailed, int leastTexts, Set<String> barred) {
        Map<String, Integer> counts = new HashMap<>();
        texts.forEach(text -> termsOf(text, isDetailed).keySet().forEach(term -> counts.merge(term, 1, Integer::sum)));
        List<Map.Entry<String, Integer>> kept = counts.entrySet().stream()
                .filter(each -> each.getValue() >= leastTexts
                        && Stream.of(each.getKey().split(" ")).noneMatch(barred::contains))
                .sorted(Map.Entry.<String, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MOST_TERMS)
                .toList();
        float[] idf = new float[kept.size()];
        IntStream.range(0, idf.length)
                .forEach(i -> idf[i] = (float)
                        ((1 + Math.log((1.0 + texts.size()) / (1 + kept.get(i).getValue())))
                                * (kept.get(i).getKey().startsWith(IS_PART) ? PART_WEIGHT : 1)));
        return new TextVectors(kept.stream().map(Map.Entry::getKey).toList(), idf, isDetailed);
    }

    /** Counts a text's stems, the pairs of them that follow each other, and perhaps the parts of its words. */
    private static Map<String, Integer> termsOf(String text, boolean isDetailed) {
        Map<String, Integer> counts = new HashMap<>();
        String last = "";
        for (String word : Words.of(text)) {
            if (word.equals(Words.BREAK)) {
                last = "";
            } else if (!isDetailed && Words.isOpener(word)) {
                last = Words.stem(word);
            } else if (isDetailed
                    || (!Words.isFiller(word) && Character.isLetter(word.charAt(word.charAt(0) == '#' ? 1 : 0)))) {
                String stem = StringUtils.isNumeric(word) ? "0" : Words.stem(word);
                counts.merge(stem, 1, Integer::sum);
                if (!last.isEmpty()) {
                    counts.merge(last + " " + stem, 1, Integer::sum);
                }
                last = stem;
                for (int at = 0; isDetailed && at + PART <= word.length() + 2; at++) {
                    counts.merge(IS_PART + ("<" + word + ">").substring(at, at + PART), 1, Integer::sum);
                }
            }
        }
        return counts;
    }

    Function<String, Sparse> reader() {
        Map<String, Integer> places = new HashMap<>();
        terms.forEach(term -> places.put(term, places.size()));
        return text -> {
            Map<String, Integer> counts = termsOf(text, isDetailed);
            int[] own = counts.keySet().stream()
                    .filter(places::containsKey)
                    .mapToInt(places::get)
                    .sorted()
                    .toArray();
            float[] values = new float[own.length];
            IntStream.range(0, own.length)
                    .forEach(i -> values[i] =
                            (float) (idf[own[i]] * (1 + Math.log(counts.getOrDefault(terms.get(own[i]), 1)))));
            return new Sparse(own, values).normalized();
        };
    }
}
