package dev.tweetstorm.spouts.intake;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The position up to which a stream is stored, when its chunks are stored in any order. Any thread may call it. */
public final class Ledger<T> {
    private final class Entry {
        T position;
        boolean stored;

        Entry(T position) {
            this.position = position;
        }
    }

    private final Deque<Entry> open = new ArrayDeque<>();
    private @Nullable T safe;

    /** Notes a chunk. Once it and all before it are stored, reading may resume at {@code position}. Run the result then. */
    public synchronized Runnable expect(T position) {
        Entry entry = new Entry(position);
        open.add(entry);
        return () -> stored(entry);
    }

    /** Notes that all before {@code position} is in the chunks that have been noted. */
    public synchronized void reach(T position) {
        if (open.isEmpty()) {
            safe = position;
        } else {
            open.getLast().position = position;
        }
    }

    /** Whether every chunk that has been noted is stored. */
    public synchronized boolean isSettled() {
        return open.isEmpty();
    }

    public synchronized Optional<T> safe() {
        return Optional.ofNullable(safe);
    }

    private synchronized void stored(Entry entry) {
        entry.stored = true;
        while (!open.isEmpty() && open.getFirst().stored) {
            safe = open.removeFirst().position;
        }
    }
}
