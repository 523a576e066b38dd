package dev.tweetstorm.tweets;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a command follow a topology that runs in its own JVM. On a cluster nobody is registered, and nothing happens. Any
 * thread may call it.
 */
public interface RunObserver {
    /** The observers in this JVM, by the id of their run. */
    Map<String, RunObserver> REGISTERED = new ConcurrentHashMap<>();

    static RunObserver of(String run) {
        return REGISTERED.getOrDefault(run, new RunObserver() {});
    }

    /** A spout has begun to read its sources. */
    default void opened() {}

    default void admitted(Chunk chunk) {}

    /** The sink has made a chunk durable. That can happen again after a replay, so it counts only once it is acked. */
    default void written(ScoredChunk scored, Totals totals, List<DeadLetter> refused) {}

    default void acked(long serial) {}

    /** A priority class has dropped or deferred tweets, which were never {@link #admitted}. */
    default void shed(String priorityClass, boolean deferred, int tweets) {}

    /** Tweets that this run deferred have been admitted after all, and are acked. */
    default void recalled(int tweets) {}

    /** The sources have ended or stopped, and all that they read is acked. */
    default void drained() {}

    /** Whether every spout has said that. */
    default boolean isDrained() {
        return false;
    }

    /** After that, the trends have taken in all that was stored. */
    default void trendsDone() {}

    /** Something that the user should know, and that does not end the run. */
    default void notice(String message) {}

    /** The run will end as a failure, after storing what it can. */
    default void failed(Throwable cause) {}

    /** Whether the sources should stop reading. */
    default boolean isStopping() {
        return false;
    }
}
