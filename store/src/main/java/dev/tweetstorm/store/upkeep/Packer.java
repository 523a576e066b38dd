package dev.tweetstorm.store.upkeep;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.Packing;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.Tagging;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Seals a corpus's merged records, after it has put the posts of the small ones into full records. */
record Packer(Dataverse dataverse, CorpusEditor editor, Tagging tagging, boolean isLoad) {
    /** Small records cost little while no more than one record in this many is small. */
    private static final int FEW = 10;

    /** A record that is not full stays unsealed while it is among the last so many. */
    private static final int LAST = 10;

    private static final int AT_ONCE = 5_000;

    /** A statement that is reading the recent records gets this long to pass the small ones, before they go. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    /** @param all whether to seal a record that is not full too, which could otherwise get more posts later */
    void seal(boolean all) throws IOException {
        CorpusState state = editor.state;
        List<Batches.Size> sizes = editor.records.sizes(state.range(state.sealed, state.merged));
        List<String> small = sizes.stream()
                .filter(size -> size.posts() < StoredBatch.FULL)
                .map(Batches.Size::id)
                .toList();
        editor.beginSealing();
        if (small.size() > 1 && small.size() * FEW > sizes.size()) {
            for (List<String> some : Dataverse.inGroups(small, AT_ONCE)) {
                pack(some);
            }
            sizes = editor.records.sizes(state.range(state.sealed, state.merged));
        }
        long end = all
                ? state.merged
                : sizes.subList(Math.max(0, sizes.size() - LAST), sizes.size()).stream()
                        .filter(size -> size.posts() < StoredBatch.FULL)
                        .mapToLong(size -> RecordId.stampOf(size.id()))
                        .max()
                        .orElse(state.merged);
        editor.seal(
                end,
                sizes.stream()
                        .filter(size -> RecordId.stampOf(size.id()) < end)
                        .mapToLong(Batches.Size::posts)
                        .sum(),
                isLoad);
    }

    private void pack(List<String> ids) throws IOException {
        List<StoredBatch> full = new ArrayList<>();
        Packing packing = new Packing(batch -> {
            tagging.applyTo(batch);
            full.add(batch);
        });
        for (List<String> some : Dataverse.inGroups(ids, CorpusEditor.AT_ONCE)) {
            for (StoredBatch batch : editor.records.load(some)) {
                if (!tagging.isAppliedTo(batch)) {
                    tagging.applyTo(batch);
                }
                packing.add(batch, RecordId.stampOf(batch.id));
            }
            if (full.size() >= CorpusEditor.AT_ONCE) {
                editor.save(full);
                full.clear();
            }
        }
        packing.flush();
        editor.save(full);
        awaitOlderStatements();
        editor.records.remove(ids);
    }

    private void awaitOlderStatements() throws IOException {
        long start = System.nanoTime();
        long waited;
        do {
            LockSupport.parkNanos(GRACE.toNanos() / 8);
            waited = System.nanoTime() - start;
        } while (waited < GRACE.toNanos()
                && !dataverse
                        .list(
                                "SELECT VALUE 1 FROM active_requests() r WHERE r.elapsedTime > $age;",
                                Map.of("age", waited / 1e9),
                                Dataverse.QUICK,
                                Integer.class)
                        .isEmpty());
    }
}
