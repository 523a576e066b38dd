package dev.tweetstorm.tweets;

/**
 * A model's verdicts on the tweets of one chunk.
 *
 * @param sentiments ordinals of {@link Sentiment}
 * @param scores P(positive) − P(negative)
 */
public record Scores(byte[] sentiments, float[] scores) {
    public Sentiment sentiment(int row) {
        return Sentiment.at(sentiments[row]);
    }
}
