package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The dataset DeadLetters. Letters come as JSON, which is also the form in which users export and mend them. */
public record DeadLetters(Dataverse dataverse) {
    /** The newest, without their records. */
    public void list(Filter filter, int limit, Consumer<JsonNode> out) throws IOException {
        dataverse.run(
                "SELECT d.time, d.corpus, d.source, d.position, d.cause, d.message " + from(filter)
                        + " ORDER BY d.time DESC, d.source, d.position LIMIT " + limit + ";",
                filter.parameters(),
                Duration.ZERO,
                out);
    }

    /** Whole letters. The server has found them all before it sends the first, so they may be removed meanwhile. */
    public void forEach(Filter filter, Consumer<JsonNode> out) throws IOException {
        dataverse.run("SELECT VALUE d " + from(filter) + ";", filter.parameters(), Duration.ZERO, out);
    }

    /** It stops counting at {@code most}. */
    public long count(Filter filter, int most) throws IOException {
        return dataverse
                .list(
                        "SELECT VALUE count(*) FROM (SELECT VALUE 1 " + from(filter) + " LIMIT " + most + ") one;",
                        filter.parameters(),
                        Duration.ZERO,
                        Long.class)
                .get(0);
    }

    public void delete(Filter filter) throws IOException {
        dataverse.run("DELETE " + from(filter) + ";", filter.parameters(), Duration.ZERO);
    }

    public void remove(List<String> ids) throws IOException {
        String sql =
                "DELETE FROM DeadLetters d WHERE d.id IN (SELECT VALUE d2.id FROM parse_json($p) wanted, DeadLetters d2 WHERE to_string(wanted) /*+ indexnl */ = d2.id);";
        dataverse.run(sql, Map.of("p", Dataverse.JSON.writeValueAsString(ids)), Duration.ZERO);
    }

    private static String from(Filter filter) {
        return "FROM DeadLetters d WHERE " + filter.onLetter();
    }
}
