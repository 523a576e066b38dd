package dev.tweetstorm.store.upkeep;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;

/** Deletes the posts of a filter from one corpus. It finds them by their keys, or by the time at which they were stored. */
final class Deleter implements Change {
    private final Filter filter;
    private final Deque<String> due = new ArrayDeque<>();
    private boolean isListed;
    private boolean hasDeleted;

    Deleter(Filter filter) {
        this.filter = filter;
    }

    @Override
    public boolean step(Pass pass) throws IOException {
        CorpusEditor editor = pass.editor;
        long before = requireNonNullElse(filter.storedBefore, TimeSpans.LAST_TIME);
        if (due.isEmpty() && !isListed) {
            due.addAll(
                    filter.namesPosts()
                            ? editor.keys.holders(filter, RecordId.END)
                            : editor.records.storedBefore(pass.corpus.id(), before));
            isListed = filter.namesPosts() || due.size() < Batches.LISTED;
        }
        // A record that is not sealed may get another id before the next step, so this one changes them all.
        String sealed = pass.state.ids().at(pass.state.sealed);
        Set<String> ids = new TreeSet<>(
                due.stream().filter(id -> id.compareTo(sealed) >= 0).toList());
        due.stream()
                .limit(filter.namesPosts() ? CorpusEditor.AT_ONCE : Batches.LISTED)
                .forEach(ids::add);
        due.removeIf(ids::contains);
        for (List<String> some : Dataverse.inGroups(List.copyOf(ids), CorpusEditor.AT_ONCE)) {
            List<StoredBatch> changed =
                    editor.records.load(some, filter.namesPosts() ? TimeSpans.FIRST_TIME : before).stream()
                            .filter(batch -> batch.posts.isEmpty()
                                    || batch.posts.removeIf(post -> filter.takes(
                                                    post.get(Field.ID),
                                                    StringUtils.defaultIfEmpty(post.get(Field.AUTHOR), null),
                                                    post.storedAt())
                                            && filter.takesVersion(post.get(Field.ID), post.get(Field.TEXT))))
                            .toList();
            if (!changed.isEmpty() && !hasDeleted && !filter.namesPosts()) {
                pass.store.corpora().forgetFilePositions(pass.corpus.id());
            }
            hasDeleted |= !changed.isEmpty();
            editor.save(changed);
        }
        boolean isLeft = !due.isEmpty() || !isListed;
        if (!isLeft && hasDeleted && !filter.namesPosts()) {
            editor.keys.dropBefore(
                    editor.records
                            .stampAfter(0, pass.state.range(0, RecordId.END))
                            .orElse(RecordId.END),
                    editor::saveState);
        }
        return isLeft;
    }
}
