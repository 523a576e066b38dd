package dev.tweetstorm.insights.summary;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.insights.checked.Interval;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.tweets.Sentiment;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SummaryRowTest {
    private static Tally draw(Random random, int posts, double negative) {
        Tally tally = new Tally();
        for (int i = 0; i < posts; i++) {
            tally.add(
                    random.nextDouble() < negative
                            ? Tally.of(Sentiment.NEGATIVE, -9_000)
                            : Tally.of(Sentiment.POSITIVE, random.nextInt(10_000)));
        }
        return tally;
    }

    private static long significantOfThousand(int posts, double negative, double negativeBefore) {
        Random random = new Random(posts);
        return Stream.generate(() -> new SummaryRow(
                        "t", null, draw(random, posts, negative), 0, draw(random, posts, negativeBefore), true))
                .limit(1_000)
                .filter(SummaryRow::isMoodChangeSignificant)
                .count();
    }

    @Test
    void chanceIsSeldomCalledAChangeAndAChangeIsFound() {
        assertThat(IntStream.of(3, 10, 30, 500).mapToObj(posts -> significantOfThousand(posts, 0.4, 0.4)))
                .allMatch(count -> count <= 65);
        assertThat(significantOfThousand(500, 0.4, 0.55)).isGreaterThan(950);
    }

    @Test
    void aShareHasWilsonsIntervalWidenedByTheModelsError() {
        // Newcombe (1998) gives this interval for 81 of 263.
        Interval byChance = Interval.ofShare(81.0 / 263, 263);
        assertThat(Stream.of(byChance.low(), byChance.high()).map(end -> Math.round(10_000 * end)))
                .containsExactly(2_553L, 3_662L);
        JsonNode row = new SummaryRow("t", null, Tally.of(81, 0, 182, 0, 0), 526, null, false).json();
        assertThat(Stream.of("negative", "shareOfVoice")
                        .map(name -> Math.round(10_000 * row.path(name).asDouble())))
                .containsExactly(3_080L, 5_000L);
        assertThat(row.path("negativeLow").asDouble()).isLessThan(0.308 - 0.14);
        assertThat(row.path("negativeHigh").asDouble()).isGreaterThan(0.308 + 0.14);
        assertThat(row.path("significant").isNull()).isTrue();
    }
}
