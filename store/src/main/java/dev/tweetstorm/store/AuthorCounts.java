package dev.tweetstorm.store;

import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Verdict;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;

/** Counts posts by their authors, where a query keeps the server from doing so. */
final class AuthorCounts {
    private static final class Count {
        String name = "";
        long posts;
        final DoubleSummaryStatistics scores = new DoubleSummaryStatistics();
    }

    private final Map<String, Count> counts = new HashMap<>();

    void add(String name, Verdict verdict) {
        if (!name.isEmpty()) {
            Count count = counts.computeIfAbsent(Filter.author(name), key -> new Count());
            count.name = count.posts++ == 0 ? name : ObjectUtils.min(name, count.name);
            if (verdict.sentiment() != Sentiment.UNKNOWN) {
                count.scores.accept(verdict.score() / 10_000.0);
            }
        }
    }

    List<Posts.Author> mostActive(int limit) {
        return counts.values().stream()
                .sorted(Comparator.comparing((Count each) -> -each.posts).thenComparing(each -> each.name))
                .limit(limit)
                .map(each -> new Posts.Author(each.name, each.posts, each.scores.getAverage()))
                .toList();
    }
}
