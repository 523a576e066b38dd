package dev.tweetstorm.store.settle;

import dev.tweetstorm.store.Corpora;
import dev.tweetstorm.store.Corpus;
import dev.tweetstorm.store.Store;
import java.io.IOException;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** Something that is worked out from a corpus's merged posts. */
public interface Rollup {
    /**
     * Brings it up to date. The store holds the lock on changes.
     *
     * @param state as it was before the posts changed
     * @param intervals the numbers of those whose posts may have changed; null for all
     */
    Corpora.Extent recount(Store store, Corpus corpus, Corpora.State state, @Nullable NavigableSet<Long> intervals)
            throws IOException, InterruptedException;
}
