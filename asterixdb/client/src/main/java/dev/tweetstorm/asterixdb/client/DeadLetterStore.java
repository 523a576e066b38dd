package dev.tweetstorm.asterixdb.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Finds and removes dead letters. */
public record DeadLetterStore(AsterixClient client, String dataverse) {
    /** The fields by which letters are chosen. */
    public enum By {
        CORPUS,
        CAUSE,
        SOURCE
    }

    /** The newest letters, without their records. */
    public void list(Map<By, String> wanted, int limit, Consumer<JsonNode> out) throws IOException {
        select(
                "d.time, d.corpus, d.source, d.position, d.cause, d.message",
                wanted,
                " ORDER BY d.time DESC, d.source, d.position LIMIT " + limit,
                out);
    }

    /** Whole letters. The server has found them all before it sends the first, so they may be removed meanwhile. */
    public void forEach(Map<By, String> wanted, Consumer<JsonNode> out) throws IOException {
        select("VALUE d", wanted, "", out);
    }

    private void select(String fields, Map<By, String> wanted, String rest, Consumer<JsonNode> out) throws IOException {
        Map<String, String> parameters = new TreeMap<>();
        wanted.forEach((by, value) -> parameters.put(by.name().toLowerCase(Locale.ROOT), value));
        String conditions = parameters.keySet().stream()
                .map(field -> " AND d." + field + " = $" + field)
                .collect(joining());
        client.run(
                Statement.of(
                        Schema.use(dataverse) + "SELECT " + fields + " FROM DeadLetters d WHERE true" + conditions
                                + rest + ";",
                        parameters),
                Duration.ZERO,
                out);
    }

    public void remove(List<String> ids) throws IOException {
        String sql =
                "DELETE FROM DeadLetters d WHERE d.id IN (SELECT VALUE d2.id FROM parse_json($p) wanted, DeadLetters d2 WHERE to_string(wanted) /*+ indexnl */ = d2.id);";
        client.run(
                Statement.of(
                        Schema.use(dataverse) + sql,
                        Map.of("p", JsonNodeFactory.instance.pojoNode(ids).toString())),
                Duration.ZERO,
                result -> {});
    }
}
