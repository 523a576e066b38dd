package dev.tweetstorm.asterixdb.client;

import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Where a stream that keeps no position for its readers has got to. It lies beside the tweets, so any worker finds it. */
public record CursorStore(AsterixClient client, String dataverse, String id, String source) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** An event's number and time, each 0 where it is not known. */
    public record Cursor(long sequence, long micros) {
        public static final Cursor NONE = new Cursor(0, 0);
    }

    public Cursor load() throws IOException {
        List<Cursor> found = new ArrayList<>();
        client.run(
                Statement.of(
                        Schema.use(dataverse) + "SELECT VALUE c FROM SourceCursors c WHERE c.id = $id;",
                        0,
                        request -> request.writeStringField("$id", id)),
                TIMEOUT,
                saved -> found.add(new Cursor(
                        saved.path("sequence").asLong(), saved.path("micros").asLong())));
        return found.isEmpty() ? Cursor.NONE : found.get(0);
    }

    public void save(Cursor cursor) throws IOException {
        String sql = "UPSERT INTO SourceCursors {'id': $id, 'source': $source, 'sequence': " + cursor.sequence
                + ", 'micros': " + cursor.micros + "};";
        client.run(
                Statement.of(Schema.use(dataverse) + sql, 0, request -> {
                    request.writeStringField("$id", id);
                    request.writeStringField("$source", source);
                }),
                TIMEOUT,
                result -> {});
    }
}
