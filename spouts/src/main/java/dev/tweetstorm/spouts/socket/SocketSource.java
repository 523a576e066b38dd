package dev.tweetstorm.spouts.socket;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.intake.StreamGate;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** Listens for clients that send JSON, and reads each on a thread of its own. TCP slows down a client that is too fast. */
public record SocketSource(String url, Settings settings) implements Source {
    private static final int MAX_CLIENTS = 256;

    /** With this many clients or more, one that stalls in the middle of a record is disconnected. */
    private static final int BUSY_CLIENTS = 64;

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
        List<FutureTask<Void>> clients = new CopyOnWriteArrayList<>();
        try (ServerSocket server = listen()) {
            server.setSoTimeout(Client.POLL_MILLIS);
            intake.task.notice("Listening on " + SocketAddresses.SCHEME
                    + SocketAddresses.parse(url).getHostString() + ":" + server.getLocalPort());
            while (!intake.isStopped()) {
                removeEnded(clients);
                if (clients.size() == MAX_CLIENTS) {
                    gate.notice(url + " has " + MAX_CLIENTS + " clients; others wait until one of them ends");
                    intake.sleep(Duration.ofMillis(Client.POLL_MILLIS));
                    continue;
                }
                try {
                    Socket client = server.accept();
                    BooleanSupplier isBusy = () -> clients.size() >= BUSY_CLIENTS;
                    Client reader = new Client(url, client, intake, gate, settings.readOptions(), isBusy);
                    FutureTask<Void> task = new FutureTask<>(reader::serve, null);
                    clients.add(task);
                    Thread thread = new Thread(task, "tweetstorm-client-" + client.getPort());
                    thread.setDaemon(true);
                    thread.start();
                } catch (SocketTimeoutException none) {
                    // The timeout lets the loop check whether the intake has stopped.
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

    @Override
    public boolean isNamed(String origin, String named) {
        return named.equals(url) && origin.startsWith(url + " from ");
    }
}
