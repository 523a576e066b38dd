package dev.tweetstorm.asterixdb.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;

/** The dataverse: created when it is missing, checked when it is there, and never dropped. */
public final class Schema {
    /** The feed through which we write. */
    public static final String FEED = "TweetstormFeed";

    private static final int VERSION = 1;
    private static final String MARKER = "FormatVersion";

    /** Of the types, datasets and views. */
    public static final Set<String> NAMES = Set.of(
            "Tweet",
            "TweetBatch",
            "TweetBatches",
            "DeadLetter",
            "DeadLetters",
            "SourceCursor",
            "SourceCursors",
            "ShedCount",
            "Shed",
            "Trend",
            "Trends",
            "TrendSum",
            "TrendSums",
            "TrendCounter",
            "TrendCounters",
            "WorkerHealth",
            "Health",
            "TweetLog",
            "Tweets");

    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final String DUPLICATE_KEY = "HYR0033";
    private static final int ATTEMPTS = 10;

    private Schema() {}

    /** The statement that puts the dataverse in use. Its name is a checked setting, and needs no escaping. */
    public static String use(String dataverse) {
        return "USE `" + dataverse + "`; ";
    }

    /** @throws UserException if the server is away, or the dataverse is another program's or a later release's */
    public static void ensure(AsterixClient client, String dataverse) {
        try {
            List<String> present = client
                    .list("SELECT VALUE DatasetName FROM Metadata.`Dataset` WHERE DataverseName = '" + dataverse + "'"
                            + " UNION ALL SELECT VALUE DatatypeName FROM Metadata.`Datatype` WHERE DataverseName = '"
                            + dataverse + "';")
                    .stream()
                    .map(JsonNode::asText)
                    .toList();
            // The marker is both a type and a dataset.
            if (Collections.frequency(present, MARKER) == 2
                    && isComplete(client, dataverse)
                    && present.containsAll(NAMES)) {
                return;
            }
            Optional<String> foreign = present.stream().filter(NAMES::contains).findFirst();
            if (foreign.isPresent() && !present.contains(MARKER)) {
                throw new UserException("dataverse " + dataverse + " already has a " + foreign.get()
                        + " that Tweetstorm did not make; choose another with --set asterixdb.dataverse=NAME");
            }
            create(client, dataverse);
        } catch (IOException e) {
            throw client.explain(e);
        }
    }

    /** Of two that create the same thing at once, the server may fail one with a duplicate key, despite IF NOT EXISTS. */
    private static void create(AsterixClient client, String dataverse) throws IOException {
        Statement statements = Statement.of("CREATE DATAVERSE `" + dataverse + "` IF NOT EXISTS; " + use(dataverse)
                + IOUtils.toString(requireNonNull(Schema.class.getResource("schema.sqlpp")), UTF_8));
        for (int attempt = 1; ; attempt++) {
            try {
                client.run(statements, TIMEOUT, result -> {});
                return;
            } catch (StatementException e) {
                if (attempt == ATTEMPTS || !String.valueOf(e.getMessage()).contains(DUPLICATE_KEY)) {
                    throw e;
                }
            }
        }
    }

    private static boolean isComplete(AsterixClient client, String dataverse) throws IOException {
        List<JsonNode> version =
                client.list(use(dataverse) + "SELECT VALUE v.version FROM " + MARKER + " v WHERE v.id = 'tweetstorm';");
        if (!version.isEmpty() && version.get(0).asInt() != VERSION) {
            throw new UserException("dataverse " + dataverse + " has format version " + version.get(0)
                    + ", and this release reads " + VERSION + "; upgrade Tweetstorm");
        }
        return !version.isEmpty();
    }
}
