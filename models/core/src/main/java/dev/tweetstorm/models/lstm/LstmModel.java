package dev.tweetstorm.models.lstm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineChoice;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.language.LanguageColumn;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Embedding → LSTM → softmax, with the vocabulary that its weights belong to. {@link ModelFile} makes them.
 *
 * @param targets a second network, for the sentiment towards a target. It is apart so that posts with no topic cost nothing more
 */
public record LstmModel(
        String id,
        ModelCard card,
        Vocabulary vocabulary,
        LstmWeights weights,
        @Nullable LstmModel targets) implements Model {
    public LstmModel(String id, ModelCard card, Vocabulary vocabulary, LstmWeights weights) {
        this(id, card, vocabulary, weights, null);
    }

    @Override
    public Optional<Model> targetModel() {
        return Optional.ofNullable(card.tokenizer() == TokenRules.TARGETS ? this : targets);
    }

    @Override
    public List<Sentiment> labels() {
        return card.labels();
    }

    @Override
    public List<String> languages() {
        return card.languages();
    }

    /** A model with the thesis's tokenizer skips language detection, as the thesis did. */
    @Override
    public Tweets withLanguages(Tweets tweets) {
        return card.tokenizer() == TokenRules.THESIS ? tweets : Model.super.withLanguages(tweets);
    }

    @Override
    public Input prepare(Tweets tweets) {
        if (card.tokenizer() == TokenRules.THESIS) {
            return Model.super.prepare(tweets);
        }
        LanguageColumn.Encoded encoded = LanguageColumn.fillInAndEncode(tweets, card, vocabulary);
        return new Input(encoded.tweets(), encoded.ids());
    }

    @Override
    public TokenIds encode(Tweets tweets) {
        return card.encode(vocabulary, tweets);
    }

    @Override
    public TokenIds decode(Tweets tweets, byte[] features) {
        return TokenIds.fromBytes(tweets.size(), features);
    }

    @Override
    public List<String> engines() {
        return Engines.NAMES;
    }

    @Override
    public EngineChoice open(String engine) {
        return Engines.open(engine, this);
    }

    @Override
    public EngineChoice openOnCpu() {
        return Engines.first(Engine.AUTO, List.of("simd", "scalar"), this);
    }

    @Override
    public void describe(ObjectNode info) {
        card.describe(info)
                .put("vocabulary", vocabulary.words().size())
                .put("embedding", weights.inputs())
                .put("hidden", weights.hidden());
        Optional.ofNullable(targets).ifPresent(network -> network.describe(info.putObject("targets")));
    }

    @Override
    public String toString() {
        return id;
    }
}
