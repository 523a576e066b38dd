package dev.tweetstorm.tweets;

/** A label with its score, which is in ten-thousandths. */
public record Verdict(Sentiment sentiment, int score) {}
