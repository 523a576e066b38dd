package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Origin;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A model with an engine that is open on it. All scoring goes through here. One thread at a time may call it. */
public final class Scorer implements AutoCloseable {
    private final Model model;
    private final EngineChoice choice;
    private final String engineName;
    private final boolean knowsTargets;
    private boolean keepsUp;
    private @Nullable Scorer ofTargets;

    public Scorer(Model model, EngineChoice choice) {
        this(model, choice, Engine.AUTO);
    }

    private Scorer(Model model, EngineChoice choice, String engineName) {
        this.model = model;
        this.choice = choice;
        this.engineName = engineName;
        knowsTargets = model.targetModel().isPresent();
    }

    public static Scorer open(Model model, String engine) {
        model.requireEngine(engine);
        return new Scorer(model, model.open(engine), engine);
    }

    public Model model() {
        return model;
    }

    public EngineChoice choice() {
        return choice;
    }

    /** Tells its engines that they serve a stream. */
    public void keepUp() {
        keepsUp = true;
        engine().keepUp();
    }

    /** Returns the scorer of its model's targets, whose engine is opened when it is first needed. */
    public TargetScorer targets() {
        return !knowsTargets
                ? TargetScorer.WHOLE_POSTS
                : marked -> {
                    if (ofTargets == null) {
                        ofTargets = open(model.forMarkedTexts(), engineName);
                        if (keepsUp) {
                            ofTargets.keepUp();
                        }
                    }
                    return ofTargets.stored(ofTargets.score(marked), "");
                };
    }

    /** Returns its predictions in the form that is stored. */
    public ScoredChunk stored(Predictions predictions, String window) {
        return new ScoredChunk(predictions.chunk(), window, model.labeller(), engine().name(), predictions.scores());
    }

    public Engine engine() {
        return choice.engine();
    }

    /** Returns why the last posts, or their targets, were not scored by the engine that was chosen. */
    public Optional<String> fault() {
        return engine().fault().or(() -> Optional.ofNullable(ofTargets).flatMap(Scorer::fault));
    }

    /** A post on which the model throws is rejected. */
    public Predictions score(Chunk chunk) {
        return Unscorable.rejecting(chunk, this::scoreAll);
    }

    /**
     * Scores the chunks of a window in one call of the engine. If that throws, it scores them separately and rejects the posts at
     * fault.
     */
    public List<ScoredChunk> score(Window window) {
        List<Chunk> chunks = window.chunks().stream().map(EncodedChunk::chunk).toList();
        List<Predictions> predictions;
        try {
            predictions = engine().predictions(
                            model,
                            chunks,
                            window.chunks().stream()
                                    .map(each -> model.decode(each.chunk().tweets(), each.features()))
                                    .toList());
        } catch (CancellationException stopped) {
            throw stopped;
        } catch (RuntimeException | Error fault) {
            predictions = chunks.stream().map(this::score).toList();
        }
        return predictions.stream().map(each -> stored(each, window.id())).toList();
    }

    /** Throws if the model fails on a post, for callers that have nowhere to put a dead letter. */
    public Scores score(Tweets tweets) {
        return scoreAll(new Chunk(0, Origin.NONE, 0, 0, tweets, List.of(), 0)).scores();
    }

    public Predictions scoreAll(Chunk chunk) {
        return scoreAll(List.of(chunk)).get(0);
    }

    public List<Predictions> scoreAll(List<Chunk> chunks) {
        List<Chunk> whole = new ArrayList<>();
        List<Features> features = new ArrayList<>();
        for (Chunk chunk : chunks) {
            Model.Input input = model.prepare(chunk.tweets());
            whole.add(chunk.with(input.tweets()));
            features.add(input.features());
        }
        return engine().predictions(model, whole, features);
    }

    @Override
    public void close() {
        try (Engine own = engine()) {
            Optional.ofNullable(ofTargets).ifPresent(Scorer::close);
        }
    }
}
