package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Origin;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.Window;
import java.util.ArrayList;
import java.util.List;

/** A model with an engine that is open on it. All scoring goes through here. One thread at a time may call it. */
public record Scorer(Model model, EngineChoice choice) implements AutoCloseable {
    public static Scorer open(Model model, String engine) {
        model.requireEngine(engine);
        return new Scorer(model, model.open(engine));
    }

    public Engine engine() {
        return choice.engine();
    }

    /** A post on which the model throws is rejected. */
    public Verdicts score(Chunk chunk) {
        return Unscorable.rejecting(chunk, kept -> score(List.of(kept), List.of(model.encode(kept.tweets())))
                .get(0));
    }

    /** The same for the chunks of a window, in one call of the engine unless that throws. */
    public List<ScoredChunk> score(Window window) {
        List<Chunk> chunks = window.chunks().stream().map(EncodedChunk::chunk).toList();
        List<Verdicts> verdicts;
        try {
            verdicts = score(
                    chunks,
                    window.chunks().stream()
                            .map(each -> model.decode(each.chunk().tweets(), each.features()))
                            .toList());
        } catch (RuntimeException | Error fault) {
            verdicts = chunks.stream().map(this::score).toList();
        }
        return verdicts.stream()
                .map(each -> new ScoredChunk(each.chunk(), window.id(), model.id(), engine().name(), each.scores()))
                .toList();
    }

    /** For a caller that has nowhere to put a dead letter. */
    public Scores score(Tweets tweets) {
        Chunk chunk = new Chunk(0, Origin.NONE, 0, 0, tweets, List.of(), 0);
        return score(List.of(chunk), List.of(model.encode(tweets))).get(0).scores();
    }

    private List<Verdicts> score(List<Chunk> chunks, List<Features> features) {
        List<Verdicts> verdicts = new ArrayList<>(chunks.size());
        for (float[] probabilities : engine().probabilities(features)) {
            int i = verdicts.size();
            verdicts.add(
                    new Verdicts(chunks.get(i), Verdicts.of(model, features.get(i), probabilities), probabilities));
        }
        return verdicts;
    }

    @Override
    public void close() {
        engine().close();
    }
}
