package dev.tweetstorm.asterixdb.client;

import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.JsonBytes;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes by UPSERT. The records travel as one string that the server parses itself, which is several times faster than having
 * its query compiler see them. It answers "success" to a string that it cannot parse, so only the ids that it returns count.
 *
 * <p>The server keeps strings in modified UTF-8, which its JSON parser does not read. So they are in ASCII, which is the same in both.
 */
final class HttpWriter implements RecordWriter {

    private static final String UPSERT_BATCHES = """
            UPSERT INTO TweetBatches AS r (
              SELECT x.id, x.`window`, x.corpus, x.model, x.span, datetime(x.storedAt) AS storedAt,
                datetime(x.arrivedAt) AS arrivedAt, datetime(x.earliest) AS earliest, datetime(x.latest) AS latest,
                %s AS tweets
              FROM parse_json($p) x) RETURNING r.id;""";

    /** Converting each tweet's time doubles the server's work, so it is asked for only when there are times. */
    private static final String TIMED_TWEETS =
            "(SELECT VALUE object_put(t, 'createdAt', datetime(t.createdAt)) FROM x.tweets t)";

    private static final String UPSERT_LETTERS = """
            UPSERT INTO DeadLetters AS r (
              SELECT VALUE object_put(x, 'time', datetime(x.time)) FROM parse_json($p) x) RETURNING r.id;""";

    private static final String PROBE = """
            UPSERT INTO TweetBatches AS r (
              SELECT 'probe' AS id, '' AS `window`, '' AS corpus, '' AS model, now AS storedAt, now AS arrivedAt,
                now AS earliest, now AS latest, x AS tweets
              FROM parse_json($p) x LET now = current_datetime()) RETURNING r.id;""";

    private final AsterixClient client;
    private final String use;
    private final Duration timeout;
    private final InstantSource clock;

    HttpWriter(AsterixClient client, String dataverse, Duration timeout, InstantSource clock) {
        this.client = client;
        this.use = Schema.use(dataverse);
        this.timeout = timeout;
        this.clock = clock;
    }

    @Override
    public void write(List<BatchRecord> records) throws IOException {
        String sql = UPSERT_BATCHES.replace(
                "%s", records.stream().anyMatch(BatchRecord::hasTimes) ? TIMED_TWEETS : "x.tweets");
        upsert(sql, records.stream().map(BatchRecord::id).toList(), BatchRecord.array(records, clock.millis()));
    }

    @Override
    public void writeDeadLetters(String corpus, List<DeadLetter> letters) throws IOException {
        List<String> ids = letters.stream().map(letter -> letter.id(corpus)).toList();
        JsonBytes json = new JsonBytes(1 << 10, true);
        for (int i = 0; i < ids.size(); i++) {
            DeadLetter letter = letters.get(i);
            json.raw(i == 0 ? '[' : ',')
                    .raw("{\"id\":")
                    .string(ids.get(i))
                    .raw(",\"corpus\":")
                    .string(corpus);
            json.raw(",\"source\":").string(letter.source()).raw(",\"position\":" + letter.position());
            json.raw(",\"time\":")
                    .time(clock.millis())
                    .raw(",\"cause\":")
                    .string(letter.cause().code());
            json.raw(",\"message\":")
                    .string(letter.message())
                    .raw(",\"record\":")
                    .string(letter.raw());
            json.raw(",\"item\":" + letter.item()).raw(",\"header\":").string(letter.header());
            json.raw(",\"cut\":" + letter.cut() + "}");
        }
        upsert(UPSERT_LETTERS, ids, json.raw(']').toByteArray());
    }

    @Override
    public void probe() throws IOException {
        upsert(PROBE, List.of("probe"), JsonBytes.ascii("[[]]"));
        client.run(Statement.of(use + "DELETE FROM TweetBatches b WHERE b.id = 'probe';"), timeout, result -> {});
    }

    private void upsert(String sql, List<String> ids, byte[] array) throws IOException {
        Set<String> unconfirmed = new HashSet<>(ids);
        client.run(statement(sql, array), timeout, id -> unconfirmed.remove(id.asText()));
        if (!unconfirmed.isEmpty()) {
            throw new StatementException(
                    "it confirmed only " + (ids.size() - unconfirmed.size()) + " of " + ids.size() + " records");
        }
    }

    private Statement statement(String sql, byte[] array) {
        return Statement.of(use + sql, array.length / 4 * 5, request -> {
            request.writeFieldName("$p");
            request.writeUTF8String(array, 0, array.length);
        });
    }
}
