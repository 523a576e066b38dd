package dev.tweetstorm.models.lstm;

import dev.tweetstorm.models.Engine;

/** Offers the plain Java engine, which runs anywhere. */
public final class ScalarProvider implements EngineProvider {
    @Override
    public String name() {
        return ScalarEngine.NAME;
    }

    @Override
    public String probe() {
        return "plain Java";
    }

    @Override
    public Engine open(LstmModel model) {
        return new ScalarEngine(model);
    }
}
