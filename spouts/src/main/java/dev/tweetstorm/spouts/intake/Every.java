package dev.tweetstorm.spouts.intake;

import java.time.Duration;

/** Says yes at once, and then whenever a period has passed since it last did. For one thread. */
public final class Every {
    private final long periodNanos;
    private long due = System.nanoTime();

    public Every(Duration period) {
        periodNanos = period.toNanos();
    }

    public boolean isDue() {
        long now = System.nanoTime();
        if (now - due < 0) {
            return false;
        }
        due = now + periodNanos;
        return true;
    }
}
