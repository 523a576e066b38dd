package dev.tweetstorm.store.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.QueryMatcher;
import dev.tweetstorm.store.layout.Selection;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A change that goes once through a corpus's records, or those that may have a post of its filter, in the order of their ids. It seals them first, so that no id changes meanwhile. */
abstract class Sweep implements Change {
    private final Deque<String> due = new ArrayDeque<>();
    private Batches.@Nullable Range left;
    private boolean isListed;

    private final Filter filter;
    private @Nullable QueryMatcher matcher;

    Sweep(Filter filter) {
        this.filter = filter;
    }

    /** Returns the first records of a range, with whether they need the change. It is asked only if the filter has no query. */
    List<Batches.Checked> check(Pass pass, Batches.Range range) throws IOException {
        throw new IllegalStateException("this change needs a query");
    }

    /** Returns whether the change is to some posts only. */
    boolean hasQuery() {
        return filter.query != null;
    }

    /** Returns whether the change applies to a post of a record that is being edited. */
    boolean takes(Pass pass, StoredPost post) {
        return filter.takes(
                        post.get(Field.ID), StringUtils.defaultIfEmpty(post.get(Field.AUTHOR), null), post.storedAt())
                && requireNonNull(matcher).takes(pass.corpus.id(), post);
    }

    abstract void edit(Pass pass, List<String> ids) throws IOException;

    /** Returns how many records to change in the next step. */
    int atOnce() {
        return CorpusEditor.AT_ONCE;
    }

    @Override
    public boolean step(Pass pass) throws IOException {
        if (left == null) {
            if (pass.state.sealed < pass.state.merged) {
                pass.seal(true);
            }
            matcher = new QueryMatcher(
                    pass.store.dataverse(), Filter.of(pass.corpus.id()).matching(filter.query));
            if (hasQuery()) {
                due.addAll(new Selection(pass.store.dataverse(), filter, List.of(pass.state)).records());
                isListed = true;
            }
            left = pass.state.range(0, pass.state.sealed);
        }
        if (due.isEmpty() && !isListed) {
            List<Batches.Checked> next = check(pass, left);
            next.stream().filter(Batches.Checked::isDue).forEach(record -> due.add(record.id()));
            isListed = next.size() < Batches.LISTED;
            left = isListed
                    ? left
                    : new Batches.Range(left.corpus(), next.get(next.size() - 1).id() + "-", left.high());
        }
        // The ids stay due until they are changed, as a step that fails is tried again.
        List<String> ids = due.stream().limit(atOnce()).toList();
        edit(pass, ids);
        ids.forEach(due::remove);
        return !due.isEmpty() || !isListed;
    }
}
