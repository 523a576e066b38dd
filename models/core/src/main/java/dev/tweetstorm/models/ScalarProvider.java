package dev.tweetstorm.models;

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
    public Engine open(Model model) {
        return new ScalarEngine(model);
    }
}
