package dev.tweetstorm.bench;

import dev.tweetstorm.spouts.socket.SocketAddresses;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.UserException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** Sends each message as a line. */
final class SocketDestination implements Destination {
    /** Long enough for a run that was started at the same time to be listening. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final String url;
    private final Socket socket;
    private final OutputStream out;

    SocketDestination(String url, Consumer<String> notices) {
        this.url = url;
        try {
            socket = connect(url, notices);
            socket.setTcpNoDelay(true);
            out = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
        } catch (IOException e) {
            throw UserException.cannot("connect to " + url, e);
        }
    }

    static Socket connect(String url, Consumer<String> notices) throws IOException {
        InetSocketAddress address = SocketAddresses.parse(url);
        if (address.isUnresolved()) {
            throw new IOException("no such host");
        }
        Instant deadline = Instant.now().plus(PATIENCE);
        Retry retry = Retry.FOREVER
                .pausing(Duration.ofMillis(200), Duration.ofMillis(200))
                .onlyWhile((failures, fault) -> {
                    if (failures == 1 && fault instanceof ConnectException) {
                        notices.accept("Waiting for something to listen on " + url);
                    }
                    return fault instanceof ConnectException && Instant.now().isBefore(deadline);
                });
        return retry.call(() -> {
            Socket socket = new Socket();
            socket.connect(address, (int) PATIENCE.toMillis());
            return socket;
        });
    }

    private void attempt(org.apache.commons.io.function.IORunnable step) {
        try {
            step.run();
        } catch (IOException e) {
            throw UserException.cannot("send to " + url, e);
        }
    }

    @Override
    public void send(ByteArrayOutputStream message) {
        message.write('\n');
        attempt(() -> message.writeTo(out));
    }

    @Override
    public void idle() {
        attempt(out::flush);
    }

    /** Ends the stream, and waits for a listener that hangs up once it has read it all. */
    void awaitRead() {
        attempt(() -> {
            out.flush();
            socket.shutdownOutput();
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        });
    }

    @Override
    public void close() {
        attempt(out::close);
    }
}
