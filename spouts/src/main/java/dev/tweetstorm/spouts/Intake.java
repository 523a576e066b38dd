package dev.tweetstorm.spouts;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.RunObserver;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes chunks from the sources' threads to the spout's, within a budget of bytes that is freed as they are acked. */
final class Intake {
    /** A chunk, and what its source wants done once it is stored. That runs on the spout's thread, and must be quick. */
    record Entry(Chunk chunk, long bytes, Runnable whenStored) {}

    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final Queue<String> alarms = new ConcurrentLinkedQueue<>();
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

    /** For a source that keeps no position: takes the chunk, and ends the reading if the intake has stopped. */
    void admitOrCancel(Chunk chunk) {
        admit(chunk, () -> {});
        if (stopped) {
            throw new CancellationException();
        }
    }

    /** Waits this long, or until the intake stops. */
    synchronized void rest(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        try {
            for (long left; !stopped && (left = end - System.nanoTime()) > 0; ) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
    }

    /** A notice that Storm UI shows as an error too. */
    void alarm(String message) {
        notice(message);
        alarms.add(message);
    }

    @Nullable
    String pollAlarm() {
        return alarms.poll();
    }

    void notice(String message) {
        LOG.warn("{}", message);
        observer.notice(message);
    }

    boolean isStopped() {
        return stopped;
    }

    synchronized void stop() {
        stopped = true;
        notifyAll();
    }

    /** Undoes {@link #stop}, for new sources. */
    void resume() {
        stopped = false;
    }

    synchronized double heldShare() {
        return held / (double) budget;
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
