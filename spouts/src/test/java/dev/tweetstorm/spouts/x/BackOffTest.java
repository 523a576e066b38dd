package dev.tweetstorm.spouts.x;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.spouts.live.HttpRefusal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackOffTest {
    private static List<Long> pauses(IOException fault) {
        return IntStream.of(1, 2, 3, 100)
                .mapToObj(failures -> BackOff.after(fault, failures).toMillis())
                .toList();
    }

    @Test
    void eachKindOfFaultHasThePausesThatXAsksFor() {
        assertThat(pauses(new IOException("reset"))).containsExactly(250L, 500L, 750L, 16_000L);
        assertThat(pauses(new HttpRefusal(503, "", Duration.ZERO))).containsExactly(5_000L, 10_000L, 20_000L, 320_000L);
        assertThat(pauses(new HttpRefusal(429, "", Duration.ofSeconds(700)))).containsOnly(700_000L);
        assertThat(pauses(new HttpRefusal(429, "TooManyConnections", Duration.ofSeconds(700))))
                .containsExactly(60_000L, 120_000L, 240_000L, 960_000L);
    }
}
