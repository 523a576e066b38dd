package dev.tweetstorm.asterixdb.client;

import java.io.IOException;
import java.util.List;

/** The dataset Shed. */
public record ShedStore(AsterixClient client, String dataverse) {
    private static final int ROWS_PER_WRITE = 10_000;
    private static final String UPSERT = """
        UPSERT INTO Shed AS r (
          SELECT VALUE object_put(x, 'startsAt', datetime_from_unix_time_in_ms(x.startsAt)) FROM parse_json($p) x)
        RETURNING r.id;""";

    /** Some of the tweets that a class shed in an interval. The time is in milliseconds since the epoch. */
    public record Row(
            String id, String corpus, String priorityClass, long startsAt, long seconds, long dropped, long deferred) {}

    public void save(List<Row> rows) throws IOException {
        client.upsert(Schema.use(dataverse) + UPSERT, rows, ROWS_PER_WRITE);
    }
}
