package dev.tweetstorm.tweets;

import java.util.List;

/** Chunks of one priority class and one model, scored in one call of an engine. */
public record Window(String id, String model, List<EncodedChunk> chunks) {}
