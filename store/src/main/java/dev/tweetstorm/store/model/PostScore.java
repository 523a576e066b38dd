package dev.tweetstorm.store.model;

import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * What figures are counted from, without the post's text.
 *
 * @param time the post's own, or else its arrival, in milliseconds since the epoch
 * @param undated whether it came from a file with no time of its own, and so belongs to no day
 * @param score in ten-thousandths
 * @param excluded whether the corpus's standing exclusion leaves it out
 * @param holder says where the post is stored, for the fields of Trends that point to it. It means nothing to other code
 */
public record PostScore(
        long time,
        boolean undated,
        Sentiment sentiment,
        int score,
        List<String> topics,
        boolean excluded,
        Reach reach,
        String model,
        String holder) {
    /** Returns whether it counts in the mood and the shares. */
    public boolean hasMood() {
        return sentiment != Sentiment.UNKNOWN && !excluded;
    }

    /** Gives each of a corpus's posts once, if its time lies in some spans. */
    public interface Source {
        void forEach(TimeSpans spans, Consumer<PostScore> out) throws IOException;
    }
}
