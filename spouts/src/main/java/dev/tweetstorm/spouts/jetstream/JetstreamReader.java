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
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.Retry;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.TweetReader;
import dev.tweetstorm.tweets.read.networks.JetstreamEvent;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/**
 * Follows Bluesky's Jetstream. A reconnect resumes after what was read, and a restart after what is stored. Its
 * position is a time, as each server numbers the events in its own way.
 */
final class JetstreamReader implements SourceReader {
    private static final Retry RECONNECT = Retry.FOREVER.pausing(Duration.ofMillis(250), Duration.ofMinutes(1));
    private static final Duration TICK = Duration.ofMillis(100);
    private static final JsonMapper JSON = new JsonMapper();

    /** Servers see an event at slightly different times, so a reader resumes this much earlier. */
    private static final long OVERLAP_MICROS = 5_000_000;

    /** The HTTP statuses for which a retry does not help. */
    private static final Set<Integer> REFUSALS = Set.of(400, 401, 403, 404);

    private final String name;
    private final List<HttpUrl> hosts;
    private final Settings settings;
    private final PostFilter filter;
    private final Checkpoint checkpoint;
    private final PendingDeletions deletions;
    private final RepeatDetector repeats = new RepeatDetector();
    private final Set<Integer> refusing = new HashSet<>();

    /** The position counts the events that were read, and the mark is the time of the latest. */
    private volatile Cursor read = Cursor.NONE;

    private int host;
    private int failures;
    private boolean resuming;

    /** A server may start long before the requested cursor. Events older than this were already read. */
    private long replayedUntil;

    /** @param url identifies the checkpoint */
    JetstreamReader(String url, List<HttpUrl> hosts, Settings settings, SourceStorage storage) {
        this.hosts = hosts;
        name = url.replaceFirst("\\?.*", "").replaceFirst("(?<=//)[^/]*@", "");
        this.settings = settings;
        filter = new PostFilter(settings.get(Keys.KEYWORDS), settings.get(Keys.LANGUAGES));
        Digest id = new Digest().add(url);
        Stream.of(Keys.NAME, Keys.CORPUS, Keys.KEYWORDS, Keys.LANGUAGES)
                .forEach(key -> id.add(settings.get(key).toString()));
        deletions = new PendingDeletions(storage, settings);
        checkpoint = new Checkpoint(storage.checkpoints(), "jetstream", id.finish(), name, deletions::submitUpTo);
    }

    @Override
    public void run(Intake intake) throws InterruptedException {
        StreamGate gate = new StreamGate(intake, settings);
        ChunkBuilder chunks = new ChunkBuilder(
                name, InstantSource.system(), chunk -> gate.admit(chunk, checkpoint.positions.expect(read)));
        TweetReader reader = new TweetReader(chunks, settings.readOptions(), gate::notice);
        HttpClient http = HttpClient.newHttpClient();
        read = checkpoint.load(intake);
        while (!intake.isStopped()) {
            try (TextFrames frames = new TextFrames(http, resumeUri(), settings.get(Keys.IDLE_TIMEOUT))) {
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

    private URI resumeUri() {
        resuming = read.mark() > 0;
        replayedUntil = resuming ? read.mark() - OVERLAP_MICROS : 0;
        HttpUrl url = resuming
                ? hosts.get(host)
                        .newBuilder()
                        .setQueryParameter("cursor", Long.toString(replayedUntil))
                        .build()
                : hosts.get(host);
        return URI.create(url.uri().toString().replaceFirst("^http", "ws"));
    }

    private String server() {
        return hosts.get(host)
                .newBuilder()
                .username("")
                .password("")
                .query(null)
                .toString()
                .replaceFirst("^http", "ws");
    }

    private void follow(TextFrames frames, ChunkBuilder chunks, TweetReader reader, Intake intake)
            throws IOException, InterruptedException {

        Duration idleTimeout = settings.get(Keys.IDLE_TIMEOUT);
        // Only time spent waiting for the server counts, and not time spent waiting for the database.
        Duration silence = Duration.ZERO;
        while (!intake.isStopped()) {
            Duration timeout = chunks.isHolding() ? TweetReader.LINGER : TICK;
            String frame = frames.poll(timeout);
            if (frames.wasPinged()) {
                markHealthy(intake);
                silence = Duration.ZERO;
            }
            silence = frame == null ? silence.plus(timeout) : Duration.ZERO;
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
        event.remark().ifPresent(remark -> intake.task.alarm(server() + " says " + remark));
        repeats.noteAnyResync(event);
        if (event.micros() > 0) {
            noteAnyGap(event.micros(), intake);
            markHealthy(intake);
            if (event.micros() < replayedUntil) {
                return;
            }
            replayedUntil = 0;
        }
        if (repeats.isDuplicate(event)) {
            // The deleted post may have left the cache of repeats and been read again, so the deletion is repeated too.
            deletions.note(event, read.position());
            return;
        }
        if (event.isPost() && (repeats.isResent(event) || !filter.takes(event))) {
            chunks.skip(event.micros());
        } else {
            reader.readMessage(event.micros(), frame);
        }
        read = new Cursor(read.position() + 1, Math.max(read.mark(), event.micros()));
        deletions.note(event, read.position());
    }

    private void markHealthy(Intake intake) {
        failures = 0;
        refusing.clear();
        if (intake.problems.resolve(this)) {
            intake.task.notice("Following " + server());
        }
    }

    /** A server that no longer has the time that was requested starts later, and may not say so. One that has the time sends the overlap first. */
    private void noteAnyGap(long first, Intake intake) {
        if (resuming && first > read.mark() + 2 * OVERLAP_MICROS) {
            intake.task.alarm(server() + " has left a gap: posts from " + Instant.ofEpochSecond(read.mark() / 1_000_000)
                    + " to " + Instant.ofEpochSecond(first / 1_000_000) + " may be missing");
        }
        resuming = false;
    }

    private void flush(ChunkBuilder chunks, Duration age) {
        chunks.flushIfOlderThan(age);
        if (!chunks.isHolding()) {
            checkpoint.positions.reach(read);
        }
    }

    private void recover(IOException fault, Intake intake) {
        String message = "cannot follow " + server() + ": " + fault.getMessage();
        if (fault instanceof TextFrames.Refused refused && REFUSALS.contains(refused.status)) {
            refusing.add(host);
        }
        if (refusing.size() == hosts.size() && read.mark() == 0) {
            throw new UserException(message, fault);
        }
        intake.problems.raise(this, message + "; connecting again");
        host = (host + 1) % hosts.size();
        intake.sleep(RECONNECT.pauseAfter(1 + failures++ / hosts.size()));
    }

    @Override
    public void finish() throws IOException {
        checkpoint.save();
    }
}
