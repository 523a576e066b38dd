package dev.tweetstorm.store.settle;

import dev.tweetstorm.store.Batches;
import dev.tweetstorm.store.Deletions;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Carries out, many at a time, the deletions of which a corpus's sources have told. For one thread. */
final class Withdrawals {
    /** Finding an account's posts reads the whole corpus, so it is given no more than one part in this many of the time. */
    private static final int REST_FACTOR = 20;

    private static final int AT_ONCE = 5_000;

    private final Map<String, Long> accountsDueAt = new HashMap<>();

    /** Those of the unfinished ones that are due in a corpus. They must have been read before it was merged, so that all of their posts are. */
    void carryOut(Store store, Pass pass, String corpus, List<Deletions.Deletion> unfinished) throws IOException {
        List<Deletions.Deletion> own = unfinished.stream()
                .filter(each -> each.bySource() && corpus.equals(each.filter().corpus))
                .toList();
        delete(
                store,
                pass,
                corpus,
                own.stream().filter(each -> each.filter().authors.isEmpty()).toList());
        long start = System.currentTimeMillis();
        if (start >= accountsDueAt.getOrDefault(corpus, 0L)) {
            delete(
                    store,
                    pass,
                    corpus,
                    own.stream()
                            .filter(each -> !each.filter().authors.isEmpty())
                            .toList());
            accountsDueAt.put(corpus, start + REST_FACTOR * (System.currentTimeMillis() - start));
        }
    }

    private static void delete(Store store, Pass pass, String corpus, List<Deletions.Deletion> deletions)
            throws IOException {
        List<Filter> filters = new ArrayList<>();
        for (List<String> ids : Batches.inGroups(
                deletions.stream().flatMap(each -> each.filter().ids.stream()).toList(), AT_ONCE)) {
            filters.add(Filter.of(corpus));
            filters.get(filters.size() - 1).ids = ids;
        }
        for (List<String> authors : Batches.inGroups(
                deletions.stream()
                        .flatMap(each -> each.filter().authors.stream())
                        .toList(),
                AT_ONCE)) {
            filters.add(Filter.of(corpus));
            filters.get(filters.size() - 1).authors = authors;
        }
        for (Filter filter : filters) {
            store.deadLetters().delete(filter);
            pass.batches.delete(filter);
        }
        for (Deletions.Deletion deletion : deletions) {
            store.deletions().end(deletion);
        }
    }
}
