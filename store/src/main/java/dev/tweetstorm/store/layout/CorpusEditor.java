package dev.tweetstorm.store.layout;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Changes the records of one corpus, for the holder of its lock, and keeps their slices and keys in step. Before each change it notes in the corpus's
 * state what would be left undone if it were cut short. Only one thread may use it.
 */
public final class CorpusEditor {
    /** This many records are read, changed and written at a time. */
    public static final int AT_ONCE = 300;

    public final CorpusState state;
    public final Batches records;
    public final KeyIndex keys;

    /** The times of the posts whose trends have yet to follow. */
    public TimeSpans uncounted = new TimeSpans();

    private final Dataverse dataverse;
    private final Slices slices;
    private String saved;

    /** Finishes what an earlier editor has left. */
    public CorpusEditor(Dataverse dataverse, String corpus) throws IOException {
        this.dataverse = dataverse;
        state = CorpusState.of(dataverse, corpus);
        saved = Dataverse.json(state);
        records = new Batches(dataverse);
        keys = new KeyIndex(dataverse, state);
        slices = new Slices(dataverse);
        state.uncounted.forEach(span -> uncounted.add(span[0], span[1]));
        if (!state.changing.isEmpty()) {
            slices.repair(state, state.changing);
            state.changing = List.of();
        }
        if (state.isSealing) {
            rewind(state.sealed);
        }
    }

    public void saveState() throws IOException {
        state.uncounted = uncounted.list();
        String now = Dataverse.json(state);
        if (!now.equals(saved)) {
            state.save(dataverse);
            saved = now;
        }
    }

    /** Moves the marks back, so that the records from a stamp on are merged again. */
    public void rewind(long stamp) throws IOException {
        state.merged = Math.min(state.merged, stamp);
        if (stamp < state.sealed || state.isSealing) {

            state.sealed = Math.min(state.sealed, stamp);
            state.unsealedPosts = 0;
            keys.dropFrom(stamp);
            state.isSealing = true;
            saveState();
            slices.remove(state.range(state.sealed, RecordId.END));
            state.isSealing = false;
        }
        saveState();
    }

    /** Notes that records are about to be packed and sealed. */
    public void beginSealing() throws IOException {
        state.isSealing = true;
        saveState();
    }

    /** Seals the records before a stamp, which hold this many posts. */
    public void seal(long stamp, long posts, boolean isLoad) throws IOException {
        slices.copy(List.of(state.range(state.sealed, stamp)));
        state.sealed = stamp;
        state.unindexedPosts += posts;
        state.unsealedPosts = 0;
        state.isSealing = false;
        state.sealedAt = System.currentTimeMillis();
        saveState();
        keys.extend(isLoad, this::saveState);
    }

    /** Writes records, and removes those that have no posts left. Each changes at once, but not all of them together. */
    public void save(List<StoredBatch> batches) throws IOException {
        if (batches.isEmpty()) {
            return;
        }
        List<String> rows = new ArrayList<>();
        Set<String> staleSlices = new HashSet<>();
        List<String> sealed = new ArrayList<>();
        for (StoredBatch batch : batches) {
            Map<PostScore, Integer> changes = new HashMap<>();
            batch.forEachScore(score -> changes.merge(score, 1, Integer::sum));
            if (RecordId.stampOf(batch.id) < state.sealed) {
                sealed.add(batch.id);
                staleSlices.addAll(batch.sliceIds());
            }
            if (!batch.posts.isEmpty()) {
                rows.add(batch.encode());
                batch.forEachScore(score -> changes.merge(score, -1, Integer::sum));
                batch.sliceIds().forEach(staleSlices::remove);
            }
            changes.forEach((score, count) -> uncounted.add(score.time(), score.time() + (count == 0 ? 0 : 1)));
        }
        state.changing = sealed;
        saveState();
        for (KeyIndex.Kind kind : KeyIndex.GAINED) {
            keys.addGained(
                    kind,
                    batches.stream().filter(batch -> !batch.posts.isEmpty()).toList());
        }
        records.writeEncoded(rows);
        records.remove(batches.stream()
                .filter(batch -> batch.posts.isEmpty())
                .map(batch -> batch.id)
                .toList());
        if (!sealed.isEmpty()) {
            slices.copy(
                    sealed.stream().map(id -> Batches.Range.of(state.id, id)).toList());
            dataverse.remove("TweetSlices", staleSlices);
        }
        state.changing = List.of();
    }
}
