package dev.tweetstorm.spouts.jetstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Checkpoint;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.Lag;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.intake.StreamGate;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.read.JetstreamEvent;
import dev.tweetstorm.tweets.read.TweetReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Follows Bluesky's Jetstream. It connects again from what it has read, and starts again from what is stored. */
final class JetstreamReader implements SourceReader {
    static final String PUBLIC = "wss://jetstream1.us-east.bsky.network/subscribe";
    private static final Retry RECONNECT = Retry.FOREVER.pausing(Duration.ofMillis(250), Duration.ofMinutes(1));
    private static final Duration TICK = Duration.ofMillis(100);

    private static final JsonMapper JSON = new JsonMapper();

    private final String name;
    private final HttpUrl address;
    private final Settings settings;
    private final PostFilter filter;
    private final Checkpoint checkpoint;

    /** The number and the time of the last event that was read. */
    private volatile Cursor read = Cursor.NONE;

    private int failures;

    JetstreamReader(String url, Settings settings, Checkpoints checkpoints) {
        address = subscription(url);
        name = url.replaceFirst("\\?.*", "");
        this.settings = settings;
        filter = new PostFilter(settings.get(Keys.KEYWORDS), settings.get(Keys.LANGUAGES));
        Digest id = new Digest().add(url);
        Stream.of(Keys.NAME, Keys.CORPUS, Keys.KEYWORDS, Keys.LANGUAGES)
                .forEach(key -> id.add(settings.get(key).toString()));
        checkpoint = new Checkpoint(checkpoints, "jetstream", id.finish(), name);
    }

    /** Asks for posts alone, in the words of the wire format that the path stands for. */
    static HttpUrl subscription(String source) {
        HttpUrl url = HttpUrl.parse(source.replaceFirst("^ws", "http"));
        if (url == null) {
            throw new UsageException("'" + source + "' is not an address such as " + PUBLIC);
        }
        HttpUrl.Builder subscription =
                url.encodedPath().equals("/") ? url.newBuilder().encodedPath("/subscribe") : url.newBuilder();
        return url.encodedPath().startsWith("/xrpc/")
                ? subscription
                        .setQueryParameter("kinds", "commit")
                        .setQueryParameter("collections", JetstreamEvent.POSTS)
                        .build()
                : subscription
                        .setQueryParameter("wantedCollections", JetstreamEvent.POSTS)
                        .build();
    }

    @Override
    public void run(Intake intake) throws InterruptedException {
        StreamGate gate = new StreamGate(intake, settings);
        ChunkBuilder chunks = new ChunkBuilder(
                name, InstantSource.system(), chunk -> gate.admit(chunk, checkpoint.ledger.expect(read)));
        chunks.stream(name + settings.get(Keys.KEYWORDS) + settings.get(Keys.LANGUAGES), false);
        TweetReader reader = new TweetReader(chunks, settings.readOptions(), gate::notice);
        HttpClient http = HttpClient.newHttpClient();
        read = checkpoint.load(intake);
        while (!intake.isStopped()) {
            try (TextFrames frames = new TextFrames(http, resumption(), settings.get(Keys.IDLE_TIMEOUT))) {
                follow(frames, chunks, reader, intake);
            } catch (IOException e) {
                flush(chunks, Duration.ZERO);
                recover(e, intake);
            }
        }
        flush(chunks, Duration.ZERO);
    }

    @Override
    public Lag lag() {
        long micros = read.mark();
        return micros == 0 ? Lag.NONE : new Lag(0, micros / 1_000);
    }

    /** A number is the exact place, and the server takes it inclusively. A time can bring the last event once more. */
    private URI resumption() {
        long cursor = read.position() > 0 ? read.position() + 1 : read.mark();
        HttpUrl url = cursor == 0
                ? address
                : address.newBuilder()
                        .setQueryParameter("cursor", Long.toString(cursor))
                        .build();
        return URI.create(url.uri().toString().replaceFirst("^http", "ws"));
    }

    private void follow(TextFrames frames, ChunkBuilder chunks, TweetReader reader, Intake intake)
            throws IOException, InterruptedException {

        Duration idleTimeout = settings.get(Keys.IDLE_TIMEOUT);
        // Only time spent waiting for the server counts, and not time spent waiting for the database.
        Duration silence = Duration.ZERO;
        while (!intake.isStopped()) {
            Duration patience = chunks.isHolding() ? TweetReader.LINGER : TICK;
            String frame = frames.poll(patience);
            silence = frame == null ? silence.plus(patience) : Duration.ZERO;
            if (frame != null) {
                take(frame.getBytes(UTF_8), chunks, reader, intake);
            } else if (silence.compareTo(idleTimeout) >= 0) {
                throw new IOException("it has been silent for " + idleTimeout.toSeconds() + " s");
            }
            flush(chunks, TweetReader.LINGER);
            checkpoint.saveIfDue();
        }
    }

    private void take(byte[] frame, ChunkBuilder chunks, TweetReader reader, Intake intake) {
        JetstreamEvent event;
        try {
            event = new JetstreamEvent(JSON.readTree(frame));
        } catch (IOException malformed) {
            reader.readMessage(read.mark(), frame);
            return;
        }
        event.remark().ifPresent(remark -> intake.notice(name + " says " + remark));
        if (event.isPost() && !filter.takes(event.text(), event.languages())) {
            chunks.skip(event.micros());
        } else {
            reader.readMessage(event.micros(), frame);
        }
        Cursor now = new Cursor(event.sequence(), event.micros());
        if (now.mark() > 0 && !now.equals(read)) {
            read = now;
            failures = 0;
        }
    }

    private void flush(ChunkBuilder chunks, Duration age) {
        chunks.flushIfOlderThan(age);
        if (!chunks.isHolding()) {
            checkpoint.ledger.reach(read);
        }
    }

    private void recover(IOException fault, Intake intake) {
        int status = fault instanceof TextFrames.Refused refused ? refused.status : 0;
        if (status == 400 && read.position() > 0) {
            intake.alarm(name + " no longer has event " + read.position()
                    + ", so posts may be missing; going on from its time");
            read = new Cursor(0, read.mark());
            return;
        }
        if (List.of(400, 401, 403, 404).contains(status) && read.equals(Cursor.NONE)) {
            throw new UserException("cannot follow " + name + ": " + fault.getMessage(), fault);
        }
        if (++failures == 1) {
            intake.notice("cannot follow " + name + ": " + fault.getMessage() + "; connecting again");
        }
        intake.rest(RECONNECT.pauseAfter(failures));
    }

    @Override
    public void finish() throws IOException {
        checkpoint.save();
    }
}
