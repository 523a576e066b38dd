package dev.tweetstorm.bolts;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Threads that repeat a step for a bolt. If one dies, the bolt's own thread rethrows that, so that Storm sees it. */
final class Helpers {
    interface Step {
        void run() throws InterruptedException;
    }

    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopped;
    private volatile @Nullable Throwable death;

    Helpers(String name, int count, Step step) {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> repeat(step), "tweetstorm-" + name + "-" + i);
            thread.setDaemon(true);
            threads.add(thread);
            thread.start();
        }
    }

    private void repeat(Step step) {
        try {
            while (!stopped) {
                step.run();
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            death = stopped ? null : e;
        }
    }

    void rethrow() {
        Throwable cause = death;
        if (cause != null) {
            throw new IllegalStateException("a helper thread died of " + cause, cause);
        }
    }

    /** Waits a moment for the threads that {@link #stop} has interrupted, and says whether they have ended. */
    boolean awaitEnd() {
        try {
            for (Thread thread : threads) {
                thread.join(1_000);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return threads.stream().noneMatch(Thread::isAlive);
    }

    void stop() {
        stopped = true;
        threads.forEach(Thread::interrupt);
    }
}
