package dev.tweetstorm.spouts.intake;

import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.SourceStorage;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.task.TopologyContext;

/** An input that a user names to {@code run}. It travels to the workers, which open it. {@code Sources} lists the types. */
public interface Source extends Serializable {
    /** What a reader is opened with. {@code model} is the id of the run's first model. */
    record Context(SourceStorage storage, TopologyContext task, String model) {}

    SourceReader open(Context context);

    /** Fails at once if the source is missing, or cannot be read where the topology is to run. */
    default void check(boolean onCluster, Consumer<String> notices) {}

    /** Returns this source with its start decided, just before the submit. It must have no side effects, as the submit may fail. */
    default Source planned(Checkpoints checkpoints, Consumer<String> notices) throws IOException {
        return this;
    }

    /** Returns whether its posts are live, so that priority classes apply to them. */
    default boolean isStream() {
        return true;
    }

    /** Returns whether a task in each worker reads a share of it. Otherwise the first task reads it all. */
    default boolean isPartitioned() {
        return false;
    }

    /** Returns other names by which a priority class may refer to it. */
    default List<String> aliases() {
        return List.of();
    }

    /** Returns whether a chunk of this origin is one of its own, and a priority class means it by this name. */
    default boolean isNamed(String origin, String named) {
        return false;
    }

    /** Returns entries for the spout's configuration, which everyone who can open Storm UI sees. */
    default Map<String, Object> forStormUi() {
        return Map.of();
    }
}
