package dev.tweetstorm.spouts;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.CursorStore;
import dev.tweetstorm.asterixdb.client.CursorStore.Cursor;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Backoff;
import java.io.IOException;
import java.time.Duration;

/** How far a source is stored, kept in the database beside its tweets. For the source's thread. */
final class Checkpoint implements AutoCloseable {
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(5));

    final Ledger<Cursor> ledger = new Ledger<>();
    private final Every save = new Every(Duration.ofSeconds(2));
    private final CursorStore store;
    private Cursor saved = Cursor.NONE;

    Checkpoint(Settings settings, CursorStore.Kind kind, String id, String source) {
        store = new CursorStore(
                new AsterixClient(settings.get(Keys.URL)), settings.get(Keys.DATAVERSE), kind, id, source);
    }

    /** Waits for the database, unless the intake stops. */
    Cursor load(Intake intake) {
        for (int tries = 1; !intake.isStopped(); tries++) {
            try {
                saved = store.load();
                break;
            } catch (IOException outage) {
                intake.rest(BACKOFF.after(tries));
            }
        }
        return saved;
    }

    void saveIfDue() {
        try {
            if (save.isDue()) {
                write();
            }
        } catch (IOException outage) {
            // The sink tells of that, and the next save makes up for it.
        }
    }

    void save() {
        try {
            write();
        } catch (IOException e) {
            throw store.client().explain(e);
        }
    }

    private void write() throws IOException {
        Cursor safe = ledger.safe().orElse(saved);
        if (!safe.equals(saved)) {
            store.save(safe);
            saved = safe;
        }
    }

    void remove() {
        try {
            store.remove();
        } catch (IOException e) {
            throw store.client().explain(e);
        }
    }

    @Override
    public void close() {
        store.client().close();
    }
}
