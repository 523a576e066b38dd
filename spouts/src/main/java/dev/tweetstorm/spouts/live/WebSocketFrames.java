package dev.tweetstorm.spouts.live;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.tweets.ChunkBuilder;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The text messages of a WebSocket connection. */
public final class WebSocketFrames implements WebSocket.Listener, Frames {
    private static final int READ_AHEAD = 16;

    /** The messages received, followed by the IOException that ended the connection. */
    private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();

    private final StringBuilder partial = new StringBuilder();
    private final WebSocket socket;
    private final AtomicBoolean pinged = new AtomicBoolean();

    public WebSocketFrames(HttpClient http, URI address, Duration timeout) throws IOException, InterruptedException {
        try {
            socket = http.newWebSocketBuilder()
                    .connectTimeout(timeout)
                    .buildAsync(address, this)
                    .get();
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            throw cause instanceof WebSocketHandshakeException refusal
                    ? new HttpRefusal(
                            refusal.getResponse().statusCode(),
                            refusal.getResponse().body(),
                            Duration.ZERO)
                    : new IOException(requireNonNullElse(cause.getMessage(), "no connection"), cause);
        }
    }

    @Override
    public @Nullable String poll(Duration timeout) throws IOException, InterruptedException {
        Object next = received.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        if (next instanceof IOException ended) {
            throw ended;
        }
        if (next != null) {
            socket.request(1);
        }
        return (String) next;
    }

    @Override
    public boolean wasPinged() {
        return pinged.getAndSet(false);
    }

    @Override
    public @Nullable CompletionStage<?> onPing(WebSocket from, ByteBuffer message) {
        pinged.set(true);
        from.request(1);
        return null;
    }

    @Override
    public void onOpen(WebSocket opened) {
        opened.request(READ_AHEAD);
    }

    @Override
    public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
        partial.append(text, 0, Math.min(text.length(), ChunkBuilder.MAX_RECORD_BYTES + 1 - partial.length()));
        if (last) {
            received.add(partial.toString());
            partial.setLength(0);
        } else {
            from.request(1);
        }
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onBinary(WebSocket from, ByteBuffer data, boolean last) {
        received.add(new IOException("it sends compressed frames; leave compression out of its address"));
        return null;
    }

    @Override
    public @Nullable CompletionStage<?> onClose(WebSocket from, int status, String reason) {
        received.add(new IOException(("it closed the connection: " + status + " " + reason).strip()));
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable fault) {
        received.add(new IOException(requireNonNullElse(fault.getMessage(), "the connection broke"), fault));
    }

    @Override
    public void close() {
        socket.abort();
    }
}
