package dev.tweetstorm.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.cli.Launch;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.topology.TestKafka;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.StringUtils;

/** The tweets of one test, numbered from 0, and what must become of them in a dataverse of their own. */
final class Script {
    static final String POISON = "poisonous";

    private static final List<String> WORDS =
            List.of("love", "hate", "not", "so", "sad", "thanks", "today", "work", "great", "miss", "you", "rain");
    private static final LstmModel MODEL = Models.lstm("thesis");

    final Set<Integer> poisoned = ConcurrentHashMap.newKeySet();
    private final AsterixClient database;
    private final String dataverse;
    private final List<String> texts = new ArrayList<>();
    private final float[] scores;

    Script(AsterixClient database, String dataverse, long seed) {
        this.database = database;
        this.dataverse = dataverse;
        try (Store store =
                new Store(Settings.DEFAULTS.with(Keys.URL, database.url()).with(Keys.DATAVERSE, dataverse))) {
            store.migrate();
        }
        Random random = new Random(seed);
        List<Chunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder("script", InstantSource.system(), chunks::add);
        for (int i = 0; i < 997; i++) {
            texts.add(random.ints(random.nextInt(2, 15), 0, WORDS.size())
                    .mapToObj(WORDS::get)
                    .collect(joining(" ")));
            builder.add(i, new Draft().set(Field.TEXT, texts.get(i)));
        }
        builder.flush();
        TokenIds tokens = MODEL.encode(chunks.get(0).tweets());
        scores = Verdicts.of(
                        MODEL,
                        tokens,
                        Scorer.open(MODEL, "scalar")
                                .choice()
                                .engine()
                                .probabilities(List.of(tokens))
                                .get(0))
                .scores();
    }

    List<String> flags() {
        return List.of("--model", "thesis", "--set", "asterixdb.dataverse=" + dataverse);
    }

    /** Its time is its number, so that a range of them can be checked without reading the rest. */
    String line(int id) {
        return "{\"id\":\"" + id + "\",\"text\":\"" + (poisoned.contains(id) ? POISON : texts.get(id % texts.size()))
                + "\",\"created_at\":\"" + time(id) + "\"}";
    }

    private static Instant time(int id) {
        return Instant.ofEpochSecond(1_700_000_000L + id);
    }

    List<JsonNode> query(String sql) throws IOException {
        List<JsonNode> results = new ArrayList<>();
        database.run(
                AsterixClient.Statement.of(AsterixClient.use(dataverse) + sql + ";"), Launch.PATIENCE, results::add);
        return results;
    }

    /** Repeats included. */
    long written() throws IOException {
        return query("SELECT VALUE sum(len(b.tweets)) FROM TweetBatches b")
                .get(0)
                .asLong();
    }

    void assertStored(int from, int to) throws IOException {
        assertExactly("TweetsBetween('" + time(from) + "', '" + time(to) + "')", from, to);
    }

    /** Checks that there is nothing else, too. */
    void assertAllStored(int count) throws IOException {
        assertExactly("Tweets", 0, count);
        assertThat(query("SELECT DISTINCT VALUE to_bigint(parse_json(d.record).id) FROM DeadLetters d").stream()
                        .map(JsonNode::asInt))
                .containsExactlyInAnyOrderElementsOf(poisoned);
        long judged = query("SELECT VALUE count(*) FROM Tweets t WHERE t.sentiment != 'unknown'")
                .get(0)
                .asLong();
        await().atMost(Fault.RECOVERY).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> assertThat(
                        query("SELECT VALUE sum(r.`count`) FROM Trends r WHERE r.topic = 'all'")
                                .get(0)
                                .asLong())
                .as("the trends count each once")
                .isEqualTo(judged));
    }

    /** Each at least once, with its score. Returns how many messages there are. */
    long assertAllPublished(TestKafka kafka, String topic, int count) throws Exception {
        BitSet missing = new BitSet();
        missing.set(0, count);
        kafka.read(topic, record -> {
            int id = Integer.parseInt(record.key());
            double score = Double.parseDouble(StringUtils.substringBetween(record.value(), "\"score\":", ","));
            assertThat(poisoned.contains(id) || (id < count && Math.abs(score - scores[id % scores.length]) < 1e-3))
                    .as(record.value())
                    .isTrue();
            missing.clear(id);
        });
        assertThat(missing.stream().limit(10))
                .as("the first of %d that were not published", missing.cardinality())
                .isEmpty();
        return kafka.ends(topic).values().stream().mapToLong(end -> end).sum();
    }

    private void assertExactly(String view, int from, int to) throws IOException {
        BitSet missing = new BitSet();
        missing.set(from, to);
        poisoned.forEach(missing::clear);
        for (JsonNode tweet : query("SELECT VALUE [to_bigint(t.id), t.score] FROM " + view + " t")) {
            int id = tweet.get(0).asInt();
            if (!missing.get(id) || Math.abs(tweet.get(1).asDouble() - scores[id % scores.length]) > 1e-3) {
                throw new AssertionError(
                        tweet + " is repeated, was never sent, or should score " + scores[id % scores.length]);
            }
            missing.clear(id);
        }
        assertThat(missing.stream().limit(10))
                .as("the first of %d lost tweets", missing.cardinality())
                .isEmpty();
    }
}
