package dev.tweetstorm.asterixdb.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.Checkpoints;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** The dataset SourceCursors. */
public record CursorStore(AsterixClient client, String dataverse) implements Checkpoints {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The trends remember the spans of posts that have been deleted since. A priority class adds to a stream's name. */
    private static final String LAST_STORED = """
            SELECT VALUE [name, max(to_bigint(parts[3]))]
            FROM (SELECT VALUE b.span FROM TweetBatches b WHERE b.corpus = $corpus
                  UNION ALL SELECT VALUE line FROM TrendCounters c, split(c.coverage, '\\n') line WHERE c.corpus = $corpus) span
            LET parts = split(span, ' '), name = split(parts[0], '/')[0]
            WHERE array_contains($streams, name) GROUP BY name;""";

    private record Row(String id, String kind, String source, long position, long mark) {}

    @Override
    public Map<String, Saved> load(Collection<String> ids) throws IOException {
        Map<String, Saved> found = new HashMap<>();
        run(
                "SELECT VALUE c FROM SourceCursors c WHERE array_contains($ids, c.id);",
                Map.of("ids", ids),
                TIMEOUT,
                row -> found.put(
                        row.path("id").asText(),
                        new Saved(
                                row.path("id").asText(),
                                Kind.valueOf(row.path("kind").asText().toUpperCase(Locale.ROOT)),
                                row.path("source").asText(),
                                new Cursor(
                                        row.path("position").asLong(),
                                        row.path("mark").asLong()))));
        return found;
    }

    @Override
    public void save(List<Saved> checkpoints) throws IOException {
        client.upsert(
                Schema.use(dataverse)
                        + "UPSERT INTO SourceCursors AS r (SELECT VALUE x FROM parse_json($p) x) RETURNING r.id;",
                checkpoints.stream()
                        .map(each -> new Row(
                                each.id(),
                                each.kind().name().toLowerCase(Locale.ROOT),
                                each.source(),
                                each.cursor().position(),
                                each.cursor().mark()))
                        .toList(),
                1_000);
    }

    @Override
    public void remove(String id) throws IOException {
        run("DELETE FROM SourceCursors c WHERE c.id = $id;", Map.of("id", id), TIMEOUT, result -> {});
    }

    @Override
    public Map<String, Long> lastStored(String corpus, Collection<String> streams) throws IOException {
        Map<String, Long> last = new HashMap<>();
        run(
                LAST_STORED,
                Map.of("corpus", corpus, "streams", streams),
                Duration.ZERO,
                row -> last.put(row.path(0).asText(), row.path(1).asLong()));
        return last;
    }

    private void run(String sql, Map<String, ?> parameters, Duration timeout, Consumer<JsonNode> results)
            throws IOException {
        client.run(AsterixClient.Statement.of(Schema.use(dataverse) + sql, parameters), timeout, results);
    }
}
