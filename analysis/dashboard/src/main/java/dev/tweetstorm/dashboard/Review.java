package dev.tweetstorm.dashboard;

import static java.util.Objects.requireNonNull;
import static org.apache.commons.lang3.Validate.isTrue;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.insights.checked.Sampler;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.store.upkeep.LabelChanges;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.lang3.EnumUtils;

/** Draws posts for the Review page, and stores the labels that people give. Any thread may call it. */
final class Review {
    private static final int DRAWN_AT_ONCE = 200;

    /**
     * @param label is empty to take one back
     * @param isDrawn whether the post came from a sample, and was not picked out of a list
     */
    record Label(String id, String key, String topic, String label, boolean isDrawn) {
        Label {
            requireNonNull(id);
            requireNonNull(key);
            requireNonNull(topic);
            isTrue(label.isEmpty() || EnumUtils.isValidEnumIgnoreCase(CheckedLabel.class, label));
        }
    }

    private interface Write<T> {
        T make() throws IOException, InterruptedException;
    }

    final boolean isWritable;
    private final Store store;
    private final Upkeep upkeep;
    private final Cache samples = new Cache(10);
    private final AtomicLong writes = new AtomicLong();

    Review(Store store, Upkeep upkeep, boolean isWritable) {
        this.store = store;
        this.upkeep = upkeep;
        this.isWritable = isWritable;
    }

    RandomSample sampleOf(Figures figures) throws IOException {
        return (RandomSample) samples.get(List.of(figures.corpus(), writes.get()), () -> RandomSample.of(figures));
    }

    private Figures figures(View view) throws IOException {
        Corpus corpus = store.corpora().all().stream()
                .filter(each -> each.id().equals(view.corpus()))
                .findAny()
                .orElseThrow(() -> new UsageException("there is no corpus " + view.corpus()));
        if (!view.topic().equals(Topic.ALL) && !corpus.topicNames().contains(view.topic())) {
            throw new UsageException("there is no topic " + view.topic());
        }
        return new Figures(store, corpus);
    }

    /** Returns the topic's figures as they stand. */
    Object state(View view) throws IOException {
        Figures figures = figures(view);
        Tally total = new Tally();
        sampleOf(figures)
                .forEach(
                        figures,
                        new long[] {TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME},
                        (topic, time, posts, models) -> {
                            if (topic.equals(view.topic())) {
                                total.add(posts);
                            }
                        });
        return Map.of("writable", isWritable, "figures", new SummaryRow(view.topic(), null, total, 0, null, false));
    }

    /** The seed is fixed, so a page that is opened again goes on with the posts that are left. */
    Object draw(View view) throws IOException {
        return write(() -> new Sampler(figures(view), upkeep).draw(view.topic(), DRAWN_AT_ONCE, 1));
    }

    Object label(View view, List<Label> labels) throws IOException {
        LabelChanges changes = new LabelChanges();
        for (Label each : labels) {
            CheckedLabel label = EnumUtils.getEnumIgnoreCase(CheckedLabel.class, each.label);
            if (label == null) {
                changes.clear(each.id, each.key);
            } else if (each.isDrawn) {
                changes.answer(each.id, each.key, label);
            } else {
                changes.correct(each.id, each.key, label, each.topic);
            }
        }
        return write(() -> {
            upkeep.label(figures(view).corpus().id(), changes);
            return Map.of("stored", changes.found());
        });
    }

    private synchronized <T> T write(Write<T> write) throws IOException {
        try {
            return write.make();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } finally {
            writes.incrementAndGet();
        }
    }
}
