package dev.tweetstorm.insights.events;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Texts;
import dev.tweetstorm.store.Posts.Post;
import dev.tweetstorm.tweets.Sentiment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Planted incidents in simulated streams, which have a daily rhythm of volume and of mood, and wander more than chance makes them. */
class DetectorTest {
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;
    static final long START = Instant.parse("2024-03-04T00:00:00Z").toEpochMilli();
    static final List<Post> WRITTEN = Texts.written();

    /** @param times of the usual volume; {@code share} of the posts have the kind's sentiment */
    record Incident(Event.Kind kind, long start, long end, double times, double share) {
        boolean matches(Event event) {
            return event.kind() == kind
                    && 2 * (Math.min(end, event.end()) - Math.max(start, event.start()))
                            >= Math.max(end - start, event.end() - event.start());
        }
    }

    static Timeline stream(
            List<Post> texts, double perDay, long grain, long length, List<Incident> incidents, Random random) {
        Map<String, List<Post>> byLabel = texts.stream().collect(groupingBy(Post::sentiment));
        Timeline timeline = new Timeline(grain);
        double wander = 0;
        for (long time = START; time < START + length; time += grain) {
            long now = time;
            Incident on = incidents.stream()
                    .filter(each -> each.start <= now && now < each.end)
                    .findAny()
                    .orElse(new Incident(Event.Kind.VOLUME_UP, 0, 0, 1, 0));
            double keep = Math.exp((double) -grain / (2 * HOUR));
            wander = keep * wander + 0.08 * Math.sqrt(1 - keep * keep) * random.nextGaussian();
            double phase = 2 * Math.PI * (double) (time % DAY) / DAY;
            double rate = perDay * (double) grain / DAY * (1 - 0.8 * Math.cos(phase)) * Math.exp(wander) * on.times;
            for (double due = random.nextExponential(); due < rate; due += random.nextExponential()) {
                List<Post> from = random.nextDouble() < on.share
                        ? byLabel.get(on.kind.sentiment().label())
                        : random.nextDouble() < 0.1 * (1 + Math.cos(phase)) ? byLabel.get("negative") : texts;
                Post post = from.get(random.nextInt(from.size()));
                timeline.add(
                        time,
                        Tally.of(Sentiment.labelled(post.sentiment()).orElseThrow(), Math.round(10_000 * post.score())),
                        List.of("model"));
            }
        }
        return timeline;
    }

    private static List<Event> events(Timeline timeline) {
        Map<String, Timeline> timelines = Map.of("all", timeline);
        Coverage coverage = Coverage.of(timelines);
        // When all posts fall silent, that is found as a gap in the collection.
        return Stream.concat(
                        Detector.eventsIn(timelines, coverage, OptionalLong.empty()).stream(),
                        coverage.holes().stream()
                                .filter(hole -> hole.kind() == Coverage.Kind.GAP)
                                .map(gap -> new Event(
                                        "all", Event.Kind.SILENCE, gap.from(), gap.to(), false, gap.posts(), 0, 0, 0)))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nineInTenAreFoundWithFewFalseAlarms(boolean real) {
        List<Post> texts = real ? Texts.real() : WRITTEN;
        DoubleSummaryStatistics found = DoubleStream.of(
                        shareFound(texts, 300, 1_200), shareFound(texts, 2_000, 240), shareFound(texts, 40_000, 20))
                .summaryStatistics();
        assertThat(found.getAverage()).isGreaterThanOrEqualTo(0.9);
        assertThat(found.getMin()).isGreaterThanOrEqualTo(0.85);
    }

    /** It fails at more than one false alarm in two weeks. */
    private static double shareFound(List<Post> texts, double perDay, long minutes) {
        Random random = new Random(1);
        int planted = 0;
        int found = 0;
        List<Event> strays = new ArrayList<>();
        int fortnights = 12;
        for (int round = 0; round < fortnights; round++) {
            List<Incident> incidents = new ArrayList<>();
            List<Event.Kind> kinds = new ArrayList<>(List.of(Event.Kind.values()));
            Collections.shuffle(kinds, random);
            for (Event.Kind kind : kinds) {
                long start = START + (2 + 3L * incidents.size()) * DAY + random.nextInt(6 * 60, 17 * 60) * MINUTE;
                incidents.add(new Incident(
                        kind,
                        start,
                        start + minutes * MINUTE,
                        kind == Event.Kind.SILENCE ? 0 : kind == Event.Kind.VOLUME_UP ? 2.5 : 1,
                        kind.isOfMood() ? 0.5 : 0));
            }
            List<Event> events = new ArrayList<>(events(stream(texts, perDay, MINUTE, 14 * DAY, incidents, random)));
            for (Incident incident : incidents) {
                planted++;
                found += events.stream()
                                .filter(incident::matches)
                                .findFirst()
                                .map(events::remove)
                                .isPresent()
                        ? 1
                        : 0;
            }
            strays.addAll(events);
        }
        System.out.printf(
                "%.0f a day: %d of %d found, and %d others in %d weeks%n",
                perDay, found, planted, strays.size(), 2 * fortnights);
        assertThat(strays).hasSizeLessThanOrEqualTo(fortnights);
        return (double) found / planted;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aStormThatDoublesTwoDaysOfAWeekIsOneEvent(long seed) {
        Incident storm =
                new Incident(Event.Kind.VOLUME_UP, START + 5 * DAY + 6 * HOUR, START + 7 * DAY + 12 * HOUR, 2.1, 0);
        assertThat(events(stream(WRITTEN, 1_400, MINUTE, 7 * DAY + 12 * HOUR, List.of(storm), new Random(seed))))
                .singleElement()
                .matches(storm::matches)
                .satisfies(event -> assertThat(event.size()).isBetween(1.7, 2.5));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aBusyStreamShowsAnIncidentWithinSecondsAndItsEndIsNoEvent(long seed) {
        Incident outage = new Incident(Event.Kind.MOOD_DOWN, START + 40_000, START + 70_000, 3, 0.7);
        Timeline timeline = stream(WRITTEN, 50.0 * 86_400 * 5, 1_000, 5 * MINUTE, List.of(outage), new Random(seed));
        assertThat(Detector.eventsIn(Map.of("all", timeline), Coverage.WHOLE, OptionalLong.of(outage.start)))
                .isEmpty();
        assertThat(Detector.eventsIn(Map.of("all", timeline), Coverage.WHOLE, OptionalLong.of(outage.start + 3_000)))
                .singleElement()
                .matches(Event::ongoing);
        assertThat(events(timeline)).singleElement().matches(outage::matches).satisfies(event -> assertThat(
                        event.summary())
                .contains("Mood fell", "times the usual"));
    }

    private static Timeline steady(
            long grain, long apart, int count, IntFunction<Tally> posts, IntFunction<String> model) {
        Timeline timeline = new Timeline(grain);
        IntStream.range(0, count)
                .forEach(i -> timeline.add(START + i * apart, posts.apply(i), List.of(model.apply(i))));
        return timeline;
    }

    private static Tally many(long posts, long score) {
        return Tally.of(0, posts, 0, posts * score, posts * (score * score + 30_000_000));
    }

    @Test
    void threePostsAreNoEventAndNeitherIsANewModelOrADailyBulletin() {
        assertThat(events(steady(MINUTE, HOUR, 500, i -> i == 300 ? many(3, -10_000) : many(1, 9_000), i -> "a")))
                .isEmpty();
        assertThat(events(steady(MINUTE, MINUTE, 500, i -> many(100, i < 300 ? 0 : 5_000), i -> "a")))
                .extracting(Event::kind)
                .containsExactly(Event.Kind.MOOD_UP);
        assertThat(events(steady(MINUTE, MINUTE, 500, i -> many(100, i < 300 ? 0 : 5_000), i -> i < 300 ? "a" : "b")))
                .isEmpty();
        assertThat(events(steady(MINUTE, MINUTE, 7 * 1_440, i -> many(i % 1_440 / 3 == 180 ? 100 : 10, 0), i -> "a")))
                .isEmpty();
    }

    @Test
    void whatRetentionHasThinnedMakesNoRushAndAnArchiveIsKeptWhole() {
        long now = START + 14 * MINUTE;
        Events.Timelines live = new Events.Timelines(
                MINUTE, Map.of("all", steady(MINUTE, MINUTE, 14, i -> many(i < 4 ? 30_000 : 100_000, 0), i -> "a")));
        assertThat(events(live.byTopic().get("all"))).extracting(Event::kind).containsExactly(Event.Kind.VOLUME_UP);

        assertThat(live.keepWhole(now, 0)).isEqualTo(Long.MIN_VALUE);
        assertThat(live.keepWhole(now + DAY, 10 * MINUTE)).isEqualTo(Long.MIN_VALUE);
        assertThat(events(live.byTopic().get("all"))).hasSize(1);

        assertThat(live.keepWhole(now, 10 * MINUTE)).isEqualTo(START + 4 * MINUTE);
        assertThat(events(live.byTopic().get("all"))).isEmpty();
    }

    @Test
    void timesOfWholeDaysOrMinutesAndStrayOldPostsMakeNoEvents() {
        assertThat(events(steady(MINUTE, DAY, 30, i -> many(i == 20 ? 500 : 200, 0), i -> "a")))
                .extracting(Event::start, Event::end)
                .containsExactly(tuple(START + 20 * DAY, START + 21 * DAY));
        assertThat(events(steady(1_000, MINUTE, 30, i -> many(500, 0), i -> "a")))
                .isEmpty();
        Timeline withStray = steady(MINUTE, MINUTE, 500, i -> many(20, i / 10 == 30 ? -6_000 : 0), i -> "a");
        withStray.add(START - 3_000 * DAY, many(1, 0), List.of("a"));
        assertThat(events(withStray))
                .extracting(Event::start, Event::end)
                .containsExactly(tuple(START + 300 * MINUTE, START + 310 * MINUTE));
    }

    @Property(seed = "1", tries = 300)
    void eventsOfOneKindNeverOverlapAndCountTheirOwnPosts(@ForAll long seed) {
        Random random = new Random(seed);
        int[] posts = new int[random.nextInt(1, 400)];
        int[] scores = new int[posts.length];
        for (int i = 0, level = 1, mood = 0; i < posts.length; i++) {
            level = random.nextInt(20) == 0 ? random.nextInt(1 << random.nextInt(12)) : level;
            mood = random.nextInt(20) == 0 ? random.nextInt(-9_000, 9_000) : mood;
            posts[i] = level;
            scores[i] = mood;
        }
        long step = List.of(1_000L, MINUTE, HOUR, DAY).get(random.nextInt(4));
        Map<String, Timeline> timelines =
                Map.of("all", steady(step, step, posts.length, i -> many(posts[i], scores[i]), i -> "a"));
        List<Event> events = Detector.eventsIn(timelines, Coverage.of(timelines), OptionalLong.empty());
        assertThat(events).allSatisfy(event -> {
            assertThat(event.end()).isGreaterThan(event.start());
            assertThat(event.size()).isFinite();
            assertThat(event.posts())
                    .isEqualTo(Arrays.stream(
                                    posts, (int) ((event.start() - START) / step), (int) ((event.end() - START) / step))
                            .sum());
            assertThat(events)
                    .filteredOn(other -> other.kind() == event.kind() && other.overlap(event) > 0)
                    .hasSize(1);
            assertThat(Event.Id.parse(event.id().toString())).isEqualTo(event.id());
        });
    }
}
