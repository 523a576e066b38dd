package dev.tweetstorm.tweets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Instant;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class TweetJsonTest {
    @Property(seed = "1")
    void decimalsAreRoundedToFourPlaces(@ForAll @IntRange(min = -1_000_000, max = 1_000_000) int millionths) {
        String text = TweetJson.decimal(millionths / 1e6f);
        assertThat(text).matches("-?[01]\\.\\d{4}").isNotEqualTo("-0.0000");
        assertThat(Double.parseDouble(text)).isCloseTo(millionths / 1e6, within(0.000051));
    }

    @Property(seed = "1")
    void timesAreIsoWithMilliseconds(
            @ForAll @LongRange(min = -2_000_000_000_000L, max = 200_000_000_000_000L) long millis) {
        assertThat(TweetJson.time(millis)).hasSize(24);
        assertThat(Instant.parse(TweetJson.time(millis))).isEqualTo(Instant.ofEpochMilli(millis));
    }
}
