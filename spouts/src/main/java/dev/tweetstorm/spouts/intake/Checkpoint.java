package dev.tweetstorm.spouts.intake;

import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;

/** The saved position of a source that has a single position. Only the source's thread may use it. */
public final class Checkpoint {

    public final PositionTracker<Cursor> positions = new PositionTracker<>();
    private final IntervalTimer save = new IntervalTimer(Duration.ofSeconds(2));
    private final Checkpoints store;
    private Checkpoints.Saved saved;

    private final IOConsumer<Cursor> beforeSave;

    public Checkpoint(Checkpoints store, String kind, String id, String source) {
        this(store, kind, id, source, stored -> {});
    }

    /** @param beforeSave is called with each position before that is saved */
    public Checkpoint(Checkpoints store, String kind, String id, String source, IOConsumer<Cursor> beforeSave) {
        this.beforeSave = beforeSave;
        this.store = store;
        saved = new Checkpoints.Saved(id, kind, source, Cursor.NONE);
    }

    /** Loads the position, retrying until the database answers. */
    public Cursor load(Intake intake) {
        saved = find(store, saved.id(), intake).orElse(saved);
        return saved.cursor();
    }

    /** Loads what is saved under any id, retrying until the database answers. */
    public static Optional<Checkpoints.Saved> find(Checkpoints store, String id, Intake intake) {
        return Optional.ofNullable(
                intake.retry(() -> store.load(List.of(id)), outage -> {}).get(id));
    }

    public void saveIfDue() {
        try {
            if (save.isDue()) {
                save();
            }
        } catch (IOException outage) {
            // The sink reports the outage, and the next save catches up.
        }
    }

    public void save() throws IOException {
        Cursor cursor = positions.safePosition().orElse(saved.cursor());
        Checkpoints.Saved safe = new Checkpoints.Saved(saved.id(), saved.kind(), saved.source(), cursor);
        beforeSave.accept(cursor);
        if (!safe.equals(saved)) {
            store.save(List.of(safe));
            saved = safe;
        }
    }

    public void remove() throws IOException {
        store.remove(saved.id());
    }
}
