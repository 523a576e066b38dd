package dev.tweetstorm.spouts.socket;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.intake.StreamGate;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.read.TweetReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** Listens for clients that send JSON, and reads each on a thread of its own. One that is ahead is held back by TCP. */
public record SocketSource(String url, Settings settings) implements Source {
    private static final int MAX_CLIENTS = 64;
    private static final int POLL_MILLIS = 200;

    public SocketSource {
        var unused = SocketAddresses.parse(url);
    }

    @Override
    public void check(boolean onCluster, Consumer<String> notices) {
        IOUtils.closeQuietly(onCluster ? null : listen());
    }

    private ServerSocket listen() {
        InetSocketAddress address = SocketAddresses.parse(url);
        ServerSocket server = null;
        try {
            server = new ServerSocket();
            server.bind(address, 4 * MAX_CLIENTS);
            return server;
        } catch (IOException e) {
            IOUtils.closeQuietly(server);
            throw UserException.cannot("listen on " + url, e);
        }
    }

    @Override
    public SourceReader open(Context context) {
        return this::read;
    }

    private void read(Intake intake) throws IOException, InterruptedException {
        StreamGate gate = new StreamGate(intake, settings);
        List<FutureTask<Void>> clients = new ArrayList<>();
        try (ServerSocket server = listen()) {
            server.setSoTimeout(POLL_MILLIS);
            intake.notice("Listening on " + SocketAddresses.SCHEME
                    + SocketAddresses.parse(url).getHostString() + ":" + server.getLocalPort());
            while (!intake.isStopped()) {
                removeEnded(clients);
                if (clients.size() == MAX_CLIENTS) {
                    gate.notice(url + " has " + MAX_CLIENTS + " clients; others wait until one of them ends");
                    intake.rest(Duration.ofMillis(POLL_MILLIS));
                    continue;
                }
                try {
                    Socket client = server.accept();
                    FutureTask<Void> task = new FutureTask<>(() -> serve(client, intake, gate), null);
                    clients.add(task);
                    Thread thread = new Thread(task, "tweetstorm-client-" + client.getPort());
                    thread.setDaemon(true);
                    thread.start();
                } catch (SocketTimeoutException none) {
                    // Time to look whether the intake has stopped.
                }
            }
        }
        for (FutureTask<Void> client : clients) {
            join(client);
        }
    }

    private static void removeEnded(List<FutureTask<Void>> clients) throws InterruptedException {
        for (FutureTask<Void> client : List.copyOf(clients)) {
            if (client.isDone()) {
                clients.remove(client);
                join(client);
            }
        }
    }

    private static void join(FutureTask<Void> client) throws InterruptedException {
        try {
            client.get();
        } catch (ExecutionException e) {
            throw new CompletionException(e.getCause());
        }
    }

    private void serve(Socket client, Intake intake, StreamGate gate) {
        // Each connection counts its lines from 1, and ids are made from this name and the line.
        String name = url + " from " + client.getInetAddress().getHostAddress() + ":" + client.getPort() + " at "
                + Instant.now();
        ChunkBuilder chunks =
                new ChunkBuilder(name, InstantSource.system(), chunk -> gate.admit(chunk, Intake.NO_POSITION));
        chunks.stream(name, true);
        try (client) {
            client.setSoTimeout(POLL_MILLIS);
            client.setKeepAlive(true);
            new TweetReader(chunks, settings.readOptions(), gate::notice)
                    .readStream(new UntilStopped(client.getInputStream(), intake));
        } catch (IOException e) {
            gate.notice(name + ": " + e.getMessage());
        }
    }

    /** Ends when the connection does, however it does, or with the bytes that had arrived when the intake stopped. */
    private static final class UntilStopped extends FilterInputStream {
        private final Intake intake;
        private long left = Long.MAX_VALUE;

        UntilStopped(InputStream in, Intake intake) {
            super(in);
            this.intake = intake;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            while (true) {
                try {
                    left = left == Long.MAX_VALUE && intake.isStopped() ? in.available() : left;
                    int count = left == 0 ? -1 : in.read(bytes, offset, (int) Math.min(length, left));
                    left -= left == Long.MAX_VALUE ? 0 : Math.max(count, 0);
                    return count;
                } catch (SocketTimeoutException silent) {
                    // Time to look whether the intake has stopped.
                } catch (SocketException reset) {
                    return -1;
                }
            }
        }
    }
}
