package dev.tweetstorm.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The thesis's model, with a tokenizer that throws at the word "untokenizable" and an engine that does at "poison". */
public class BrittleModel implements Model {
    private final LstmModel model = Models.lstm("thesis");

    /** While this is set, its engine throws at everything. */
    public volatile boolean broken;

    @Override
    public String id() {
        return "brittle@0";
    }

    @Override
    public List<Sentiment> labels() {
        return model.labels();
    }

    @Override
    public Tweets withLanguages(Tweets tweets) {
        return model.withLanguages(tweets);
    }

    @Override
    public TokenIds encode(Tweets tweets) {
        if (new String(tweets.column(Field.TEXT).bytes(), UTF_8).contains("untokenizable")) {
            throw new StackOverflowError();
        }
        return model.encode(tweets);
    }

    @Override
    public TokenIds decode(Tweets tweets, byte[] features) {
        return model.decode(tweets, features);
    }

    @Override
    public List<String> engines() {
        return List.of("brittle");
    }

    @Override
    public EngineChoice open(String engine) {
        Engine scalar = Scorer.open(model, "scalar").choice().engine();
        return new EngineChoice(
                new Engine() {
                    @Override
                    public String name() {
                        return "brittle";
                    }

                    @Override
                    public List<float[]> probabilities(List<? extends Features> parts) {
                        if (broken
                                || Arrays.stream(TokenIds.join(parts).ids())
                                        .anyMatch(id -> id == model.vocabulary().idOf("poison"))) {
                            throw new IllegalStateException("it cannot bear poison");
                        }
                        return scalar.probabilities(parts);
                    }
                },
                "",
                Map.of(),
                false);
    }
}
