package dev.tweetstorm.spouts;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.RunObserver;
import java.time.Duration;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes chunks from the sources' threads to the spout's, within a budget of bytes that is freed as they are acked. */
class Intake {
    /** A chunk, and what its source wants done once it is stored. Any thread may run that, and it must be quick. */
    record Entry(Chunk chunk, long bytes, Runnable whenStored) {}

    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final Queue<String> alarms = new ConcurrentLinkedQueue<>();
    private final long budget;
    final RunObserver observer;
    private final Set<String> alarmed = ConcurrentHashMap.newKeySet();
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
        waitUntil(() -> held == 0 || held + bytes <= budget);
        waiting.add(number(hold(chunk, whenStored)));
    }

    /** The same for a chunk of a stream, whose worth falls as it waits. */
    void admitLive(Chunk chunk, Runnable whenStored) {
        admit(chunk, whenStored);
    }

    /** Waits for this, or for a stop. */
    final synchronized void waitUntil(BooleanSupplier room) {
        try {
            while (!room.getAsBoolean() && !stopped) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    /** Counts a chunk as held, until it is {@link #stored}. */
    final synchronized Entry hold(Chunk chunk, Runnable whenStored) {
        Entry entry = new Entry(chunk, chunk.footprint(), whenStored);
        held += entry.bytes;
        return entry;
    }

    /** Makes an entry ready for the spout. */
    final synchronized Entry number(Entry entry) {
        Chunk numbered = entry.chunk.numbered(nextSerial++);
        observer.admitted(numbered);
        return new Entry(numbered, entry.bytes, entry.whenStored);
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
        alarms.add(Excerpt.withheldFrom(message));
    }

    void alarmOnce(String message) {
        if (alarmed.add(message)) {
            alarm(message);
        }
    }

    @Nullable
    String pollAlarm() {
        return alarms.poll();
    }

    void notice(String message) {
        LOG.warn("{}", Excerpt.withheldFrom(message));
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
