package dev.tweetstorm.tweets;

/** A chunk with its features, and the identity of the only model that may score them. */
public record EncodedChunk(Chunk chunk, String model, Features features) {}
