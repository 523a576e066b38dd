package dev.tweetstorm.insights.report;

import dev.tweetstorm.insights.events.Tally;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Says which of some topics or days had the lowest mood, if the posts can tell. One is named only if it is below each of the others by more than
 * chance. The level of that test is divided by their number (Bonferroni), as any of them might have come last.
 *
 * @param lowestFirst those that have enough posts
 * @param tooFew those that have some posts, but not enough
 * @param close the lowest, and those that it cannot be told from
 */
record Ranking<T>(List<T> lowestFirst, List<T> tooFew, List<T> close) {
    static final int LEAST_POSTS = 20;

    /** A report ranks both topics and days, and small samples are skewed. With this level, it names either by chance in under one case of twenty. */
    static final double LEVEL = 0.015;

    static <T> Ranking<T> of(Collection<T> items, Function<T, Tally> tally) {
        List<T> all = items.stream()
                .filter(item -> tally.apply(item).posts() > 0)
                .sorted(Comparator.comparing(item -> tally.apply(item).mood()))
                .toList();
        List<T> enough = all.stream()
                .filter(item -> tally.apply(item).posts() >= LEAST_POSTS)
                .toList();
        return new Ranking<>(
                enough,
                all.stream()
                        .filter(item -> tally.apply(item).posts() < LEAST_POSTS)
                        .toList(),
                enough.stream()
                        .filter(item -> tally.apply(enough.get(0)).chanceOfBeingBelow(tally.apply(item))
                                > LEVEL / enough.size())
                        .toList());
    }

    Optional<T> worst() {
        return lowestFirst.size() > 1 && close.size() == 1 ? Optional.of(close.get(0)) : Optional.empty();
    }
}
