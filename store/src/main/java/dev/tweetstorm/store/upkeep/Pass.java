package dev.tweetstorm.store.upkeep;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.db.Leases;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.Deletions;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.Selection;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.Tagging;
import dev.tweetstorm.store.layout.WriterLease;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** One turn at a corpus, under its lock. It merges what is new, lets a change edit some records, and recounts the trends. */
final class Pass {
    /** A post takes about 60 bytes while its repeats are looked for. */
    private static final int RECORDS_AT_ONCE =
            (int) Math.min(Runtime.getRuntime().maxMemory() / 25_000, 50_000);

    /** The records of so short a time fit in memory, so they are not counted first. */
    private static final long SHORT_MICROS = 5_000_000;

    /** While a stream is being written, its records are sealed this often, or when they have this many posts. */
    private static final long SEALING_MILLIS = 30_000;

    private static final int SEALING_POSTS = 5_000;
    private static final int LOAD_POSTS = 16_000;
    private static final int RUNS_REMEMBERED = 50;

    final Store store;
    final Corpus corpus;
    final CorpusEditor editor;
    final CorpusState state;
    final Tagging tagging;

    /** These say whether the corpus had a writer when it was merged, and how many posts were looked at. */
    boolean hasLiveWriter;

    long postsExamined;

    private final Dataverse dataverse;
    private List<Leases.Row> ended = List.of();

    /** This says whether a writer may have written behind the mark of what is merged. */
    private boolean isLate;

    /** @param store whose statements fail once the lock is lost */
    Pass(Store store, String name, ModelSource models) throws IOException {
        this.store = store;
        dataverse = store.dataverse();
        corpus = store.corpora().get(name);
        editor = new CorpusEditor(dataverse, name);
        state = editor.state;
        tagging = new Tagging(corpus, models);
    }

    /** Merges the records whose writing is complete, and seals them when it is time. */
    void merge() throws IOException {
        boolean isTagged = state.merged == 0 || state.tagging.equals(corpus.tagging());
        state.tagging = isTagged ? corpus.tagging() : Retagger.markOf(corpus);
        long end = horizon();
        if (state.unsealedPosts >= LOAD_POSTS) {
            seal(false);
        }
        while (state.merged < end && mergeSome(end)) {
            seal(false);
        }
        // Records are counted sooner as one range than by their slices, so those of a load are left for the next pass
        // to seal.
        if (hasLiveWriter && postsExamined >= LOAD_POSTS) {
            return;
        }
        if (state.sealed < state.merged
                && (!hasLiveWriter
                        || state.unsealedPosts >= SEALING_POSTS
                        || (state.unsealedPosts > 0 && System.currentTimeMillis() - state.sealedAt > SEALING_MILLIS))) {
            seal(!hasLiveWriter);
        }
    }

    /** Returns the stamp before which no more records will be written. */
    private long horizon() throws IOException {
        Leases.Listing writers = new Leases(dataverse).named(WriterLease.PREFIX + corpus.id());
        List<Leases.Row> dead =
                writers.rows().stream().filter(writer -> !writer.isLive()).toList();
        // A writer's stamps are ahead of the server's clock if that has been set back.
        long horizon = Math.max(
                1_000 * (writers.now() + 1),
                dead.stream().mapToLong(Leases.Row::note).max().orElse(0));
        for (Leases.Row writer : writers.rows()) {
            horizon = dead.contains(writer) ? horizon : Math.min(horizon, writer.latestNote());
            if (!state.writers.contains(writer.id()) && writer.firstNote() < state.merged) {
                isLate = true;
                editor.rewind(writer.firstNote());
            }
        }
        state.writers = writers.rows().stream().map(Leases.Row::id).toList();
        hasLiveWriter = dead.size() < writers.rows().size();
        ended = dead;
        return horizon;
    }

    void seal(boolean all) throws IOException {
        // A pass that finds no posts only finishes what a load has left.
        new Packer(dataverse, editor, tagging, postsExamined == 0 || postsExamined >= LOAD_POSTS).seal(all);
    }

    /** Returns whether there are more records before the stamp. */
    private boolean mergeSome(long end) throws IOException {
        long next = end - state.merged < SHORT_MICROS
                ? end
                : editor.records
                        .stampAfter(RECORDS_AT_ONCE, state.range(state.merged, end))
                        .orElse(end);
        List<Batches.Head> heads = editor.records.heads(state.range(state.merged, next));
        if (heads.isEmpty()) {
            return false;
        }
        heads = withTopicsAndDeletions(heads);
        ToIntFunction<Batches.Head> postsLeft = new Merger(editor, tagging, heads).run();
        for (Batches.Head head : heads) {
            int posts = postsLeft.applyAsInt(head);
            postsExamined += head.size();
            state.unsealedPosts += posts;
            if (posts > 0) {
                head.addTimesTo(editor.uncounted);
            }
            boolean isCounted = RecordId.stampOf(head.id()) < state.newPostsBefore;
            if (!head.writer().isEmpty() && (isLate || !isCounted)) {
                state.newPosts.merge(
                        head.writer(), isCounted ? -1L : posts, (sum, more) -> sum < 0 || more < 0 ? -1 : sum + more);
            }
        }
        state.newPosts.keySet().stream()
                .limit(Math.max(0, state.newPosts.size() - RUNS_REMEMBERED))
                .toList()
                .forEach(state.newPosts::remove);
        state.merged = next;
        state.newPostsBefore = Math.max(state.newPostsBefore, next);
        return next < end;
    }

    /** Rewrites the records that have other topics, or that may hold a post which has been deleted since it arrived. */
    private List<Batches.Head> withTopicsAndDeletions(List<Batches.Head> heads) throws IOException {
        List<Deletions.Deletion> deletions = new Deletions(dataverse)
                .after(heads.stream()
                        .filter(head -> !head.writer().isEmpty())
                        .mapToLong(Batches.Head::arrivedAt)
                        .min()
                        .orElse(TimeSpans.LAST_TIME));
        long lastDeletion =
                deletions.stream().mapToLong(Deletions.Deletion::at).max().orElse(Long.MIN_VALUE);
        Map<String, Batches.Head> all = new TreeMap<>();
        heads.forEach(head -> all.put(head.id(), head));
        String wanted = corpus.tagging();
        List<String> due = heads.stream()
                .filter(head ->
                        !head.tagging().equals(wanted) || (!head.writer().isEmpty() && head.arrivedAt() < lastDeletion))
                .map(Batches.Head::id)
                .toList();
        for (List<String> some : Dataverse.inGroups(due, CorpusEditor.AT_ONCE)) {
            List<String> changed = retag(some, batch -> {
                // A packed record has lost the arrivals of its posts, and they were checked before.
                return batch.head.has("writer")
                        && batch.posts.removeIf(
                                post -> deletions.stream().anyMatch(deletion -> deletion.covers(corpus.id(), post)));
            });
            changed.forEach(all::remove);
            editor.records.heads(changed).forEach(head -> all.put(head.id(), head));
        }
        return List.copyOf(all.values());
    }

    /** Tags and saves those of some records that have other topics, or that a function says it has changed, and returns their ids. */
    List<String> retag(List<String> ids, Predicate<StoredBatch> change) throws IOException {
        List<StoredBatch> changed = editor.records.load(ids).stream()
                .filter(batch -> change.test(batch) || !tagging.isAppliedTo(batch))
                .toList();
        if (tagging.needsCopies()) {
            new CopyMarker(editor, tagging).mark(changed);
        }
        changed.forEach(tagging::applyTo);
        editor.save(changed);
        return changed.stream().map(batch -> batch.id).toList();
    }

    /** Recounts the intervals that have changed. If that fails, the next pass tries again. */
    void count(Rollup rollup) throws IOException, InterruptedException {
        boolean all = !state.counting.equals(corpus.counting());
        if (all || !editor.uncounted.isEmpty()) {
            state.counting = all ? "" : state.counting;
            // If the count fails, a few posts are soon merged again.
            if (all || postsExamined > SEALING_POSTS) {
                editor.saveState();
            }
            if (corpus.filter() != Keys.Filter.OFF) {
                state.trends = rollup.recount(
                        store,
                        corpus,
                        state.version,
                        state.trends,
                        all ? null : editor.uncounted,
                        new Selection(dataverse, Filter.of(corpus.id()), List.of(state))::forEachScore);
            }
            editor.uncounted = new TimeSpans();
            state.counting = corpus.counting();
            state.seconds = corpus.seconds();
            state.settledAt = System.currentTimeMillis();
            state.version++;
        }
    }

    /** Saves how far the pass has come. The leases of writers that have ended go then. */
    void finish() throws IOException {
        editor.saveState();
        new Leases(dataverse).remove(ended);
    }
}
