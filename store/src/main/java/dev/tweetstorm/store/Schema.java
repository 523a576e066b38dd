package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The dataverse's layout: created when it is missing, migrated when it is an earlier release's, and never dropped. */
public final class Schema {
    /** The feed through which we write. */
    public static final String FEED = "TweetstormFeed";

    /** Of the types, datasets and views. */
    public static final Set<String> NAMES = Set.of(
            ("Tweet TweetBatch TweetBatches DeadLetter DeadLetters SourceCursor SourceCursors ShedCount Shed Trend Trends "
                            + "TrendSum TrendSums TrendCounter TrendCounters WorkerHealth Health TweetLog Tweets")
                    .split(" "));

    /** When a post {@code t} of a record {@code b} happened. */
    static final String TIME = "if_missing_or_null(t.createdAt, b.arrivedAt)";

    private static final String POSTS =
            "SELECT t.id, t.text, t.sentiment, t.score, t.createdAt, t.lang, t.author, t.retweetOf, t.topics, t.extra, b.corpus, b.model, b.storedAt FROM TweetBatches b UNNEST b.tweets t";

    private static final String BETWEEN = POSTS + " LET happened = " + TIME
            + " WHERE b.latest >= datetime(a) AND b.earliest < datetime(z) AND happened >= datetime(a) AND happened < datetime(z)";

    /**
     * The statements that lead to each version from the one before. Each can be run again, as the version is noted only after its last, so
     * a migration that was cut short is finished by the next command. A released one never changes.
     */
    static final List<String> MIGRATIONS =
            List.of(Uncheck.get(() -> IOUtils.toString(requireNonNull(Schema.class.getResource("schema.sqlpp")), UTF_8))
                    + "CREATE VIEW TweetLog IF NOT EXISTS AS " + POSTS + ";"
                    + "CREATE VIEW Tweets IF NOT EXISTS AS " + newest("TweetLog") + ";"
                    + "CREATE FUNCTION TweetsBetween(a, z) IF NOT EXISTS { " + newest("(" + BETWEEN + ")") + " };");

    private static final String MARKER = "FormatVersion";

    /** Of two commands that create the same thing at once, the server may fail one with a duplicate key, despite IF NOT EXISTS. */
    private static final Retry AFTER_A_CLASH = Retry.FOREVER
            .pausing(Duration.ofMillis(10), Duration.ofMillis(100))
            .onlyWhile((failures, fault) ->
                    failures < 10 && String.valueOf(fault.getMessage()).contains("HYR0033"));

    private final Dataverse dataverse;
    private final List<String> migrations;

    Schema(Dataverse dataverse, List<String> migrations) {
        this.dataverse = dataverse;
        this.migrations = migrations;
    }

    /** The rule that the newest wins: of these rows, which have a corpus, id, text and storedAt, one for each post. */
    static String newest(String rows) {
        return "SELECT VALUE r.tweet FROM (SELECT t AS tweet, row_number() OVER (PARTITION BY t.id, t.text, t.corpus ORDER BY t.storedAt DESC) AS n FROM "
                + rows + " t) r WHERE r.n = 1";
    }

    /** @throws UserException if the dataverse is another program's or a later release's */
    void migrate() throws IOException {
        String name = dataverse.name();
        String ours = " WHERE DataverseName = '" + name + "'";
        List<String> present = dataverse
                .client()
                .list("SELECT VALUE DatasetName FROM Metadata.`Dataset`" + ours
                        + " UNION ALL SELECT VALUE DatatypeName FROM Metadata.`Datatype`" + ours + ";")
                .stream()
                .map(JsonNode::asText)
                .toList();
        Optional<String> foreign = present.stream().filter(NAMES::contains).findFirst();
        if (foreign.isPresent() && !present.contains(MARKER)) {
            throw new UserException("dataverse " + name + " already has a " + foreign.get()
                    + " that Tweetstorm did not make; choose another with --set asterixdb.dataverse=NAME");
        }
        // The marker is both a type and a dataset.
        int version = Collections.frequency(present, MARKER) < 2 ? 0 : version();
        if (version > migrations.size()) {
            throw new UserException("dataverse " + name + " has format version " + version + ", and this release reads "
                    + migrations.size() + "; upgrade Tweetstorm");
        }
        // What a user has dropped is made again.
        for (int done = present.containsAll(NAMES) ? version : 0; done < migrations.size(); done++) {
            AsterixClient.Statement step = AsterixClient.Statement.of(
                    "CREATE DATAVERSE `" + name + "` IF NOT EXISTS; " + AsterixClient.use(name) + migrations.get(done)
                            + "UPSERT INTO FormatVersion {'id': 'tweetstorm', 'version': " + Math.max(version, done + 1)
                            + "};");
            AFTER_A_CLASH.run(() -> dataverse.client().run(step, Duration.ZERO, result -> {}));
        }
    }

    private int version() throws IOException {
        return dataverse
                .list(
                        "SELECT VALUE v.version FROM FormatVersion v WHERE v.id = 'tweetstorm';",
                        Map.of(),
                        Dataverse.QUICK,
                        Integer.class)
                .stream()
                .findAny()
                .orElse(0);
    }
}
