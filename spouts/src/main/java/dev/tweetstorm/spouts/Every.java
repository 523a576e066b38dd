package dev.tweetstorm.spouts;

import java.time.Duration;

/** Says yes at once, and then whenever a period has passed since it last did. For one thread. */
final class Every {
    private final long periodNanos;
    private long due = System.nanoTime();

    Every(Duration period) {
        periodNanos = period.toNanos();
    }

    boolean isDue() {
        long now = System.nanoTime();
        if (now - due < 0) {
            return false;
        }
        due = now + periodNanos;
        return true;
    }
}
