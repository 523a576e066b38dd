package dev.tweetstorm.spouts.live;

import dev.tweetstorm.tweets.ChunkBuilder;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Response;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** The lines of a response that does not end. A thread of its own reads them, so that a poll can time out. */
final class HttpLines implements Frames {
    private static final int READ_AHEAD = 16;

    /** This holds the lines, followed by the IOException that ended the response. */
    private final BlockingQueue<Object> received = new ArrayBlockingQueue<>(READ_AHEAD);

    private final Call call;
    private final Thread reader;

    HttpLines(Call call, Response response) {
        this.call = call;
        reader = new Thread(() -> read(response), "tweetstorm-lines");
        reader.setDaemon(true);
        reader.start();
    }

    private void read(Response response) {
        try (response) {
            BufferedSource body = response.body().source();

            try {
                while (true) {
                    received.put(lineOf(body));
                }
            } catch (IOException ended) {
                received.put(new IOException("the connection has ended", ended));
            }
        } catch (InterruptedException closed) {
            // Nobody is waiting for more lines.
        }
    }

    private static String lineOf(BufferedSource body) throws IOException {
        int most = ChunkBuilder.MAX_RECORD_BYTES + 1;
        if (body.indexOf((byte) '\n', 0, most) >= 0) {
            return body.readUtf8LineStrict();
        }
        String start = body.readUtf8(most);
        while (body.readByte() != '\n') {}
        return start;
    }

    @Override
    public @Nullable String poll(Duration timeout) throws IOException, InterruptedException {
        Object next = received.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        if (next instanceof IOException ended) {
            throw ended;
        }
        return (String) next;
    }

    @Override
    public void close() {
        call.cancel();
        reader.interrupt();
    }
}
