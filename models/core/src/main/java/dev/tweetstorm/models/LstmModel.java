package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;

/** Embedding → LSTM → softmax, with the vocabulary that its weights belong to. {@link ModelFile} makes them. */
public record LstmModel(String id, ModelCard card, Vocabulary vocabulary, LstmWeights weights) implements Model {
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
