package dev.tweetstorm.store;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.StatementException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs statements in one dataverse. Values go as parameters. A timeout of zero is none. */
record Dataverse(AsterixClient client, String name) {
    static final Duration QUICK = Duration.ofMinutes(1);

    /** Records are read and written by their components' names. A stored record may have more fields, and lack some. */
    static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    void run(String sql, Map<String, ?> parameters, Duration timeout, Consumer<JsonNode> results) throws IOException {
        client.run(AsterixClient.Statement.of(AsterixClient.use(name) + sql, parameters), timeout, results);
    }

    void run(String sql, Map<String, ?> parameters, Duration timeout) throws IOException {
        run(sql, parameters, timeout, result -> {});
    }

    <T> void forEach(String sql, Map<String, ?> parameters, Duration timeout, Class<T> type, Consumer<T> results)
            throws IOException {
        client.stream(
                AsterixClient.Statement.of(AsterixClient.use(name) + sql, parameters),
                timeout,
                result -> results.accept(JSON.readValue(result, type)));
    }

    <T> List<T> list(String sql, Map<String, ?> parameters, Duration timeout, Class<T> type) throws IOException {
        List<T> results = new ArrayList<>();
        forEach(sql, parameters, timeout, type, results::add);
        return results;
    }

    /**
     * The server answers "success" to a string that it cannot parse, so the rows that it confirms are counted. It reads only ASCII there.
     *
     * @param time the field, if any, that the rows have in milliseconds since the epoch and the dataset as a datetime
     */
    void upsert(String dataset, @Nullable String time, List<?> rows, int atOnce) throws IOException {
        String row =
                time == null ? "x" : "object_put(x, '" + time + "', datetime_from_unix_time_in_ms(x." + time + "))";
        String sql = "UPSERT INTO " + dataset + " AS r (SELECT VALUE " + row
                + " FROM parse_json($p) x) RETURNING is_object(r);";
        for (int from = 0; from < rows.size(); from += atOnce) {
            List<?> part = rows.subList(from, Math.min(rows.size(), from + atOnce));
            int confirmed = list(sql, Map.of("p", JSON.writeValueAsString(part)), QUICK, Boolean.class)
                    .size();
            if (confirmed != part.size()) {
                throw new StatementException("it confirmed only " + confirmed + " of " + part.size() + " records");
            }
        }
    }
}
