package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.tweets.SourceStorage;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** The topics that a task looks for. They follow those of its corpus within seconds, and stay as they are while the database is unreachable. */
final class LiveTopics implements AutoCloseable {
    private static final long POLL_MILLIS = 2_000;

    private final Task task;
    private final SourceStorage storage;
    private List<Topic> topics;
    private volatile Tagger tagger;

    LiveTopics(Task task, SourceStorage storage) {
        this.task = task;
        this.storage = storage;
        topics = Stream.concat(
                        Topic.all(task.settings).stream(),
                        task.settings.get(Keys.ANNOTATE).stream().map(Annotation::asRule))
                .toList();
        tagger = new Tagger(topics);
        // A restarted worker has the topics of the submit, which may be out of date.
        refresh();
        task.repeat("topics", () -> {
            Thread.sleep(POLL_MILLIS);
            refresh();
        });
    }

    /** Only the task's own thread may use the tagger. */
    Tagger tagger() {
        return tagger;
    }

    private void refresh() {
        try {
            storage.topics()
                    .map(Topic::ofFlat)
                    .filter(now -> !now.equals(topics))
                    .ifPresent(now -> {
                        topics = now;
                        tagger = new Tagger(now);
                        task.notice("The topics are now: " + Topic.describe(now));
                    });
        } catch (IOException outage) {
            // The sink reports the outage, and posts stored meanwhile are tagged again later.
        }
    }

    @Override
    public void close() {
        storage.close();
    }
}
