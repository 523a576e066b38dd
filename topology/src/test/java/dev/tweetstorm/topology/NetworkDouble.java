package dev.tweetstorm.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;

/** A server on loopback that needs a bearer token, and has one stream whose connection a test can cut. */
public abstract class NetworkDouble implements AutoCloseable {
    public static final String TOKEN = "s3cret-t0ken";
    static final JsonMapper JSON = new JsonMapper();
    private static final String CUT = "cut";

    /** These are the requests that the real service would have refused as malformed. */
    public final List<String> mistakes = new CopyOnWriteArrayList<>();

    /** The next requests for pages of posts get these statuses. */
    public final Queue<Integer> pageFaults = new ConcurrentLinkedQueue<>();

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile BlockingQueue<String> stream;

    NetworkDouble() throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                String token = exchange.getRequestHeaders().getFirst("Authorization");
                if (("Bearer " + TOKEN).equals(token)) {
                    answer(exchange, HttpUrl.get("http://host" + exchange.getRequestURI()));
                } else {
                    reply(exchange, 401, Map.of("title", "Unauthorized", "detail", "no use: " + token));
                }
            } catch (IllegalArgumentException mistake) {
                mistakes.add(exchange.getRequestURI() + ": " + mistake.getMessage());
            }
        });
        server.start();
    }

    /** @throws IllegalArgumentException if the request is malformed */
    abstract void answer(HttpExchange exchange, HttpUrl url) throws IOException;

    public String host() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    static void reply(HttpExchange exchange, int status, Object body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(JSON.writeValueAsBytes(body));
    }

    /** Streams until the connection is cut, and sends the heartbeat whenever it is idle. */
    void serve(HttpExchange exchange, String heartbeat) throws IOException {
        BlockingQueue<String> own = new LinkedBlockingQueue<>();
        stream = own;
        try {
            exchange.sendResponseHeaders(200, 0);
            OutputStream out = exchange.getResponseBody();
            for (String next = heartbeat; !CUT.equals(next); next = own.poll(250, TimeUnit.MILLISECONDS)) {
                out.write(requireNonNullElse(next, heartbeat).getBytes(UTF_8));
                out.flush();
            }
        } catch (InterruptedException closed) {
            // The server is closing.
        } finally {
            synchronized (this) {
                stream = own.equals(stream) ? null : stream;
            }
        }
    }

    public boolean isConnected() {
        return stream != null;
    }

    /** Returns whether a connection has taken the text. */
    synchronized boolean send(String text) {
        return stream != null && stream.add(text);
    }

    public synchronized void cut() {
        var unused = send(CUT);
        stream = null;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
