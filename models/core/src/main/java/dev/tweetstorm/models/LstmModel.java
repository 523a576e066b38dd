package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;

/** Embedding → LSTM → softmax, with the vocabulary that its weights belong to. {@link ModelFile} makes them. */
public record LstmModel(String id, ModelCard card, Vocabulary vocabulary, LstmWeights weights) implements Model {
    /** @throws EngineUnavailableException if it is of another family */
    public static LstmModel from(Model model) {
        if (model instanceof LstmModel lstm) {
            return lstm;
        }
        throw new EngineUnavailableException("model " + model.id() + " is not an LSTM; leave the engine at auto");
    }

    @Override
    public List<Sentiment> labels() {
        return card.labels();
    }

    @Override
    public TokenIds encode(Tweets tweets) {
        return Tokenizer.encode(card, vocabulary, tweets);
    }

    @Override
    public String toString() {
        return id;
    }
}
