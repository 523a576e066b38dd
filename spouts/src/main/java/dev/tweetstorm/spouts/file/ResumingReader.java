package dev.tweetstorm.spouts.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.spouts.intake.Checkpoint;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.files.TweetFile;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Reads files, and skips what an interrupted run has stored of them. Its cursor is a count of chunks and a checksum
 * over the model, the options, the files' sizes and times, and those chunks. The cursor is kept in the database that
 * has the posts.
 */
final class ResumingReader implements SourceReader {
    private final List<TweetFile> files;
    private final ReadOptions options;
    /** The model and the topics, which must be unchanged for a run to resume. */
    private final String modelAndTopics;

    private final Checkpoint checkpoint;
    private Cursor read = Cursor.NONE;
    private long skipped;
    private boolean ended;

    private static final class Changed extends RuntimeException {}

    ResumingReader(List<TweetFile> files, Settings settings, String model, Checkpoints checkpoints) {
        this.files = files;
        modelAndTopics = model + Topic.all(settings) + settings.get(Keys.ONLY_TRACKED);
        options = settings.readOptions().requiringDates();
        Digest id = new Digest().add(settings.get(Keys.CORPUS));
        files.forEach(file -> id.add(file.name()));
        checkpoint =
                new Checkpoint(checkpoints, "files", id.finish(), files.get(0).name());
    }

    @Override
    public void run(Intake intake) {
        try {
            readAfter(checkpoint.load(intake), intake);
        } catch (Changed e) {
            intake.task.notice(
                    "The files, the model or the options differ from the interrupted run's; starting from the beginning");
            readAfter(Cursor.NONE, intake);
        }
        ended = true;
    }

    private void readAfter(Cursor stored, Intake intake) {
        read = Cursor.NONE;
        Checksum sum = new CRC32C();
        sum.update(
                (modelAndTopics + options + files.stream().map(TweetFile::stamp).toList()).getBytes(UTF_8));
        for (TweetFile file : files) {
            file.read(options, intake.task::notice, chunk -> {
                chunk.tweets().columns().forEach(column -> sum.update(column.bytes()));
                read = new Cursor(read.position() + 1, sum.getValue());
                take(chunk.archived(), stored, intake);
            });
        }
        if (read.position() < stored.position()) {
            throw new Changed();
        }
    }

    private void take(Chunk chunk, Cursor stored, Intake intake) {
        if (read.position() > stored.position()) {
            intake.admit(chunk, checkpoint.positions.expect(read));
            checkpoint.saveIfDue();
        } else {
            skipped += chunk.records();
        }
        if (read.position() == stored.position()) {
            if (!read.equals(stored)) {
                throw new Changed();
            }
            intake.task.notice(String.format(
                    Locale.ROOT, "Resuming after the %,d records that an interrupted run stored", skipped));
        }
        if (intake.isStopped()) {
            throw new CancellationException();
        }
    }

    @Override
    public void finish() throws IOException {
        if (ended && checkpoint.positions.isSettled()) {
            checkpoint.remove();
        } else {
            checkpoint.save();
        }
    }
}
