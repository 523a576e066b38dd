package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;

/** A model with an engine that is open on it. One thread at a time may call it. */
public record Scorer(Model model, Engine engine) implements AutoCloseable {
    public static Scorer open(Model model, String engineName) {
        return new Scorer(model, Engines.open(engineName, model).engine());
    }

    public Scores score(Tweets tweets) {
        Features features = model.encode(tweets);
        return Verdicts.of(
                model, features, engine.probabilities(List.of(features)).get(0));
    }

    @Override
    public void close() {
        engine.close();
    }
}
