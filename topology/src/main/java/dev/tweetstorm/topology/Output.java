package dev.tweetstorm.topology;

import dev.tweetstorm.bolts.SinkBolt;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.spouts.TweetSpout;
import dev.tweetstorm.store.AsterixSink;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.Storage;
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

    public static Output discarding() {
        return new Output(
                (settings, retry, notices) -> chunks -> Collections.nCopies(chunks.size(), Sink.Receipt.WHOLE),
                settings -> Storage.NONE,
                List.of());
    }
}
