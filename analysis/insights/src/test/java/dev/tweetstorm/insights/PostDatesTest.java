package dev.tweetstorm.insights;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PostDatesTest {
    /** An archive runs from 100 to 200, with one stray before it and seven recent posts. */
    private static final PostDates DATES = new PostDates(100, 200, 950, 0, new TreeMap<>(Map.of(0L, 1L, 900L, 7L)));

    @Test
    void aSpanWithOnlyStraysEndsAtThem() {
        assertThat(DATES.endFor(150)).isEqualTo(200);
        assertThat(DATES.endFor(800)).isEqualTo(950);
        assertThat(DATES.startFor(150)).isEqualTo(100);
        assertThat(DATES.startFor(50)).isZero();
    }

    @Test
    void theNoteCountsTheStraysThatAreInTheSpanAndNotInTheChart() {
        assertThat(DATES.straysNote(0, 1_000, 100, 200).orElseThrow()).contains("8 posts");
        assertThat(DATES.straysNote(0, 150, 100, 150).orElseThrow()).contains("1 post ");
        assertThat(DATES.straysNote(800, 1_000, 800, 950)).isEmpty();
    }
}
