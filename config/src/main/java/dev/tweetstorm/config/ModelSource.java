package dev.tweetstorm.config;

import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.TargetScorer;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens the models that a corpus and its posts name. Each method returns nothing if the model cannot be had. Only one thread may use it. */
public interface ModelSource {
    ModelSource NONE = id -> Optional.empty();

    /** Makes the source for a task of a topology. */
    interface Factory extends Serializable {
        ModelSource open(Settings settings, SourceStorage storage, Consumer<String> notices);
    }

    Optional<TargetScorer> targetsOf(String modelId);

    default Optional<Annotator> annotatorOf(Annotation annotation) {
        return Optional.empty();
    }

    /** Closes the models that it has opened. It may be used again afterwards. */
    default void release() {}
}
