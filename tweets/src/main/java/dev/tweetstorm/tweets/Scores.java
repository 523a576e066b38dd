package dev.tweetstorm.tweets;

import dev.tweetstorm.tweets.text.JsonBytes;
import java.util.Arrays;

/**
 * A model's results for the tweets of one chunk.
 *
 * @param sentiments ordinals of {@link Sentiment}
 * @param scores P(positive) − P(negative)
 * @param models the id of the model that labelled each; empty if there is only one model
 */
public record Scores(byte[] sentiments, float[] scores, String[] models) {
    public Scores(byte[] sentiments, float[] scores) {
        this(sentiments, scores, new String[0]);
    }

    public Sentiment sentiment(int row) {
        return Sentiment.at(sentiments[row]);
    }

    public Verdict verdict(int row) {
        return new Verdict(sentiment(row), JsonBytes.tenThousandths(scores[row]));
    }

    public String model(int row, String otherwise) {
        return models.length == 0 ? otherwise : models[row];
    }

    public Scores select(int[] rows) {
        Scores some = new Scores(
                new byte[rows.length], new float[rows.length], new String[Math.min(models.length, rows.length)]);
        for (int i = 0; i < rows.length; i++) {
            some.sentiments[i] = sentiments[rows[i]];
            some.scores[i] = scores[rows[i]];
        }
        Arrays.setAll(some.models, i -> models[rows[i]]);
        return some;
    }
}
