package dev.tweetstorm.spouts.x;

import dev.tweetstorm.spouts.live.HttpRefusal;
import dev.tweetstorm.tweets.faults.Retry;
import java.io.IOException;
import java.time.Duration;

/** The pauses that X asks of a client whose requests fail. */
final class BackOff {
    private static final Retry RATE_LIMIT = Retry.FOREVER.pausing(Duration.ofMinutes(1), Duration.ofMinutes(16));
    private static final Retry HTTP_ERROR = Retry.FOREVER.pausing(Duration.ofSeconds(5), Duration.ofSeconds(320));
    private static final long NETWORK_STEP_MILLIS = 250;
    private static final long NETWORK_MOST_MILLIS = 16_000;

    private BackOff() {}

    /** @param failures how many there have been in a row, counting from one */
    static Duration after(IOException fault, int failures) {
        if (!(fault instanceof HttpRefusal refused)) {
            return Duration.ofMillis(Math.min(NETWORK_MOST_MILLIS, NETWORK_STEP_MILLIS * failures));
        }
        // The header gives the end of the rate window even if the cause is another connection, which may end much
        // sooner.
        return refused.status != 429
                ? HTTP_ERROR.pauseAfter(failures)
                : refused.pause.isZero() || isSecondConnection(fault) ? RATE_LIMIT.pauseAfter(failures) : refused.pause;
    }

    static boolean isSecondConnection(IOException fault) {
        return String.valueOf(fault.getMessage()).contains("TooManyConnections");
    }
}
