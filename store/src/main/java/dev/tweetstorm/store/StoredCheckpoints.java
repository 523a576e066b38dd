package dev.tweetstorm.store;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.tweets.Checkpoints;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The dataset SourceCursors. */
record StoredCheckpoints(Dataverse dataverse) implements Checkpoints {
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
        String sql =
                "SELECT c.id, c.kind, c.source, {c.position, c.mark} AS `cursor` FROM SourceCursors c WHERE array_contains($ids, c.id);";
        return dataverse.list(sql, Map.of("ids", ids), TIMEOUT, Saved.class).stream()
                .collect(toMap(Saved::id, saved -> saved));
    }

    @Override
    public void save(List<Saved> checkpoints) throws IOException {
        List<Row> rows = checkpoints.stream()
                .map(each -> new Row(
                        each.id(),
                        each.kind(),
                        each.source(),
                        each.cursor().position(),
                        each.cursor().mark()))
                .toList();
        dataverse.upsert("SourceCursors", null, rows, 1_000);
    }

    @Override
    public void remove(String id) throws IOException {
        dataverse.run("DELETE FROM SourceCursors c WHERE c.id = $id;", Map.of("id", id), TIMEOUT);
    }

    @Override
    public Map<String, Long> lastStored(String corpus, Collection<String> streams) throws IOException {
        Map<String, Long> last = new HashMap<>();
        dataverse.run(
                LAST_STORED,
                Map.of("corpus", corpus, "streams", streams),
                Duration.ZERO,
                row -> last.put(row.path(0).asText(), row.path(1).asLong()));
        return last;
    }
}
