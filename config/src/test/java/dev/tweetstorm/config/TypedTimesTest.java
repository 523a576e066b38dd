package dev.tweetstorm.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.read.ReadOptions;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedTimesTest {
    /** It is a Wednesday, three days after New York's clocks went forward. */
    private final TypedTimes times = new TypedTimes(
            ReadOptions.DateOrder.UNKNOWN,
            ZoneId.of("America/New_York"),
            InstantSource.fixed(Instant.parse("2024-03-13T16:00:00Z")));

    @ParameterizedTest
    @CsvSource({
        "Last  Week, 2024-03-04T05:00:00Z", "this week, 2024-03-11T04:00:00Z", "last month, 2024-02-01T05:00:00Z",
                "this year, 2024-01-01T05:00:00Z",
        "yesterday, 2024-03-12T04:00:00Z", "7d, 2024-03-06T17:00:00Z", "last 2 weeks, 2024-02-28T17:00:00Z",
                "90min, 2024-03-13T14:30:00Z",
        "1 month ago, 2024-02-13T17:00:00Z", "12h, 2024-03-13T04:00:00Z", "2015-02, 2015-02-01T05:00:00Z"
    })
    void readsAgesAndUnitsOfTheCalendar(String typed, Instant meant) {
        assertThat(Instant.ofEpochMilli(times.millis(typed))).isEqualTo(meant);
    }

    @Test
    void refusesAnAmbiguousUnit() {
        assertThatThrownBy(() -> times.millis("3m")).hasMessageContaining("3min or 3months");
    }
}
