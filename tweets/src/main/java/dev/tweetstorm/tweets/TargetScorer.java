package dev.tweetstorm.tweets;

import java.util.Optional;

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

    /** Finds the models that scored stored posts. Only one thread may use it. */
    interface Source {
        Source NONE = model -> Optional.empty();

        /** Returns nothing if the model with this id cannot be had. */
        Optional<TargetScorer> of(String model);

        /** Closes the models that it has opened. It may be used again afterwards. */
        default void release() {}
    }
}
