package dev.tweetstorm.spouts;

import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each source on a thread, and knows when they are all done. */
final class SourceThreads {
    private static final Logger LOG = LoggerFactory.getLogger(SourceThreads.class);

    private final List<Thread> threads = new ArrayList<>();
    private final List<Source> sources;
    private final CountDownLatch reading;
    private final Intake intake;
    private volatile boolean closing;
    private final Consumer<Throwable> failed;

    SourceThreads(List<Source> sources, Intake intake, Consumer<Throwable> failed) {
        this.sources = sources;
        this.intake = intake;
        reading = new CountDownLatch(sources.size());
        this.failed = failed;
        for (Source source : sources) {
            Thread thread = new Thread(() -> run(source), "tweetstorm-source-" + threads.size());
            thread.setDaemon(true);
            threads.add(thread);
        }
    }

    void start() {
        threads.forEach(Thread::start);
    }

    private void run(Source source) {
        guarded(() -> source.read(intake));
        reading.countDown();
        if (!closing) {
            guarded(intake::awaitEmpty);
        }
        var unused = Thread.interrupted();
        guarded(() -> {
            try {
                source.finish();
            } catch (IOException e) {
                throw UserException.cannot("save how far a source is stored", e);
            }
        });
    }

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    private void guarded(Step step) {
        try {
            step.run();
        } catch (CancellationException | InterruptedException stopped) {
            LOG.debug("A source was stopped", stopped);
        } catch (IOException | RuntimeException | Error e) {
            LOG.error("A source failed", Excerpt.withheldFrom(e));
            failed.accept(e);
            intake.stop();
        }
    }

    Lag lag() {
        return sources.stream().map(Source::lag).reduce(Lag.NONE, Lag::plus);
    }

    boolean areReading() {
        return reading.getCount() > 0;
    }

    void awaitReadingEnd(Duration patience) {
        try {
            var unused = reading.await(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    boolean areDone() {
        return threads.stream().noneMatch(Thread::isAlive);
    }

    /** Gives the sources a moment to save their positions. */
    void close(Duration patience) {
        closing = true;
        intake.stop();
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                thread.join(patience.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
