package dev.tweetstorm.tweets;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.function.IORunnable;

/**
 * How anything is tried again after a passing fault: with pauses that double from {@code first} up to {@code longest}.
 *
 * @param again is told of each failure, and says whether to go on
 */
public record Retry(Duration first, Duration longest, Again again, Sleeper sleeper) {
    public static final Retry FOREVER = new Retry(
            Duration.ofMillis(100),
            Duration.ofSeconds(5),
            (failures, fault) -> true,
            pause -> Thread.sleep(pause.toMillis()));

    public interface Again {
        boolean after(int failures, IOException fault);
    }

    public interface Sleeper {
        void sleep(Duration pause) throws InterruptedException;
    }

    public interface Attempt<T> {
        T run() throws IOException, InterruptedException;
    }

    public Retry pausing(Duration shortest, Duration atMost) {
        return new Retry(shortest, atMost, again, sleeper);
    }

    public Retry onlyWhile(Again condition) {
        return new Retry(first, longest, condition, sleeper);
    }

    public Retry sleepingWith(Sleeper other) {
        return new Retry(first, longest, again, other);
    }

    /** The pause after this many failures in a row, counting from one. */
    public Duration pauseAfter(int failures) {
        return Collections.min(List.of(first.multipliedBy(1L << Math.min(failures - 1, 30)), longest));
    }

    /** Throws the last fault if it gives up, and {@link CancellationException} if the thread is interrupted. */
    public <T> T call(Attempt<T> attempt) throws IOException {
        try {
            for (int failures = 1; ; failures++) {
                try {
                    return attempt.run();
                } catch (IOException fault) {
                    if (!again.after(failures, fault)) {
                        throw fault;
                    }
                    sleeper.sleep(pauseAfter(failures));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    public void run(IORunnable attempt) throws IOException {
        call(() -> {
            attempt.run();
            return true;
        });
    }
}
