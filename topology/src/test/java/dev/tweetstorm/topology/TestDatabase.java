package dev.tweetstorm.topology;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.server.EmbeddedServer;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;

/** A dataverse of its own on a real AsterixDB that all integration tests in this JVM share. */
public final class TestDatabase {
    public static final Path FOLDER = Path.of("target", "test-data-" + System.getProperty("tweetstorm.fork"))
            .toAbsolutePath();
    private static final AtomicInteger DATAVERSES = new AtomicInteger();

    static {
        FileUtils.deleteQuietly(FOLDER.toFile());
    }

    /** It stops by itself when this JVM ends. */
    private static final EmbeddedServer SERVER = new EmbeddedServer(FOLDER, 2L << 30, message -> {});

    public final String dataverse = "Test" + DATAVERSES.incrementAndGet();
    public final AsterixClient client = new AsterixClient(SERVER.use().url());

    public final Store store;

    public TestDatabase() {
        store = new Store(settings("http"));
        store.migrate();
    }

    public Settings settings(String writer) {
        return Settings.DEFAULTS.with(Map.of(
                "asterixdb.url",
                client.url(),
                "asterixdb.dataverse",
                dataverse,
                "asterixdb.writer",
                writer,
                "asterixdb.feed-socket",
                "127.0.0.1:0",
                "batch.max-wait",
                "200ms"));
    }

    public List<JsonNode> query(String sql) {
        try {
            return client.list(AsterixClient.use(dataverse) + sql + ";");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> strings(String sql) {
        return query(sql).stream().map(JsonNode::asText).toList();
    }

    public long count(String from) {
        return query("SELECT VALUE count(*) FROM " + from).get(0).asLong();
    }

    public static ProcessHandle process() {
        return ProcessHandle.of(SERVER.use().pid()).orElseThrow();
    }

    static void kill() {
        ProcessHandle process = process();
        process.destroyForcibly();
        process.onExit().join();
    }

    static void revive() {
        SERVER.use();
    }
}
