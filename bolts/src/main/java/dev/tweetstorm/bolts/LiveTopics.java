package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.tweets.Storage;
import java.io.IOException;
import java.util.List;
import java.util.TreeMap;

/** The topics that a task looks for. They follow those of its corpus within seconds, and stay as they are while that cannot be asked. */
final class LiveTopics implements AutoCloseable {
    private static final long POLL_MILLIS = 2_000;

    private final Task task;
    private final Storage storage;
    private List<Topic> topics;
    private volatile Tagger tagger;

    LiveTopics(Task task, Storage storage) {
        this.task = task;
        this.storage = storage;
        topics = Topic.all(task.settings);
        tagger = new Tagger(topics);
        // A worker that starts again has the topics of the submit, which may be old.
        look();
        task.repeat("topics", () -> {
            Thread.sleep(POLL_MILLIS);
            look();
        });
    }

    /** For the task's own thread. */
    Tagger tagger() {
        return tagger;
    }

    private void look() {
        try {
            storage.topics()
                    .map(all -> new TreeMap<>(all)
                            .entrySet().stream()
                                    .map(each -> new Topic(each.getKey(), each.getValue()))
                                    .toList())
                    .filter(now -> !now.equals(topics))
                    .ifPresent(now -> {
                        topics = now;
                        tagger = new Tagger(now);
                        task.notice("The topics are now: " + Topic.describe(now));
                    });
        } catch (IOException outage) {
            // The sink tells of that, and settling tags again what was stored meanwhile.
        }
    }

    @Override
    public void close() {
        storage.close();
    }
}
