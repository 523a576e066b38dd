package dev.tweetstorm.spouts;

import dev.tweetstorm.tweets.Backoff;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** How far a source with one position is stored. For the source's thread. */
final class Checkpoint {
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(5));

    final Ledger<Cursor> ledger = new Ledger<>();
    private final Every save = new Every(Duration.ofSeconds(2));
    private final Checkpoints store;
    private Checkpoints.Saved saved;

    Checkpoint(Checkpoints store, Checkpoints.Kind kind, String id, String source) {
        this.store = store;
        saved = new Checkpoints.Saved(id, kind, source, Cursor.NONE);
    }

    /** Waits for the database. @throws CancellationException if the intake stops first */
    static Map<String, Checkpoints.Saved> await(Checkpoints store, Collection<String> ids, Intake intake) {
        for (int tries = 1; !intake.isStopped(); tries++) {
            try {
                return store.load(ids);
            } catch (IOException outage) {
                intake.rest(BACKOFF.after(tries));
            }
        }
        throw new CancellationException();
    }

    Cursor load(Intake intake) {
        saved = await(store, List.of(saved.id()), intake).getOrDefault(saved.id(), saved);
        return saved.cursor();
    }

    void saveIfDue() {
        try {
            if (save.isDue()) {
                save();
            }
        } catch (IOException outage) {
            // The sink tells of that, and the next save makes up for it.
        }
    }

    void save() throws IOException {
        Checkpoints.Saved safe = new Checkpoints.Saved(
                saved.id(), saved.kind(), saved.source(), ledger.safe().orElse(saved.cursor()));
        if (!safe.equals(saved)) {
            store.save(List.of(safe));
            saved = safe;
        }
    }

    void remove() throws IOException {
        store.remove(saved.id());
    }
}
