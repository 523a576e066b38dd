package dev.tweetstorm.spouts;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.RunObserver;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Passes chunks from the sources' threads to the spout's, within a budget of bytes that is freed as they are acked. */
final class Intake {
    /** A chunk, and what its source wants done once it is stored. That runs on the spout's thread, and must be quick. */
    record Entry(Chunk chunk, long bytes, Runnable whenStored) {}

    private final long budget;
    private final RunObserver observer;
    private final Queue<Entry> waiting = new ConcurrentLinkedQueue<>();
    private long nextSerial;
    private long held;
    private volatile boolean stopped;

    Intake(long budget, long firstSerial, RunObserver observer) {
        this.budget = budget;
        this.nextSerial = firstSerial;
        this.observer = observer;
    }

    /**
     * Waits for room, and takes the chunk. One that is larger than the budget goes in alone. After a stop there is no
     * waiting, so that what a source has already read is stored too.
     */
    synchronized void admit(Chunk chunk, Runnable whenStored) {
        long bytes = chunk.footprint();
        try {
            while (held > 0 && held + bytes > budget && !stopped) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
        held += bytes;
        Chunk numbered = chunk.numbered(nextSerial++);
        observer.admitted(numbered);
        waiting.add(new Entry(numbered, bytes, whenStored));
    }

    void notice(String message) {
        observer.notice(message);
    }

    boolean isStopped() {
        return stopped;
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    @Nullable
    Entry poll() {
        return waiting.poll();
    }

    void stored(Entry entry) {
        entry.whenStored.run();
        synchronized (this) {
            held -= entry.bytes;
            notifyAll();
        }
    }

    /** Whether every chunk that was admitted is stored. */
    synchronized boolean isEmpty() {
        return held == 0;
    }

    synchronized void awaitEmpty() throws InterruptedException {
        while (held > 0) {
            wait();
        }
    }
}
