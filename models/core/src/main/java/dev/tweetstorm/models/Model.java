package dev.tweetstorm.models;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.language.LanguageColumn;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UsageException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Scores posts. It owns its tokenizer, the form of its features and its engines. Any thread may call it. */
public interface Model extends AutoCloseable {
    /** The amount that a word or phrase adds to the log odds of positive against negative. */
    record Reason(String ngram, double weight) {}

    /** Posts with their languages filled in, and their features. */
    record Input(Tweets tweets, Features features) {}

    /** Returns its name and content hash, as {@code thesis@0123456789ab}. */
    String id();

    /** Returns the classes, in the order of an engine's probabilities. */
    List<Sentiment> labels();

    /** Returns the ISO 639 codes of the model's languages, or nothing if it takes any. A post in another language is scored as unknown. */
    default List<String> languages() {
        return List.of();
    }

    /** Fills in the language of each post that has none. */
    default Tweets withLanguages(Tweets tweets) {
        return LanguageColumn.fillIn(tweets, languages());
    }

    /** Returns the time that a post takes on this machine, or 0 if that is too short to plan for. */
    default double secondsPerPost() {
        return 0;
    }

    /** Returns the time for a post without the optional work, which is skipped when a stream falls behind. */
    default double leastSecondsPerPost() {
        return secondsPerPost();
    }

    /** Returns the model that scores the sentiment towards what is {@linkplain Marks marked} in a text, if there is one. It is closed with this one. */
    default Optional<Model> targetModel() {
        return Optional.empty();
    }

    /** Returns the best model for marked texts. One that knows no targets overlooks the marks. */
    default Model forMarkedTexts() {
        return targetModel().orElse(this);
    }

    /** Returns the id that a post is stored with, unless its {@link Scores} name another. */
    default String labeller() {
        return id();
    }

    Features encode(Tweets tweets);

    /** Fills in the languages and then encodes. A model may override it to share the work of the two. */
    default Input prepare(Tweets tweets) {
        Tweets whole = withLanguages(tweets);
        return new Input(whole, encode(whole));
    }

    /** Reads what {@link Features#toBytes} gave for these tweets. */
    Features decode(Tweets tweets, byte[] features);

    /** Returns the names of the engines that can run it, whether or not they work on this machine. */
    List<String> engines();

    /** Opens one of {@link #engines}, or {@link Engine#AUTO}. Use {@link Scorer#open}, which checks the name. */
    EngineChoice open(String engine);

    /** Opens an engine for a few posts at a time, for which a GPU would be slow. */
    default EngineChoice openOnCpu() {
        return open(Engine.AUTO);
    }

    /** Adds what {@code model info} prints of it, beyond its id and labels. */
    default void describe(ObjectNode info) {}

    /** Returns a function that gives the reasons for one row's score, strongest first, if the model can explain its scores. */
    default Optional<BiFunction<Tweets, Integer, List<Reason>>> explainer() {
        return Optional.empty();
    }

    /** Frees what it holds outside the heap, once its engines are closed. */
    @Override
    default void close() {}

    /** A post on which the tokenizer throws is rejected. */
    default EncodedChunk encode(Chunk chunk) {
        return Unscorable.rejecting(chunk, kept -> {
            Input input = prepare(kept.tweets());
            return new EncodedChunk(
                    kept.with(input.tweets()), id(), input.features().toBytes(), kept.size() * secondsPerPost());
        });
    }

    /**
     * Returns the name if this model has that engine, or else auto. When several models run together, only some may have the named
     * engine.
     */
    default String engineOrAuto(String name) {
        return engines().contains(name) ? name : Engine.AUTO;
    }

    default void requireEngine(String name) {
        if (!name.equals(Engine.AUTO) && !engines().contains(name)) {
            throw new UsageException("there is no engine '" + name + "' for model " + id() + "; use auto, "
                    + String.join(", ", engines()));
        }
    }
}
