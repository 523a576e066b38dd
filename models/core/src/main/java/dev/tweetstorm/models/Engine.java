package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Features;
import java.util.List;
import java.util.Optional;

/** Computes one model's class probabilities. One thread at a time may call an instance. */
public interface Engine extends AutoCloseable {
    /** In place of an engine's name: the fastest that works. */
    String AUTO = "auto";

    /** What computed the latest result. */
    String name();

    /** Why the latest result was not computed by the engine that was opened, if it was not. */
    default Optional<String> fault() {
        return Optional.empty();
    }

    /** For each part, the probability of every class for its first tweet, then for its second, and so on. */
    List<float[]> probabilities(List<? extends Features> parts);

    @Override
    default void close() {}
}
