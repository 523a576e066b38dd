package dev.tweetstorm.insights.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadlineWriterTest {
    private static final LocalDate MONDAY = LocalDate.of(2024, 3, 4);
    private static final long END = 1_000_000_000;

    private final Random random = new Random(30);
    private final Map<String, NavigableMap<LocalDate, Tally>> days = new TreeMap<>();

    /** Scores lie near −1 and +1, as the models' do. */
    private void add(String topic, int day, int posts, double negative) {
        for (int i = 0; i < posts; i++) {
            Tally one = random.nextDouble() < negative
                    ? Tally.of(Sentiment.NEGATIVE, -5_000 - random.nextInt(5_000))
                    : Tally.of(Sentiment.POSITIVE, 5_000 + random.nextInt(5_000));
            for (String name : List.of(topic, Topic.ALL)) {
                days.computeIfAbsent(name, key -> new TreeMap<>())
                        .computeIfAbsent(MONDAY.plusDays(day), key -> new Tally())
                        .add(one);
            }
        }
    }

    private Tally total(String topic) {
        Tally total = new Tally();
        days.get(topic).values().forEach(total::add);
        return total;
    }

    private String headline(String own, Coverage coverage, Map<String, Tally> shared) throws IOException {
        return String.join(
                " ",
                new HeadlineWriter(
                                days.keySet().stream()
                                        .map(name -> new Topic(name, "@" + name))
                                        .toList(),
                                days.keySet().stream()
                                        .map(name -> new SummaryRow(name, null, total(name), 0, null, false))
                                        .toList(),
                                coverage,
                                spans -> shared,
                                ZoneOffset.UTC,
                                0,
                                END)
                        .write(own, days::get)
                        .sentences());
    }

    private String headline() throws IOException {
        return headline(null, Coverage.WHOLE, Map.of());
    }

    @ParameterizedTest
    @CsvSource({"2, 2, 10", "2, 2, 300", "6, 7, 40", "30, 3, 10", "3, 60, 15"})
    void withNoRealDifferenceOneReportInTwentyAtMostNamesAWinner(int topics, int dayCount, int posts)
            throws IOException {
        int named = 0;
        for (int report = 0; report < 1_000; report++) {
            days.clear();
            for (int topic = 0; topic < topics; topic++) {
                for (int day = 0; day < dayCount; day++) {
                    // The first topic is ten times as large, so each of the others has its own chance to fall below it.
                    add("t" + topic, day, topic == 0 ? 10 * posts : posts, 0.3);
                }
            }
            named += headline().contains("worst") ? 1 : 0;
        }
        assertThat(named).isLessThanOrEqualTo(50);
    }

    @Test
    void aClearLoserIsNamedWithItsQueryAndNothingIsSkippedInSilence() throws IOException {
        add("us", 0, 300, 0.5);
        add("us", 1, 300, 0.8);
        add("us", 2, 6, 1);
        add("them", 0, 300, 0.2);
        add("tiny", 0, 4, 1);
        assertThat(headline())
                .contains(
                        "The topic “us” (@us) fared worst, of those with enough posts",
                        "“tiny” (−0.",
                        "over only 4 posts) has too few posts",
                        "the worst day of those with 20 posts or more was Tuesday 5 March 2024");
        assertThat(headline("them", Coverage.WHOLE, Map.of()))
                .contains("It fared better than “us” (−", "too few posts to compare it with “tiny”")
                .doesNotContain("day");
    }

    @Test
    void aTieIsTooCloseToCall() throws IOException {
        add("a", 0, 30, 0.65);
        add("b", 1, 500, 0.63);
        assertThat(headline())
                .contains("too close to call between", "“a”", "“b”", "days with the lowest mood are too close")
                .doesNotContain("worst");
    }

    @Test
    void topicsAreComparedOnlyInTheTimeThatTheyShare() throws IOException {
        add("a", 0, 500, 0.9);
        add("b", 0, 500, 0.1);
        Coverage.Hole late = new Coverage.Hole("b", Coverage.Kind.START, -1, 600_000, 0);
        assertThat(headline(null, new Coverage(List.of(late), List.of()), Map.of("a", total("b"), "b", total("a"))))
                .contains("“b” (@b) fared worst in the time that the topics share, from 1 Jan 1970, 00:10");
        Coverage.Hole stopped = new Coverage.Hole("a", Coverage.Kind.STOP, 500_000, END + 1, 0);
        assertThat(headline(null, new Coverage(List.of(late, stopped), List.of()), Map.of()))
                .contains("share no time")
                .doesNotContain("worst");
    }
}
