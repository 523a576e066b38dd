package dev.tweetstorm.insights.events;

import static dev.tweetstorm.insights.events.DetectorTest.DAY;
import static dev.tweetstorm.insights.events.DetectorTest.HOUR;
import static dev.tweetstorm.insights.events.DetectorTest.MINUTE;
import static dev.tweetstorm.insights.events.DetectorTest.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.insights.events.DetectorTest.Incident;
import dev.tweetstorm.store.model.TimeSpans;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collections that start thin, stop, have gaps and differ by topic, with real incidents planted in them. */
class CoverageTest {
    private static final long WEEK = 7 * DAY + 12 * HOUR;
    private static final int SEEDS = 10;

    private static final class Collected {
        final Map<String, Timeline> timelines = new HashMap<>(Map.of("all", new Timeline(MINUTE)));
        final Random random;

        Collected(long seed) {
            random = new Random(seed);
        }

        void add(String topic, double perDay, Incident... incidents) {
            Timeline own = DetectorTest.stream(DetectorTest.WRITTEN, perDay, MINUTE, WEEK, List.of(incidents), random);
            timelines.put(topic, own);
            own.tallies.forEach((time, posts) -> timelines.get("all").add(time, posts, List.of("model")));
        }

        Coverage coverage() {
            return Coverage.of(timelines);
        }

        List<Event> events() {
            return Detector.withoutDuplicates(Detector.eventsIn(timelines, coverage(), OptionalLong.empty()));
        }
    }

    private static Incident times(double times, long from, long to) {
        return new Incident(Event.Kind.VOLUME_UP, START + from, START + to, times, 0);
    }

    private static Incident fall(long from, long to) {
        return new Incident(Event.Kind.MOOD_DOWN, START + from, START + to, 1, 0.6);
    }

    /** Every incident must be found with nine seeds in ten, and there may be two false events with all seeds together. */
    private static void assertFinds(List<Incident> incidents, Consumer<Collected> collect, Consumer<Coverage> check) {
        List<Event> others = new ArrayList<>();
        List<Incident> missed = new ArrayList<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Collected collected = new Collected(seed);
            collect.accept(collected);
            check.accept(collected.coverage());
            List<Event> events = collected.events();
            incidents.stream()
                    .filter(incident -> events.stream().noneMatch(incident::matches))
                    .forEach(missed::add);
            events.stream()
                    .filter(event -> incidents.stream().noneMatch(incident -> incident.matches(event)))
                    .forEach(others::add);
        }
        assertThat(missed).doesNotHaveDuplicates();
        assertThat(others).hasSizeLessThanOrEqualTo(2).allMatch(event -> event.end() - event.start() < 12 * HOUR);
    }

    private static void assertHole(Coverage coverage, String topic, Coverage.Kind kind, long edge) {
        assertThat(coverage.holes()).anySatisfy(hole -> {
            assertThat(List.of(hole.topic(), hole.kind())).containsExactly(topic, kind);
            assertThat(kind == Coverage.Kind.STOP ? hole.from() : hole.to())
                    .isCloseTo(START + edge, within(90 * MINUTE));
        });
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.03, 0.1})
    void aThinStartIsNoBaseline(double share) {
        Incident thin = times(share, 0, 9 * HOUR);
        Incident real = fall(4 * DAY + 9 * HOUR, 4 * DAY + 17 * HOUR);
        assertFinds(
                List.of(real),
                collected -> {
                    collected.add("small", 300, thin);
                    collected.add("large", 1_700, thin, real);
                },
                coverage -> assertHole(coverage, "all", Coverage.Kind.START, 9 * HOUR));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.017})
    void aTopicThatStartsLateIsNoEventOfItsOwnOrOfAllPosts(double share) {
        Incident real = times(3, 3 * DAY + 10 * HOUR, 3 * DAY + 15 * HOUR);
        assertFinds(
                List.of(real),
                collected -> {
                    collected.add("early", 1_000, real);
                    collected.add("late", 1_300, times(share, 0, 5 * DAY + 12 * HOUR));
                },
                coverage -> {
                    assertHole(coverage, "late", Coverage.Kind.START, 5 * DAY + 12 * HOUR);
                    assertThat(coverage.holes()).hasSize(1);
                    assertThat(coverage.shared(List.of("early", "late"), START, START + WEEK))
                            .singleElement()
                            .matches(span -> span[0] > START + 5 * DAY);
                });
    }

    @Test
    void topicsThatWereCollectedForHoursShareNoTime() {
        assertFinds(
                List.of(),
                collected -> {
                    collected.add("steady", 400, times(0, 3 * DAY, WEEK));
                    for (int day = 2; day <= 4; day++) {
                        collected.add(
                                "day" + day,
                                5_000,
                                times(0.002, 0, day * DAY + 10 * HOUR),
                                times(0.002, day * DAY + 14 * HOUR, WEEK));
                    }
                },
                coverage -> {
                    assertHole(coverage, "day3", Coverage.Kind.START, 3 * DAY + 10 * HOUR);
                    assertThat(coverage.shared(List.of("day2", "day3"), START, START + WEEK))
                            .isEmpty();
                });
    }

    @Test
    void gapsAndAnEarlyStopAreNoEvents() {
        Incident gap = times(0, DAY + 8 * HOUR, 2 * DAY + 14 * HOUR);
        Incident real = fall(5 * DAY + 9 * HOUR, 5 * DAY + 15 * HOUR);
        assertFinds(
                List.of(real),
                collected -> {
                    collected.add("one", 2_000, gap, real);
                    collected.add("stops", 1_500, gap, times(0.01, 4 * DAY + 12 * HOUR, WEEK));
                    collected.add("pauses", 600, gap, times(0.01, 3 * DAY + 9 * HOUR, 5 * DAY + 9 * HOUR));
                },
                coverage -> {
                    assertHole(coverage, "all", Coverage.Kind.GAP, 2 * DAY + 14 * HOUR);
                    assertHole(coverage, "stops", Coverage.Kind.STOP, 4 * DAY + 12 * HOUR);
                    assertHole(coverage, "pauses", Coverage.Kind.GAP, 5 * DAY + 9 * HOUR);
                });
    }

    @Test
    void aCrisisAndAShortSilenceOfOneTopicAreEvents() {
        Incident crisis = times(30, 4 * DAY + 9 * HOUR, 5 * DAY + 3 * HOUR);
        Incident silence =
                new Incident(Event.Kind.SILENCE, START + 2 * DAY + 10 * HOUR, START + 2 * DAY + 16 * HOUR, 0, 0);
        assertFinds(
                List.of(crisis, silence),
                collected -> {
                    collected.add("quiet", 100, crisis);
                    collected.add("mute", 1_000, silence);
                    collected.add("other", 1_000);
                },
                coverage -> assertThat(coverage.holes()).isEmpty());
    }

    @Test
    void aHundredfoldCrisisInTheFirstWeekIsAnEvent() {
        Incident crisis = times(150, 4 * DAY + 9 * HOUR, 4 * DAY + 11 * HOUR);
        assertFinds(
                List.of(crisis),
                collected -> {
                    collected.add("quiet", 100, crisis);
                    collected.add("other", 1_000);
                },
                coverage -> assertThat(coverage.holes()).isEmpty());
    }

    @Test
    void nothingIsSaidOfTimesThatWereNotRead() {
        Coverage late = new Coverage(
                List.of(new Coverage.Hole("late", Coverage.Kind.START, TimeSpans.FIRST_TIME, START + DAY, 0)),
                List.of());
        assertThat(late.holes().get(0).describe(ZoneOffset.UTC)).contains("no labelled posts before");
        assertThat(late.within(START, TimeSpans.LAST_TIME).holes().get(0).describe(ZoneOffset.UTC))
                .contains("no labelled posts from " + Wording.moment(START, ZoneOffset.UTC));
    }

    @Test
    void aLevelThatLastsBecomesTheUsual() {
        Incident real = fall(4 * DAY + 9 * HOUR, 4 * DAY + 15 * HOUR);
        assertFinds(
                List.of(real),
                collected -> collected.add("one", 2_000, times(0.35, 0, 20 * HOUR), real),
                coverage -> assertThat(coverage.holes()).isEmpty());
    }

    @Test
    void aFewPostsFarFromTheRestAreStrays() {
        NavigableMap<Long, Long> posts =
                new TreeMap<>(Map.of(0L, 1L, START, 4L, START + DAY, 3L, START + 30_000 * DAY, 1L));
        assertThat(Strays.without(posts, Long::longValue).keySet()).containsExactly(START, START + DAY);
        NavigableMap<Long, Long> monthly = new TreeMap<>();
        LongStream.range(0, 5).forEach(month -> monthly.put(START + 30 * month * DAY, 1L));
        assertThat(Strays.without(monthly, Long::longValue)).hasSize(5);
    }
}
