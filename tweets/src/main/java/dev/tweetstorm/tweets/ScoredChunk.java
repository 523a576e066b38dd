package dev.tweetstorm.tweets;

/** A chunk that is ready to be stored, with the window, model and engine that scored it. */
public record ScoredChunk(Chunk chunk, String window, String model, String engine, Scores scores) {
    /** Returns it with other fields for the same tweets. */
    public ScoredChunk with(Tweets changed) {
        return new ScoredChunk(chunk.with(changed), window, model, engine, scores);
    }
}
