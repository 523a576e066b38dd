package dev.tweetstorm.spouts.live;

import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A server has answered with this status, and not with what was asked for. */
public final class HttpRefusal extends IOException {
    public final int status;

    /** The server has asked for this pause, which may be zero. */
    public final Duration pause;

    public HttpRefusal(int status, @Nullable Object reason, Duration pause) {
        super(("it answers HTTP " + status + " "
                        + Utf8.shortened(Objects.toString(reason, "").replaceAll("[\\s\\p{Cc}]+", " "), 300))
                .strip());
        this.status = status;
        this.pause = pause;
    }

    /** Returns whether a fault is a refusal that the same request would meet again. */
    public static boolean isLasting(IOException fault) {
        return fault instanceof HttpRefusal refused
                && refused.status < 500
                && !Set.of(408, 409, 429).contains(refused.status);
    }

    /** Returns the longer of a pause and the one that a fault asks for. */
    public static Duration atLeast(Duration pause, IOException fault) {
        return fault instanceof HttpRefusal refused && refused.pause.compareTo(pause) > 0 ? refused.pause : pause;
    }
}
