package dev.tweetstorm.tweets;

/** A chunk that is ready to be stored, with the window, model and engine that scored it. */
public record ScoredChunk(Chunk chunk, String window, String model, String engine, Scores scores) {}
