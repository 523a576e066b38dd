package dev.tweetstorm.insights.why;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.store.Posts;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventSourceTest {
    private static final Event FALL = new Event("all", Event.Kind.MOOD_DOWN, 0, 1, false, 100, 60, -0.1, 0.5);

    /** Sixty posts are as usual, and forty make the fall. */
    private static String summaryWith(IntFunction<String> text, IntFunction<String> author, boolean wereThereBefore) {
        List<Posts.Post> posts = IntStream.range(0, 100)
                .mapToObj(i -> i < 60
                        ? new Posts.Post("" + i, "Good morning!", "user" + i, "positive", 0.5, 0, false)
                        : new Posts.Post("" + i, text.apply(i), author.apply(i), "negative", -1, 0, false))
                .toList();
        return FALL.from(EventSource.in(
                        new Posts.Sample(posts, 1), new Posts.Sample(wereThereBefore ? posts : List.of(), 1), FALL))
                .summary();
    }

    @Test
    void theFirstSentenceSaysIfOnePostOrOneAccountMakesTheChange() {
        assertThat(summaryWith(i -> "RT @ann: Rusty lid https://a.example/" + i, i -> "user" + i, false))
                .contains("mostly through 40 copies of one post");
        assertThat(summaryWith(i -> "rusty lid " + i, i -> "ann", false))
                .contains("mostly through 40 posts by one account");
        assertThat(summaryWith(i -> "rusty lid " + i, i -> "user" + i, false)).doesNotContain("mostly");
        assertThat(summaryWith(i -> "rusty lid " + i, i -> "ann", true)).doesNotContain("mostly");
    }

    @Test
    void fallsInMoodComeBeforeLargerSurges() {
        Event surge = new Event("all", Event.Kind.VOLUME_UP, 0, 1, false, 9_000, 100, 0, 0);
        assertThat(Stream.of(surge, FALL).sorted(Event.BY_IMPORTANCE)).containsExactly(FALL, surge);
    }
}
