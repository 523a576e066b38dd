package dev.tweetstorm.alerts;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.store.Lease;
import dev.tweetstorm.store.Outbox;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.Retry;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/** Finds events on one thread and sends their alerts on another, until it is closed. A fault is told once, and tried again. */
public final class Alerter implements AutoCloseable {
    private static final long LEAST_REST_MILLIS = 1_000;
    private static final long IDLE_MILLIS = 200;
    private static final long REMEMBERED = Duration.ofDays(30).toMillis();
    private static final Retry PAUSES = Retry.FOREVER.pausing(Duration.ofSeconds(1), Duration.ofSeconds(15));

    private final Settings settings;
    private final Consumer<String> notices;
    private final Store store;
    private final Outbox outbox;
    private final Watch watch;
    private final Webhook webhook;
    private final ExecutorService threads = Executors.newFixedThreadPool(
            2,
            BasicThreadFactory.builder()
                    .namingPattern("tweetstorm-alerts-%d")
                    .daemon(true)
                    .build());

    /** The bodies of the alerts that wait, so that each try sends the same. They belong to the sending thread. */
    private final Map<Event, ObjectNode> bodies = new HashMap<>();

    private volatile @Nullable Lease lock;
    private volatile @Nullable Told told;

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    public Alerter(Settings settings, Consumer<String> notices) {
        this.settings = settings;
        this.notices = notices;
        store = new Store(settings);
        outbox = store.outbox(settings.get(Keys.CORPUS), settings.get(Keys.NAME));
        watch = new Watch(
                store, outbox.corpus(), settings.get(Keys.BATCH_MAX_WAIT).toMillis());
        webhook = new Webhook(settings.get(Keys.ALERT));
        threads.execute(() -> repeat(this::find, "cannot look for events"));
        threads.execute(() -> repeat(this::send, "alerts wait in the outbox"));
    }

    private void repeat(Step step, String trouble) {
        try {
            for (int failures = 0; !threads.isShutdown(); ) {
                try {
                    step.run();
                    failures = 0;
                } catch (IOException | RuntimeException e) {
                    if (++failures == 2 && !threads.isShutdown()) {
                        notices.accept(trouble + ": "
                                + (e instanceof Webhook.Refused ? e.getMessage() : Excerpt.of(e.toString())));
                    }
                    Thread.sleep(PAUSES.pauseAfter(failures).toMillis());
                }
            }
        } catch (InterruptedException closed) {
            // That is how it is told to end.
        }
    }

    private void find() throws IOException, InterruptedException {
        long start = System.currentTimeMillis();
        try {
            Told own = told();
            for (Event event : watch.look()) {
                own.note(event);
            }
            own.forgetSent(start - REMEMBERED);
        } catch (IOException e) {
            watch.troubled();
            throw e;
        }
        Thread.sleep(Math.max(
                LEAST_REST_MILLIS, Math.min(TimeUnit.SECONDS.toMillis(10), 5 * (System.currentTimeMillis() - start))));
    }

    /** Takes the lock if need be. Another may have held it meanwhile, so the outbox is then read again. */
    private Told told() throws IOException {
        Told known = told;
        if (known != null && holdsLock()) {
            return known;
        }
        told = null;
        if (!holdsLock()) {
            Optional.ofNullable(lock).ifPresent(Lease::close);
            lock = outbox.tryLock()
                    .orElseThrow(() -> new IOException("another run of this name sends this corpus's alerts"));
        }
        Told read = new Told(
                outbox.corpus(), outbox.topology(), outbox.open(System.currentTimeMillis() - REMEMBERED), outbox::save);
        told = read;
        return read;
    }

    private boolean holdsLock() {
        return Optional.ofNullable(lock).filter(Lease::isHeld).isPresent();
    }

    /** One that is refused does not hold up the next. */
    private void send() throws IOException, InterruptedException {
        Told own = told;
        Webhook.Refused refusal = null;
        for (Event event : own == null || !holdsLock() ? List.<Event>of() : own.unsent()) {
            if (!bodies.containsKey(event)) {
                bodies.put(event, Message.of(store, settings, event));
            }
            try {
                webhook.post(requireNonNull(bodies.get(event)));
                bodies.remove(event);
                PAUSES.run(() -> requireNonNull(own).sent(event));
                notices.accept("Sent an alert on " + event.topic() + ": " + event.summary());
            } catch (Webhook.Refused e) {
                refusal = e;
                if (!e.isOfTheBody) {
                    break;
                }
            }
        }
        if (refusal != null) {
            throw refusal;
        }
        Thread.sleep(IDLE_MILLIS);
    }

    /** An alert that is on its way is given a moment, as it would otherwise be sent again by the next run. */
    @Override
    public void close() {
        threads.shutdown();
        try {
            for (long end = System.currentTimeMillis() + 5_000;
                    webhook.isBusy() && System.currentTimeMillis() < end; ) {
                Thread.sleep(IDLE_MILLIS);
            }
            var unused = threads.awaitTermination(2 * IDLE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
        Optional.ofNullable(lock).ifPresent(Lease::close);
        store.close();
    }
}
