package dev.tweetstorm.store.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.tweetstorm.tweets.Sentiment;

/**
 * Sums over some posts.
 *
 * @param sum of the labelled posts' scores in ten-thousandths, as {@code squares} is of their squares
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record PostSums(long negative, long neutral, long positive, long sum, long squares, OtherCounts others) {
    public static final PostSums NONE = new PostSums(0, 0, 0, 0, 0, OtherCounts.NONE);

    public PostSums plus(PostScore post) {
        Sentiment label = post.hasMood() ? post.sentiment() : Sentiment.UNKNOWN;
        long score = post.hasMood() ? post.score() : 0;
        return new PostSums(
                negative + (label == Sentiment.NEGATIVE ? 1 : 0),
                neutral + (label == Sentiment.NEUTRAL ? 1 : 0),
                positive + (label == Sentiment.POSITIVE ? 1 : 0),
                sum + score,
                squares + score * score,
                others.plus(OtherCounts.of(post)));
    }
}
