package dev.tweetstorm.tweets;

/** Scores the sentiment towards what is {@linkplain Marks marked} in each text. One thread at a time may call it. */
public interface TargetScorer {
    /** This stands for a model that knows no targets. */
    TargetScorer WHOLE_POSTS = new TargetScorer() {
        @Override
        public boolean knowsTargets() {
            return false;
        }

        @Override
        public ScoredChunk score(Chunk marked) {
            throw new IllegalStateException("the model knows no targets");
        }
    };

    default boolean knowsTargets() {
        return true;
    }

    /** The result lacks any text on which the model fails. */
    ScoredChunk score(Chunk marked);
}
