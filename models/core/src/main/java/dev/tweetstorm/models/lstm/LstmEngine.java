package dev.tweetstorm.models.lstm;

import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.Pieces;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Sentiment;
import java.util.List;

/** An engine for {@link LstmModel}s, which sees a whole window as one run of token ids. */
public abstract class LstmEngine implements Engine {
    protected final LstmWeights weights;
    protected final int maxLength;
    private final String name;
    private final List<Sentiment> labels;
    private final SentenceCutter cutter;

    protected LstmEngine(String name, LstmModel lstm) {
        this.name = name;
        weights = lstm.weights();
        labels = lstm.labels();
        cutter = new SentenceCutter(lstm);
        maxLength = lstm.card().maxLength();
    }

    @Override
    public final String name() {
        return name;
    }

    /** Fills {@code probabilities}, tweets × classes. There is at least one tweet, and none is longer than {@link #maxLength}. */
    protected abstract void score(TokenIds tweets, float[] probabilities);

    @Override
    public final List<float[]> probabilities(List<? extends Features> parts) {
        return TokenIds.split(Pieces.probabilities(TokenIds.join(parts), cutter, labels, this::ofPieces), parts);
    }

    private float[] ofPieces(TokenIds tweets) {
        float[] all = new float[tweets.size() * weights.classes()];
        if (tweets.size() > 0) {
            score(tweets, all);
        }
        return all;
    }
}
