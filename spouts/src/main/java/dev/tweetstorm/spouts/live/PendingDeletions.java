package dev.tweetstorm.spouts.live;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.PositionTracker;
import dev.tweetstorm.tweets.SourceStorage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Passes deletions to the storage in batches, each once all that was read before it is stored. Only the source's thread may use it. */
final class PendingDeletions {
    /** This follows how many deletions were noted before the chunks that are stored. */
    final PositionTracker<Long> positions = new PositionTracker<>();

    private final Deque<SourceStorage.Removal> waiting = new ArrayDeque<>();
    private final SourceStorage storage;
    private final boolean spooled;
    private final boolean wanted;
    private long submitted;

    PendingDeletions(SourceStorage storage, Settings settings) {
        this.storage = storage;
        spooled = !PriorityClass.all(settings).isEmpty();
        wanted = settings.get(Keys.DELETES);
    }

    void note(SourceStorage.Removal removal) {
        if (wanted) {
            waiting.add(removal);
        }
    }

    long noted() {
        return submitted + waiting.size();
    }

    void submitDue() throws IOException {
        List<SourceStorage.Removal> due = waiting.stream()
                .limit(positions.safePosition().orElse(submitted) - submitted)
                .toList();
        if (!due.isEmpty()) {
            storage.recordDeletions(due, spooled);
        }
        due.forEach(done -> waiting.remove());
        submitted += due.size();
    }
}
