package dev.tweetstorm.topology;

import dev.tweetstorm.bolts.SinkBolt;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.publish.BothSinks;
import dev.tweetstorm.publish.KafkaSink;
import dev.tweetstorm.publish.OutputTopics;
import dev.tweetstorm.publish.Tombstones;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.upkeep.UpkeepBolt;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Where a topology's posts end: the sink, what its sources are handed of that place, and the side features that work there. */
public record Output(SinkBolt.Factory sink, Task.StorageFactory storage, Iterable<SideFeature> sideFeatures) {
    /** AsterixDB, Kafka or both, as the settings say. A dataverse must be in place. */
    public static Output of(Settings settings) {
        if (!settings.get(Keys.STORE)) {
            return new Output(
                    (own, run, retry, notices) -> new KafkaSink(own, retry),
                    own -> Tombstones.around(SourceStorage.NONE, own),
                    List.of());
        }
        SinkBolt.Factory both = (own, run, retry, notices) ->
                new BothSinks(new KafkaSink(own, retry), Store.sink(own, run, retry, notices), retry, notices);
        return new Output(
                settings.get(Keys.TO).isEmpty() ? Store::sink : both,
                own -> Tombstones.around(new Store(own), own),
                Stream.<SideFeature>concat(
                                Stream.of((topology, storm, run) ->
                                        UpkeepBolt.attach(topology, storm, run, StoredModels::new)),
                                ServiceLoader.load(SideFeature.class, Output.class.getClassLoader()).stream()
                                        .map(ServiceLoader.Provider::get))
                        .toList());
    }

    /** Fails at once on a source or a topic that cannot be used. */
    public static void check(Sources sources, boolean onCluster, Consumer<String> notices) {
        sources.check(onCluster, notices);
        if (!sources.settings().get(Keys.TO).isEmpty()) {
            new OutputTopics(sources.settings()).check(sources.names());
        } else if (sources.settings().get(Keys.TOMBSTONES)) {
            throw new UsageException("--tombstones needs --to");
        }
    }

    public static Output discarding() {
        return new Output(
                (settings, run, retry, notices) -> chunks -> Collections.nCopies(chunks.size(), Sink.Receipt.WHOLE),
                settings -> SourceStorage.NONE,
                List.of());
    }
}
