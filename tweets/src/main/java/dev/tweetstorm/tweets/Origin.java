package dev.tweetstorm.tweets;

/** The stretch of a source that a chunk covers, both ends included. */
public record Origin(String source, long first, long last) {}
