package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;
import java.util.Optional;

/** Turns tweets into features that its engines can score. Any thread may call it. */
public interface Model {
    /** Its name and content hash, as {@code thesis@0123456789ab}. */
    String id();

    /** The classes, in the order of an engine's probabilities. */
    List<Sentiment> labels();

    Features encode(Tweets tweets);

    /** An open engine of its own, for a family that the named engines do not run. */
    default Optional<Engines.Choice> ownEngine() {
        return Optional.empty();
    }

    /** A post on which the tokenizer throws is rejected. */
    default EncodedChunk encode(Chunk chunk) {
        return Unscorable.rejecting(chunk, kept -> new EncodedChunk(kept, id(), encode(kept.tweets())));
    }
}
