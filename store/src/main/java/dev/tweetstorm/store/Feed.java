package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.tweets.Retry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import okio.Okio;
import okio.Sink;
import org.jspecify.annotations.Nullable;

/**
 * The dataverse's one socket feed. It takes one connection at a time, so each write makes its own, and all sink tasks and
 * commands share it by waiting their turn. It promises nothing about what it stores.
 */
final class Feed {
    private static final String NAME = Schema.FEED;
    private static final String ALREADY_STARTED = "ASX3089";

    /** A restarted server leaves its feeds stopped, and their ports free for others. So a port is trusted only this long after it has proved to be the feed's. */
    private static final Duration TRUST = Duration.ofSeconds(5);

    /** A connection to a feed that another writer has just stopped is never answered. HTTP takes over after this long. */
    private static final Duration SILENCE = Duration.ofSeconds(15);
    /** Writers that set up the feed at once get in each other's way. Those in one JVM take turns, and others try again. */
    private static final Object SETTING_UP = new Object();

    private static final Retry SET_UP = Retry.FOREVER
            .onlyWhile((failures, fault) -> failures < 3 && fault instanceof StatementException)
            .sleepingWith(pause ->
                    Thread.sleep(pause.toMillis() + ThreadLocalRandom.current().nextInt(100, 400)));

    private final Dataverse dataverse;
    private final Duration timeout;
    private final InetSocketAddress wanted;
    private @Nullable InetSocketAddress socket;
    private long checkedAt;

    /** @param wanted with port 0 for any free one on this machine */
    Feed(Dataverse dataverse, Duration timeout, InetSocketAddress wanted) {
        this.dataverse = dataverse;
        this.timeout = timeout;
        this.wanted = wanted;
    }

    /** Returns once the feed has read all of the records, which is before it has stored them. */
    void send(byte[] records) throws IOException {
        int millis = (int) Math.min(SILENCE.toMillis(), timeout.toMillis());
        try (Socket connection = new Socket()) {
            connection.connect(running(), millis);
            connection.setSoTimeout(millis);
            Sink sink = Okio.sink(connection);
            sink.timeout().timeout(millis, TimeUnit.MILLISECONDS);
            Okio.buffer(sink).write(records).flush();
            connection.shutdownOutput();
            if (connection.getInputStream().read() >= 0) {
                throw new IOException("something other than a feed listens on " + connection.getPort());
            }
        }
    }

    /** Notes that what was sent at this {@link System#nanoTime} has been stored. */
    synchronized void proved(long sentAt) {
        checkedAt = Math.max(checkedAt, sentAt);
    }

    /** Stops it, so that the next write starts it afresh. A connection that was cut can leave its parser inside a record. */
    synchronized void stop() {
        if (socket == null) {
            return;
        }
        socket = null;
        try {
            run("STOP FEED " + NAME + ";");
        } catch (IOException notRunning) {
            // Starting it will show whether anything else is wrong.
        }
    }

    private synchronized InetSocketAddress running() throws IOException {
        if (socket == null || System.nanoTime() - checkedAt > TRUST.toNanos()) {
            socket = null;
            socket = SET_UP.call(() -> {
                synchronized (SETTING_UP) {
                    return startOrJoin();
                }
            });
            checkedAt = System.nanoTime();
        }
        return socket;
    }

    private InetSocketAddress startOrJoin() throws IOException {
        List<JsonNode> declared = dataverse
                .client()
                .list("SELECT VALUE c.`Value` FROM Metadata.`Feed` f, f.AdapterConfiguration c"
                        + " WHERE f.DataverseName = '" + dataverse.name() + "' AND f.FeedName = '" + NAME
                        + "' AND c.Name = 'sockets';");
        if (!declared.isEmpty()) {
            URI existing = URI.create("feed://" + declared.get(0).asText());
            try {
                run("START FEED " + NAME + ";");
                return new InetSocketAddress(existing.getHost(), existing.getPort());
            } catch (StatementException e) {
                if (String.valueOf(e.getMessage()).contains(ALREADY_STARTED)) {
                    return new InetSocketAddress(existing.getHost(), existing.getPort());
                }
                run("DROP FEED " + NAME + " IF EXISTS;");
            }
        }
        InetSocketAddress fresh =
                new InetSocketAddress(wanted.getHostString(), wanted.getPort() == 0 ? freePort() : wanted.getPort());
        ObjectNode adapter = JsonNodeFactory.instance
                .objectNode()
                .put("adapter-name", "socket_adapter")
                .put("address-type", "IP")
                .put("sockets", fresh.getHostString() + ":" + fresh.getPort())
                .put("type-name", "TweetBatch")
                .put("format", "json");
        run("CREATE FEED " + NAME + " WITH " + adapter + "; CONNECT FEED " + NAME
                + " TO DATASET TweetBatches; START FEED " + NAME + ";");
        return fresh;
    }

    private static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }

    private void run(String statements) throws IOException {
        dataverse.run(statements, Map.of(), timeout);
    }
}
