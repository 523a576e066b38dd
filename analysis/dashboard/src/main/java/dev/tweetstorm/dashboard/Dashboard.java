package dev.tweetstorm.dashboard;

import com.sun.net.httpserver.HttpServer;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Health;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves the page until it is closed. */
public final class Dashboard implements AutoCloseable {
    private static final int THREADS = 24;

    /** @param live the running topology's model, if any. It differs from {@code model} if it cannot be loaded here */
    public record Judgement(String sentiment, float score, String model, String live) {}

    /** Scores a sentence as the topology of that worker would, if there is one. Any thread may call it. */
    public interface Judge {
        Judgement judge(String sentence, Optional<Health.OfWorker> worker) throws IOException;
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final Settings settings;

    /** Binds the port at once, so that a run fails before it starts anything else. */
    public Dashboard(Settings settings) {
        this.settings = settings;
        InetSocketAddress wanted = settings.get(Keys.DASHBOARD);
        // The JDK's server would otherwise wait for ever on a request that never ends.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByName(wanted.getHostString()), wanted.getPort()), 0);
        } catch (IOException e) {
            throw new UserException(
                    "cannot serve the dashboard on " + wanted.getHostString() + ":" + wanted.getPort() + ": "
                            + e.getMessage() + "; choose another with --set dashboard.address=127.0.0.1:PORT",
                    e);
        }
    }

    /** Returns the bound address as HOST:PORT. */
    public String socket() {
        return settings.get(Keys.DASHBOARD).getHostString() + ":"
                + server.getAddress().getPort();
    }

    /** Starts serving, and returns the page's address. It takes over {@code upkeep}, through which it stores labels. */
    public String serve(Store store, Judge judge, Upkeep upkeep) {
        String host = settings.get(Keys.DASHBOARD).getHostString();
        AccessControl admission = new AccessControl(server.getAddress(), host, settings.get(Keys.DASHBOARD_HOSTS));
        Review review = new Review(store, upkeep, !admission.isShared() || settings.get(Keys.DASHBOARD_WRITABLE));
        server.createContext("/", new Routes(new Api(store, settings, judge, review), review, admission));
        server.setExecutor(threads);
        server.start();
        return "http://" + socket() + admission.home();
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
