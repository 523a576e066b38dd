package dev.tweetstorm.spouts.file;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.OwnJson;
import dev.tweetstorm.tweets.read.TweetReader;
import dev.tweetstorm.tweets.read.files.FiniteSourceGuard;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.function.Uncheck;

/** A source that reads a dataset or view of the database that the run writes to. */
public record DatasetSource(String name, Settings settings) implements Source {
    public DatasetSource {
        if (!name.matches("dataset:[\\p{L}\\w$-]+(\\.[\\p{L}\\w$-]+)*")) {
            throw new UsageException("'" + name + "' is not a name such as dataset:Posts or dataset:MyDataverse.Posts");
        }
    }

    @Override
    public boolean isStream() {
        return false;
    }

    @Override
    public SourceReader open(Context context) {
        return intake -> {
            String dataset = name.substring(name.indexOf(':') + 1);
            boolean isOwn = context.storage().holdsOwnPosts(dataset);
            FiniteSourceGuard watch = new FiniteSourceGuard(
                    name,
                    settings.readOptions(),
                    chunk -> intake.admitOrCancel(isOwn ? chunk : chunk.archived(), () -> {}));
            ChunkBuilder chunks = new ChunkBuilder(name, InstantSource.system(), watch);
            TweetReader reader = new TweetReader(chunks, settings.readOptions(), intake.task::notice);
            AtomicLong position = new AtomicLong();
            try {

                OwnJson own = new OwnJson();

                context.storage().scan(dataset, record -> {
                    if (isOwn) {
                        chunks.add(position.incrementAndGet(), Uncheck.get(() -> own.read(record)));
                        return;
                    }
                    // A scan has no fixed order, so a record is identified by its bytes, which its key makes unique.
                    chunks.identifyBy(() ->
                            ByteBuffer.wrap(Digest.sha256().digest(record)).getLong());
                    reader.readMessage(position.incrementAndGet(), record);
                });
            } catch (IOException e) {
                throw UserException.cannot("read " + name, e);
            }
            chunks.flush();
            watch.end(intake.task::notice);
        };
    }
}
