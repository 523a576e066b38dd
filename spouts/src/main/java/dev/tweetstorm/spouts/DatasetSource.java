package dev.tweetstorm.spouts;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.read.FiniteWatch;
import dev.tweetstorm.tweets.read.TweetReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;

/** Reads a dataset or view of the AsterixDB that the run writes to, in one query whose results are streamed. */
final class DatasetSource implements Source {
    static final String SCHEME = "dataset:";

    private static final JsonFactory JSON =
            new JsonFactoryBuilder().rootValueSeparator("").build();

    private final String name;
    private final Settings settings;
    private byte[] record = {};
    private long position;

    DatasetSource(String name, Settings settings) {
        this.name = name;
        this.settings = settings;
    }

    static String sqlName(String source) {
        if (!source.matches(SCHEME + "[\\p{L}\\w$-]+(\\.[\\p{L}\\w$-]+)*")) {
            throw new UsageException(
                    "'" + source + "' is not a name such as dataset:Posts or dataset:MyDataverse.Posts");
        }
        return "`" + source.substring(SCHEME.length()).replace(".", "`.`") + "`";
    }

    @Override
    public void read(Intake intake) {
        FiniteWatch watch = new FiniteWatch(name, settings.readOptions(), intake::admitOrCancel);
        ChunkBuilder chunks = new ChunkBuilder(name, InstantSource.system(), watch);
        // A scan has no fixed order, but its key makes each record's bytes its own.
        chunks.identifyBy(() -> ByteBuffer.wrap(Digest.sha256().digest(record)).getLong());
        TweetReader reader = new TweetReader(chunks, settings.readOptions(), intake::notice);
        String sql = Schema.use(settings.get(Keys.DATAVERSE)) + "SELECT VALUE t FROM " + sqlName(name) + " t;";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (AsterixClient client = new AsterixClient(settings.get(Keys.URL))) {
            try (JsonGenerator json = JSON.createGenerator(bytes)) {
                client.stream(Statement.of(sql), Duration.ZERO, result -> {
                    json.copyCurrentStructure(result);
                    json.flush();
                    record = bytes.toByteArray();
                    bytes.reset();
                    reader.readMessage(++position, record);
                });
            } catch (IOException e) {
                throw new UserException("cannot read " + name + ": " + StatementException.describe(e), e);
            }
        }
        chunks.flush();
        watch.end(intake::notice);
    }
}
