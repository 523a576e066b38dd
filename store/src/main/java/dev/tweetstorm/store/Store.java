package dev.tweetstorm.store;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.Storage;
import dev.tweetstorm.tweets.UserException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One dataverse of one AsterixDB. This module alone knows its datasets. Any thread may call it. */
public final class Store implements Storage {
    final Dataverse dataverse;

    /** It connects when it is first used. */
    public Store(Settings settings) {
        dataverse = new Dataverse(new AsterixClient(settings.get(Keys.URL)), settings.get(Keys.DATAVERSE));
    }

    /** Creates the dataverse if it is missing, and brings one of an earlier release up to date. */
    public void migrate() {
        try {
            new Schema(dataverse, Schema.MIGRATIONS).migrate();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** One line on what went wrong, for a command that cannot go on. */
    public UserException explain(IOException fault) {
        return dataverse.client().explain(fault);
    }

    public Posts posts() {
        return new Posts(dataverse);
    }

    public DeadLetters deadLetters() {
        return new DeadLetters(dataverse);
    }

    /** For a command that writes a few posts. It ends with this store. */
    public Sink sinkOverHttp(Settings settings, Retry retry) {
        return new AsterixSink(new HttpWriter(dataverse, settings), settings, retry);
    }

    public Health health() {
        return new Health(dataverse);
    }

    public TrendRows trends(String corpus, long seconds) {
        return new TrendRows(dataverse, corpus, seconds);
    }

    public TrendSums trendSums(String corpus, long seconds) {
        return new TrendSums(dataverse, corpus, seconds);
    }

    /** Those of all corpora, without their coverage, the latest saved last. They are few. */
    public List<WriterState> trendWriters() throws IOException {
        return dataverse.list(
                "SELECT VALUE object_put(c, 'coverage', '') FROM TrendCounters c ORDER BY c.savedAt;",
                Map.of(),
                Dataverse.QUICK,
                WriterState.class);
    }

    @Override
    public Checkpoints checkpoints() {
        return new StoredCheckpoints(dataverse);
    }

    @Override
    public void saveShed(List<ShedCount> counts) throws IOException {
        dataverse.upsert("Shed", "startsAt", counts, 10_000);
    }

    @Override
    public void scan(String dataset, Consumer<byte[]> records) throws IOException {
        String sql = AsterixClient.use(dataverse.name()) + "SELECT VALUE t FROM `"
                + dataset.replace("`", "").replace(".", "`.`") + "` t;";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json =
                new JsonFactoryBuilder().rootValueSeparator("").build().createGenerator(bytes)) {
            dataverse.client().stream(AsterixClient.Statement.of(sql), Duration.ZERO, result -> {
                json.copyCurrentStructure(result);
                json.flush();
                records.accept(bytes.toByteArray());
                bytes.reset();
            });
        }
    }

    /** Runs a user's own SQL++. */
    public void query(String sql, Consumer<JsonNode> results) throws IOException {
        dataverse
                .client()
                .run(
                        AsterixClient.Statement.of(
                                sql + "\n;", 0, request -> request.writeStringField("dataverse", dataverse.name())),
                        Duration.ZERO,
                        results);
    }

    /** Ends the calls that are under way. */
    @Override
    public void close() {
        dataverse.client().close();
    }
}
