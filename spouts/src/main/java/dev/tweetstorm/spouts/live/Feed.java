package dev.tweetstorm.spouts.live;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.spouts.intake.Checkpoint;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.StreamGate;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.read.TweetReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes what a protocol reads. It makes chunks of the messages, saves the position up to which they are stored, and then passes on the deletions.
 * Only the source's thread may use it.
 */
public final class Feed {
    private static final Duration TICK = Duration.ofMillis(100);

    public final Intake intake;

    /** A protocol may keep more here than its position. */
    public final Checkpoints checkpoints;

    public final SourceStorage storage;

    private final Protocol protocol;
    private final Checkpoint checkpoint;
    private final PendingDeletions deletions;
    private final StreamGate gate;
    private final ChunkBuilder chunks;
    private final TweetReader reader;
    private final List<Chunk> previewed = new ArrayList<>();
    private final ChunkBuilder previews;
    private final TweetReader previewReader;
    private volatile Cursor position;
    private int failures;

    /** Takes each message of a connection, and null whenever none has come for a moment. It returns whether to go on. */
    public interface Listener {
        boolean take(@Nullable String message) throws IOException, InterruptedException;
    }

    Feed(LiveReader.Identity source, Protocol protocol, Intake intake, SourceStorage storage) {
        Settings settings = intake.task.settings;
        this.intake = intake;
        this.protocol = protocol;
        this.storage = storage;
        checkpoints = storage.checkpoints().areKept() ? storage.checkpoints() : new FolderCheckpoints(settings);
        deletions = new PendingDeletions(storage, settings);
        checkpoint = new Checkpoint(checkpoints, source.kind(), source.id(), source.name(), stored -> {
            protocol.save();
            deletions.submitDue();
        });
        position = checkpoint.load(intake);
        gate = new StreamGate(intake, settings);
        chunks = new ChunkBuilder(source.name(), InstantSource.system(), this::admit);
        reader = new TweetReader(chunks, settings.readOptions(), gate::notice);
        previews = new ChunkBuilder(source.name(), InstantSource.system(), previewed::add);
        previewReader = new TweetReader(previews, settings.readOptions(), notice -> {});
    }

    private void admit(Chunk chunk) {
        Runnable forDeletions = deletions.positions.expect(deletions.noted());
        Runnable forPosition = checkpoint.positions.expect(position);
        // A position must not be saved before the deletions that it has passed.
        gate.admit(chunk, () -> {
            forDeletions.run();
            forPosition.run();
        });
    }

    /** Returns the position after what was read, which at the start is the saved one. */
    public Cursor position() {
        return position;
    }

    /** Records that everything before this position has been given to the feed. */
    public void reach(Cursor next) {
        position = next;
    }

    /** Reads the posts in a message. {@code place} names it in a dead letter. */
    public void take(long place, byte[] message) {
        reader.readMessage(place, message);
    }

    /** Returns the post of a message as it would be stored, if it has one that can be read. */
    public Optional<Searchable> preview(byte[] message) {
        previewed.clear();
        previewReader.readMessage(0, message);
        previews.flush();
        return previewed.stream()
                .filter(chunk -> chunk.size() > 0)
                .findFirst()
                .map(chunk -> new Searchable.Row(chunk.tweets(), 0, null));
    }

    /** Counts a message that is not wanted. */
    public void skip(long place) {
        chunks.skip(place);
    }

    public void remove(SourceStorage.Removal removal) {
        deletions.note(removal);
    }

    /** Gives a notice, unless one that ends alike has been given. */
    public void noticeOnce(String message) {
        gate.notice(message);
    }

    /** Says that the posts of a span, in milliseconds since the epoch, could not be read. */
    public void reportGap(long from, long to, String cause) {
        intake.task.alarm(protocol.server() + " has left a gap: posts from " + Instant.ofEpochSecond(from / 1_000)
                + " to " + Instant.ofEpochSecond(to / 1_000) + " may be missing"
                + (cause.isEmpty() ? "" : ", as " + cause));
    }

    /** Notes that the server has sent something of use. */
    public void markHealthy() {
        failures = 0;
        if (intake.problems.resolve(protocol)) {
            intake.task.notice("Following " + protocol.server());
        }
    }

    /** Gives a connection's messages to a listener until that or the feed stops. A longer silence than {@code idleTimeout} is a break. */
    public void listen(Frames frames, Duration idleTimeout, Listener listener)
            throws IOException, InterruptedException {
        // Only time spent waiting for the server counts, and not time spent waiting for the database.
        Duration silence = Duration.ZERO;
        for (boolean goesOn = true; goesOn && !intake.isStopped(); ) {
            Duration timeout = chunks.isHolding() ? TweetReader.LINGER : TICK;
            String message = frames.poll(timeout);
            if (frames.wasPinged()) {
                markHealthy();
                silence = Duration.ZERO;
            }
            silence = message == null ? silence.plus(timeout) : Duration.ZERO;
            if (silence.compareTo(idleTimeout) >= 0) {
                throw new IOException("it has been silent for " + idleTimeout.toSeconds() + " s");
            }
            goesOn = listener.take(message);
            flush(TweetReader.LINGER);
        }
    }

    /** Sends on what has been read, and waits. The position is saved meanwhile. */
    public void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        do {
            flush(Duration.ZERO);
            intake.sleep(Duration.ofNanos(Math.min(end - System.nanoTime(), TICK.toNanos())));
        } while (end - System.nanoTime() > 0 && !intake.isStopped());
    }

    private void flush(Duration age) {
        chunks.flushIfOlderThan(age);
        if (!chunks.isHolding()) {
            deletions.positions.reach(deletions.noted());
            checkpoint.positions.reach(position);
        }
        checkpoint.saveIfDue();
    }

    int countFailure() {
        return ++failures;
    }

    void save() throws IOException {
        checkpoint.save();
    }
}
