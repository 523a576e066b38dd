package dev.tweetstorm.store.schema;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Corpus;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Upgrades a dataverse of the first release. Its corpora get their settings from the trends' old bookkeeping, which is then dropped. {@link FromVersion2} converts its records.
 */
record FromVersion1(Dataverse dataverse) {
    /** That release kept Kafka's offsets in the group alone. These say how far each corpus had got. A priority class adds to a stream's name. */
    private static final String POSITIONS = """
            UPSERT INTO SourceCursors (
              SELECT 'last-stored/' || corpus || '/' || source AS id, 'last-stored' AS kind, corpus, source, max(to_bigint(parts[3])) AS position, 0 AS mark
              FROM (SELECT b.corpus, b.span FROM TweetBatches b WHERE b.span IS KNOWN
                UNION ALL SELECT c.corpus, line AS span FROM TrendCounters c, split(c.coverage, '\\n') line) s
              LET parts = split(s.span, ' ') WHERE len(parts) = 5 AND NOT starts_with(s.span, '~')
              GROUP BY s.corpus AS corpus, split(parts[0], '/')[0] AS source);""";

    private record Counter(String corpus, long seconds, List<JsonNode> topics) {}

    private record Kept(String corpus, @Nullable List<String> fields) {}

    void run() throws IOException {
        if (isDataset("TrendCounters")) {
            dataverse.run(POSITIONS, Map.of(), Duration.ZERO);
            saveCorpora();
        }
        if (isDataset("Trends")) {
            new Dependents(dataverse).detachFrom("Trends");
            dataverse.run("DROP DATASET Trends;", Map.of(), Duration.ZERO);
        }
        dataverse.run(
                "DROP DATASET TrendSums IF EXISTS; DROP DATASET TrendCounters IF EXISTS; DROP TYPE TrendSum IF EXISTS; DROP TYPE TrendCounter IF EXISTS;",
                Map.of(),
                Duration.ZERO);
    }

    private boolean isDataset(String name) throws IOException {
        return !dataverse
                .list(
                        "SELECT VALUE 1 FROM Metadata.`Dataset` d WHERE d.DataverseName = $dataverse AND d.DatasetName = $name AND d.DatasetType = 'INTERNAL';",
                        Map.of("dataverse", dataverse.name(), "name", name),
                        Dataverse.QUICK,
                        Integer.class)
                .isEmpty();
    }

    /** A corpus keeps every topic and kept field that it has had, and the interval that was used last. */
    private void saveCorpora() throws IOException {
        Map<String, Corpus> corpora = new TreeMap<>();
        for (Kept kept : dataverse.list(
                "SELECT DISTINCT b.corpus, object_names(b.tweets[0].extra) AS fields FROM TweetBatches b WHERE b.corpus != '';",
                Map.of(),
                Duration.ZERO,
                Kept.class)) {
            Settings settings = Settings.DEFAULTS.with(
                    Keys.KEEP_IF_PRESENT, String.join(",", requireNonNullElse(kept.fields, List.<String>of())));
            corpora.put(
                    kept.corpus,
                    corpora.getOrDefault(kept.corpus, Corpus.named(kept.corpus)).with(settings));
        }
        for (Counter counter : dataverse.list(
                "SELECT c.corpus, c.seconds, c.topics FROM TrendCounters c ORDER BY c.savedAt;",
                Map.of(),
                Dataverse.QUICK,
                Counter.class)) {
            Map<String, String> values = new HashMap<>(Map.of(Keys.INTERVAL.key(), counter.seconds + "s"));
            counter.topics.forEach(
                    topic -> values.put(Topic.PREFIX + topic.path("name").asText(), KeywordTopics.queryOf(topic)));
            corpora.put(
                    counter.corpus,
                    corpora.getOrDefault(counter.corpus, Corpus.named(counter.corpus))
                            .with(Settings.DEFAULTS.with(values)));
        }
        dataverse.upsert("CorpusSettings", null, List.copyOf(corpora.values()), 1_000);
    }
}
