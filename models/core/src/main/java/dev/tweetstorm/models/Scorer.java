package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.Window;
import java.util.List;
import java.util.stream.IntStream;

/** A model with an engine that is open on it. One thread at a time may call it. */
public record Scorer(Model model, Engine engine) implements AutoCloseable {
    public static Scorer open(Model model, String engineName) {
        return new Scorer(model, Engines.open(engineName, model).engine());
    }

    /** A post on which the model throws is rejected. */
    public Verdicts score(Chunk chunk) {
        return Unscorable.rejecting(
                chunk, kept -> inOneCall(List.of(new EncodedChunk(kept, model.id(), model.encode(kept.tweets()))))
                        .get(0));
    }

    /** The same for the chunks of a window, in one call of the engine unless that throws. */
    public List<ScoredChunk> score(Window window) {
        List<Verdicts> verdicts;
        try {
            verdicts = inOneCall(window.chunks());
        } catch (RuntimeException | Error fault) {
            verdicts = window.chunks().stream()
                    .map(encoded -> score(encoded.chunk()))
                    .toList();
        }
        return verdicts.stream()
                .map(each -> new ScoredChunk(each.chunk(), window.id(), model.id(), engine.name(), each.scores()))
                .toList();
    }

    private List<Verdicts> inOneCall(List<EncodedChunk> chunks) {
        List<float[]> probabilities =
                engine.probabilities(chunks.stream().map(EncodedChunk::features).toList());
        return IntStream.range(0, chunks.size())
                .mapToObj(i -> new Verdicts(
                        chunks.get(i).chunk(),
                        Verdicts.of(model, chunks.get(i).features(), probabilities.get(i)),
                        probabilities.get(i)))
                .toList();
    }

    /** For a caller that has nowhere to put a dead letter. */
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
