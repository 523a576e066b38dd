package dev.tweetstorm.asterixdb.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Where a source that keeps no position for its readers has got to. It lies beside the tweets, so any worker finds it. */
public record CursorStore(AsterixClient client, String dataverse, Kind kind, String id, String source) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The names are stored, in lower case. */
    public enum Kind {
        JETSTREAM,
        FILES
    }

    /** Of Jetstream, an event's number and its time in microseconds. Of files, a count of chunks and their checksum. 0 is unknown. */
    public record Cursor(long position, long mark) {
        public static final Cursor NONE = new Cursor(0, 0);
    }

    public Cursor load() throws IOException {
        List<Cursor> found = new ArrayList<>();
        run(
                "SELECT VALUE c FROM SourceCursors c WHERE c.id = $id;",
                saved -> found.add(new Cursor(
                        saved.path("position").asLong(), saved.path("mark").asLong())));
        return found.isEmpty() ? Cursor.NONE : found.get(0);
    }

    public void save(Cursor cursor) throws IOException {
        run(
                "UPSERT INTO SourceCursors {'id': $id, 'kind': $kind, 'source': $source, 'position': " + cursor.position
                        + ", 'mark': " + cursor.mark + "};",
                result -> {});
    }

    public void remove() throws IOException {
        run("DELETE FROM SourceCursors c WHERE c.id = $id;", result -> {});
    }

    private void run(String sql, Consumer<JsonNode> results) throws IOException {
        client.run(
                Statement.of(
                        Schema.use(dataverse) + sql,
                        Map.of("id", id, "kind", kind.name().toLowerCase(Locale.ROOT), "source", source)),
                TIMEOUT,
                results);
    }
}
