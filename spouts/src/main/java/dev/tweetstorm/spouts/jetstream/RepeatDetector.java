package dev.tweetstorm.spouts.jetstream;

import dev.tweetstorm.spouts.live.BoundedMap;
import dev.tweetstorm.tweets.read.networks.JetstreamEvent;
import java.util.Map;

/** Detects events that a stream repeats after it resumes or when an account is resynced. Only one thread may use it. */
final class RepeatDetector {
    private static final int CACHE_SIZE = 20_000;

    private final Map<String, String> events = new BoundedMap<>(CACHE_SIZE);
    private final Map<String, String> resyncs = new BoundedMap<>(CACHE_SIZE);

    void noteAnyResync(JetstreamEvent event) {
        if (event.isResync()) {
            resyncs.put(event.did(), event.revision());
        }
    }

    /** Returns whether this event has come before. Its time is ignored, as that differs between servers. */
    boolean isDuplicate(JetstreamEvent event) {
        return (event.isPost() || event.deletesPost()) && events.put(event.uri() + event.isPost(), "") != null;
    }

    /** Returns whether it is an old post, which a resync sends as a new one. */
    boolean isResent(JetstreamEvent event) {
        String revision = resyncs.get(event.did());
        return revision != null && event.revision().compareTo(revision) <= 0;
    }
}
