package dev.tweetstorm.tweets;

import java.time.Duration;

/** Waits that double from {@code first} up to {@code longest}. */
public record Backoff(Duration first, Duration longest) {
    /** The wait after this many failures in a row, counting from one. */
    public Duration after(int failures) {
        Duration wait = first.multipliedBy(1L << Math.min(failures - 1, 30));
        return wait.compareTo(longest) < 0 ? wait : longest;
    }
}
