package dev.tweetstorm.asterixdb.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.TweetJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes by UPSERT. The records travel as one string that the server parses itself, which is several times faster than
 * having its query compiler see them. It answers "success" to a string that it cannot parse, so only the ids that it
 * returns count.
 */
final class HttpWriter implements RecordWriter {
    /** The server keeps strings in modified UTF-8, which its JSON parser does not read; ASCII is the same in both. */
    static final JsonFactory ASCII_JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private static final String UPSERT_BATCHES = """
            UPSERT INTO TweetBatches AS r (
              SELECT x.id, x.`window`, x.corpus, x.model, datetime(x.storedAt) AS storedAt,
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
        upsert(
                sql,
                records.stream().map(BatchRecord::id).toList(),
                records.stream().mapToInt(BatchRecord::bytes).sum(),
                BatchRecord.elements(records, clock.millis()));
    }

    @Override
    public void writeDeadLetters(String corpus, List<DeadLetter> letters) throws IOException {
        List<String> ids = letters.stream()
                .map(letter -> new Digest()
                        .add(corpus)
                        .add(letter.source())
                        .add(letter.position())
                        .add(letter.item())
                        .add(letter.raw())
                        .finish())
                .toList();
        upsert(UPSERT_LETTERS, ids, 0, json -> {
            for (int i = 0; i < ids.size(); i++) {
                DeadLetter letter = letters.get(i);
                json.writeStartObject();
                json.writeStringField("id", ids.get(i));
                json.writeStringField("corpus", corpus);
                json.writeStringField("source", letter.source());
                json.writeNumberField("position", letter.position());
                json.writeStringField("time", TweetJson.time(clock.millis()));
                json.writeStringField("cause", letter.cause().code());
                json.writeStringField("message", letter.message());
                json.writeStringField("record", letter.raw());
                json.writeBooleanField("cut", letter.cut());
                json.writeEndObject();
            }
        });
    }

    @Override
    public void probe() throws IOException {
        upsert(PROBE, List.of("probe"), 0, json -> json.writeRawValue("[]"));
        client.run(Statement.of(use + "DELETE FROM TweetBatches b WHERE b.id = 'probe';"), timeout, result -> {});
    }

    private void upsert(String sql, List<String> ids, int expectedBytes, AsterixClient.Members elements)
            throws IOException {
        Set<String> unconfirmed = new HashSet<>(ids);
        client.run(statement(sql, expectedBytes, elements), timeout, id -> unconfirmed.remove(id.asText()));
        if (!unconfirmed.isEmpty()) {
            throw new StatementException(
                    "it confirmed only " + (ids.size() - unconfirmed.size()) + " of " + ids.size() + " records");
        }
    }

    private Statement statement(String sql, int expectedBytes, AsterixClient.Members elements) throws IOException {
        byte[] array = jsonArray(expectedBytes, elements);
        return Statement.of(use + sql, array.length / 4 * 5, request -> {
            request.writeFieldName("$p");
            request.writeUTF8String(array, 0, array.length);
        });
    }

    static byte[] jsonArray(int expectedBytes, AsterixClient.Members elements) throws IOException {
        ByteArrayOutputStream array = new ByteArrayOutputStream(expectedBytes);
        try (JsonGenerator json = ASCII_JSON.createGenerator(array)) {
            json.writeStartArray();
            elements.write(json);
            json.writeEndArray();
        }
        return array.toByteArray();
    }
}
