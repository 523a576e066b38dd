package dev.tweetstorm.topology;

import dev.tweetstorm.bolts.SinkBolt;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.spouts.TweetSpout;
import dev.tweetstorm.store.AsterixSink;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.Storage;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;

/** Where a topology's posts end: the sink, what its sources are handed of that place, and the side features that work there. */
public record Output(SinkBolt.Factory sink, TweetSpout.StorageFactory storage, Iterable<SideFeature> sideFeatures) {
    /** The settings name the server, whose dataverse must be in place. */
    public static Output asterixdb() {
        return new Output(
                AsterixSink::open, Store::new, ServiceLoader.load(SideFeature.class, Output.class.getClassLoader()));
    }

    /** The settings of a run on AsterixDB, with what their corpus remembers. Nothing is changed. */
    static Settings recall(Settings settings) {
        try (Store store = new Store(settings)) {
            try {
                return store.corpora()
                        .get(settings.get(Keys.CORPUS))
                        .with(settings)
                        .appliedTo(settings);
            } catch (IOException e) {
                throw store.explain(e);
            }
        }
    }

    /** The same, and the corpus remembers these for later runs. */
    public static Settings remember(Settings settings) {
        try (Store store = new Store(settings)) {
            try {
                return store.corpora()
                        .update(settings.get(Keys.CORPUS), corpus -> corpus.with(settings))
                        .appliedTo(settings);
            } catch (IOException e) {
                throw store.explain(e);
            }
        }
    }

    public static Output discarding() {
        return new Output(
                (settings, run, retry, notices) -> chunks -> Collections.nCopies(chunks.size(), Sink.Receipt.WHOLE),
                settings -> Storage.NONE,
                List.of());
    }
}
