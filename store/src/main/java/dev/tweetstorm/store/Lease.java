package dev.tweetstorm.store;

import dev.tweetstorm.access.Processes;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * A claim that lasts while its process renews it. Once it has gone unrenewed for half of the time after which others take it for
 * abandoned, it is lost for good. Any thread may call it.
 */
public final class Lease implements AutoCloseable {
    static final long EXPIRY_MILLIS = 60_000;
    static final long RENEWAL_MILLIS = 2_000;

    /** The tokens of those that this process has not given up. */
    static final Set<String> HELD = ConcurrentHashMap.newKeySet();

    private static final String WRITE =
            " INTO TweetstormLeases {'id': $id, 'name': $name, 'turn': $turn, 'token': $token, 'machine': $machine, 'process': $process, 'renewedAt': unix_time_from_datetime_in_ms(current_datetime()) * $held};";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    final String id;
    private final String token = UUID.randomUUID().toString();
    private final Dataverse dataverse;
    private final Map<String, Object> values;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(job -> {
        Thread thread = new Thread(job, "tweetstorm-lease");
        thread.setDaemon(true);
        return thread;
    });
    private volatile long renewedAt = System.currentTimeMillis();

    /** @throws StatementException if another has this turn */
    Lease(Dataverse dataverse, String name, long turn) throws IOException {
        this.dataverse = dataverse;
        id = name + "/" + turn;
        values = new HashMap<>(Map.of(
                "id",
                id,
                "name",
                name,
                "turn",
                turn,
                "token",
                token,
                "machine",
                Processes.ownMachine(),
                "process",
                Processes.ownStamp(),
                "held",
                1));
        HELD.add(token);
        try {
            dataverse.run("INSERT" + WRITE, values, TIMEOUT);
        } catch (IOException e) {
            HELD.remove(token);
            throw e;
        }
        var unused = timer.scheduleWithFixedDelay(this::renew, RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized void renew() {
        long now = System.currentTimeMillis();
        if (isHeld() && write()) {
            renewedAt = now;
        }
    }

    private boolean write() {
        try {
            dataverse.run("UPSERT" + WRITE, values, TIMEOUT);
            return true;
        } catch (IOException outage) {
            return false;
        }
    }

    public boolean isHeld() {
        if (System.currentTimeMillis() - renewedAt > EXPIRY_MILLIS / 2) {
            HELD.remove(token);
        }
        return HELD.contains(token);
    }

    void require() throws IOException {
        if (!isHeld()) {
            throw new IOException("it was out of reach for so long that another command may have taken over");
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdown();
        if (isHeld()) {
            boolean interrupted = Thread.interrupted();
            values.put("held", 0);
            write();
            HELD.remove(token);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
