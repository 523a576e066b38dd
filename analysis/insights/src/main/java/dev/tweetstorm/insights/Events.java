package dev.tweetstorm.insights;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Detector;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Timeline;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.store.model.TrendsExtent;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A corpus's events. They are found afresh from what is stored, so they follow every change to it. */
public record Events(Figures figures) {
    /** The baseline is learnt from at least this much time before a span. */
    public static final long HISTORY = Duration.ofDays(14).toMillis();

    /** The history that the one-second analysis uses. */
    public static final long RECENT = Duration.ofMinutes(20).toMillis();

    private static final long SECOND = 1_000;

    /** The one-second analysis runs only on a span no longer than this, with at most {@link #FEW_POSTS} posts. */
    private static final long SHORT_SPAN = Duration.ofHours(3).toMillis();

    private static final long FEW_POSTS = 2_000_000;

    /** Collects a timeline for each topic. */
    public record Timelines(long grain, Map<String, Timeline> byTopic) implements Figures.Taker {
        public Timelines(long grain) {
            this(grain, new HashMap<>());
        }

        @Override
        public void take(String topic, long time, Tally posts, List<String> models) {
            if (posts.posts() > 0 && time != Figures.UNDATED) {
                byTopic.computeIfAbsent(topic, name -> new Timeline(grain)).add(time, posts, models);
            }
        }

        public void keep(long from, long to) {
            byTopic.values().forEach(timeline -> timeline.keep(from, to));
        }

        /** Drops the times that retention has partly deleted, and returns the first time that is complete. */
        public long keepWhole(long now, long retention) {
            Timeline all = byTopic.get(Topic.ALL);
            long from = all == null ? Long.MIN_VALUE : all.wholeFrom(now, retention);
            keep(from, Long.MAX_VALUE);
            return from;
        }
    }

    /** The events of a span, the most important first, and the times in which posts were not collected. */
    public record Found(List<Event> events, Coverage coverage) {}

    /** Returns a span with enough time before and after it to learn what is usual. */
    private long[] widened(long from, long to) {
        long history = Math.max(HISTORY, Math.max(to - from, 100 * figures.interval()));
        return new long[] {
            Math.max(TimeSpans.FIRST_TIME, from - history), Math.min(TimeSpans.LAST_TIME, to + history / 2)
        };
    }

    private Timelines around(long from, long to) throws IOException {
        long[] read = widened(from, to);
        Timelines timelines = new Timelines(figures.hasTrends() ? figures.interval() : 60 * SECOND);
        if (figures.hasTrends()) {
            figures.fromTrends(null, read[0], read[1], timelines);
        } else {
            figures.fromPosts(read[0], read[1], timelines);
        }
        return timelines;
    }

    /** Returns the coverage in and around a span. It is that of the whole corpus, whatever the query. */
    public Coverage coverage(long from, long to) throws IOException {
        return coverageOf(new Events(figures.unfiltered()).around(from, to), from, to);
    }

    private Coverage coverageOf(Timelines around, long from, long to) throws IOException {
        long[] read = widened(from, to);
        TrendsExtent stored = figures.unfiltered().hasTrends()
                ? figures.store().corpora().status(figures.corpus().id()).trends()
                : new TrendsExtent(TimeSpans.FIRST_TIME, System.currentTimeMillis(), 0);
        return Coverage.of(around.byTopic)
                .within(
                        stored.earliest() < read[0] ? read[0] : TimeSpans.FIRST_TIME,
                        stored.latest() >= read[1] ? read[1] : TimeSpans.LAST_TIME);
    }

    /** Finds the events that overlap a span. With no topic it covers all, and lists each incident once. */
    public Found in(@Nullable String topic, long from, long to) throws IOException {
        long interval = figures.interval();
        Timelines coarse = around(from, to);
        long whole =
                coarse.keepWhole(System.currentTimeMillis(), figures.corpus().retention());
        Coverage coverage = figures.query() == null ? coverageOf(coarse, from, to) : coverage(from, to);
        coarse.byTopic.keySet().removeIf(name -> topic != null && !name.equals(topic) && !name.equals(Topic.ALL));
        LongSummaryStatistics times = new LongSummaryStatistics();
        AtomicLong near = new AtomicLong();
        coarse.byTopic
                .getOrDefault(Topic.ALL, new Timeline(1))
                .forEach(from - RECENT - interval + 1, to + RECENT, (time, posts) -> {
                    times.accept(time);
                    near.addAndGet(posts.posts());
                });
        List<Event> events = Detector.eventsIn(coarse.byTopic, coverage, OptionalLong.empty());
        if (interval > SECOND
                && near.get() > 0
                && near.get() <= FEW_POSTS
                && times.getMax() - times.getMin() <= SHORT_SPAN) {
            Timelines fine = new Timelines(SECOND);
            figures.fromPosts(times.getMin(), times.getMax() + Math.max(interval, coarse.grain), fine);
            fine.keep(whole, Long.MAX_VALUE);
            fine.byTopic.keySet().retainAll(coarse.byTopic.keySet());
            events = Detector.joined(events, Detector.eventsIn(fine.byTopic, coverage, OptionalLong.empty()), interval);
        }
        List<Event> distinct = Detector.withoutDuplicates(events);
        Predicate<Event> isGap = event ->
                event.kind() == Event.Kind.SILENCE && event.topic().equals(Topic.ALL) && figures.query() == null;
        return new Found(
                events.stream()
                        .filter(event ->
                                (topic != null && event.kind() != Event.Kind.SILENCE) || distinct.contains(event))
                        .filter(event -> !isGap.test(event)
                                && event.end() > from
                                && event.start() < to
                                && (topic == null || event.topic().equals(topic)))
                        .sorted(Event.BY_IMPORTANCE)
                        .toList(),
                coverage.withGaps(events.stream().filter(isGap).toList()));
    }
}
