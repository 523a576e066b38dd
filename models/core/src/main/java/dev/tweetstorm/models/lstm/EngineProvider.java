package dev.tweetstorm.models.lstm;

import dev.tweetstorm.models.Engine;

/** Makes engines of one kind. Implementations are found by {@link java.util.ServiceLoader}. */
public interface EngineProvider {
    String name();

    /**
     * Checks that this kind of engine can run here.
     *
     * @return what it would run on
     * @throws EngineUnavailableException if it cannot
     */
    String probe();

    /**
     * Makes an engine, after a successful {@link #probe}.
     *
     * @throws EngineUnavailableException if it cannot run this model
     */
    Engine open(LstmModel model);
}
