package dev.tweetstorm.store.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.db.Lease;
import dev.tweetstorm.store.db.Leases;
import dev.tweetstorm.store.layout.Views;
import dev.tweetstorm.tweets.faults.Retry;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The dataverse's layout: created when it is missing, upgraded when it is an earlier release's, and never dropped. */
public final class Schema {
    private static final int VERSION = 3;

    /** These are the names of our types, datasets and views. */
    public static final Set<String> NAMES = Set.of(
            ("Tweet TweetBatch TweetBatches DeadLetter DeadLetters SourceCursor SourceCursors ShedCount Shed Trend TrendRows Trends WorkerHealth Health "
                            + "TweetstormRecord CorpusSettings CorpusNotes CorpusStates TweetSlices TweetKeys TweetDeletions TweetstormLeases TweetstormAlerts TweetLog Tweets")
                    .split(" "));

    private static final String MARKER = "FormatVersion";

    /** Of two commands that create the same thing at once, the server may fail one with a duplicate key, despite IF NOT EXISTS. */
    private static final Retry AFTER_A_CLASH = Retry.FOREVER
            .pausing(Duration.ofMillis(10), Duration.ofMillis(100))
            .onlyWhile((failures, fault) ->
                    failures < 20 && String.valueOf(fault.getMessage()).contains("HYR0033"));

    private final Dataverse dataverse;

    /**
     * The row that says what the dataverse holds.
     *
     * @param upgradeFrom the version from which an upgrade is under way, or 0. Each step of one can be run again
     * @param views a hash of the views' definitions, so that a new field of a post needs no new version
     */
    private record Format(
            String id,
            int version,
            int upgradeFrom,
            @Nullable String views) {}

    private static final Format NONE = new Format("", 0, 0, null);
    private static final Format CURRENT = new Format(
            "tweetstorm", VERSION, 0, new Digest().add(Views.definitions()).finish());

    public Schema(Dataverse dataverse) {
        this.dataverse = dataverse;
    }

    /** @throws UserException if the dataverse is another program's or a later release's */
    public void migrate() throws IOException {
        List<String> present = names();
        if (isCurrent(present)) {
            return;
        }
        String name = dataverse.name();
        AsterixClient.Statement datasets =
                AsterixClient.Statement.of("CREATE DATAVERSE `" + name + "` IF NOT EXISTS; " + AsterixClient.use(name)
                        + IOUtils.toString(requireNonNull(Schema.class.getResource("schema.sqlpp")), UTF_8));
        AFTER_A_CLASH.run(() -> dataverse.client().run(datasets, Duration.ZERO, result -> {}));
        try (Lease lock = new Leases(dataverse).lock("schema", "create or upgrade the dataverse")) {
            Dataverse locked = dataverse.guardedBy(lock::require);
            Format format = format();
            // The first release noted its version last, so a dataverse that has none may still have that release's
            // datasets.
            int from = format.version == VERSION ? format.upgradeFrom : Math.max(1, format.version);
            boolean isEarlier = from > 0 && !present.isEmpty();
            FromVersion2 last = new FromVersion2(locked);
            if (isEarlier) {
                last.requireNoWriter();
                locked.upsert(MARKER, null, List.of(new Format(CURRENT.id, VERSION, from, null)), 1);
            }
            if (!present.isEmpty()) {
                new KeywordTopics(locked).upgrade();
            }
            if (isEarlier) {
                if (from == 1) {
                    new FromVersion1(locked).run();
                }
                last.run();
            }
            locked.run(
                    "CREATE INDEX ByCorpusAndStoredAt IF NOT EXISTS ON TweetBatches(corpus, storedAt);"
                            + Views.definitions(),
                    Map.of(),
                    Duration.ZERO);
            new Dependents(locked).restore();
            locked.upsert(MARKER, null, List.of(CURRENT), 1);
        }
    }

    private List<String> names() throws IOException {
        String ours = " WHERE DataverseName = '" + dataverse.name() + "'";
        return dataverse
                .client()
                .list("SELECT VALUE DatasetName FROM Metadata.`Dataset`" + ours
                        + " UNION ALL SELECT VALUE DatatypeName FROM Metadata.`Datatype`" + ours + ";")
                .stream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Returns false too if a user has dropped something, which is then made again. */
    private boolean isCurrent(List<String> present) throws IOException {
        String name = dataverse.name();
        Optional<String> foreign = present.stream().filter(NAMES::contains).findFirst();
        if (foreign.isPresent() && !present.contains(MARKER)) {
            throw new UserException("dataverse " + name + " already has a " + foreign.get()
                    + " that Tweetstorm did not make; choose another with --set asterixdb.dataverse=NAME");
        }
        // The marker is both a type and a dataset.
        Format format = Collections.frequency(present, MARKER) < 2 ? NONE : format();
        if (format.version > VERSION) {
            throw new UserException("dataverse " + name + " has format version " + format.version
                    + ", and this release reads " + VERSION + "; upgrade Tweetstorm");
        }
        return format.equals(CURRENT) && present.containsAll(NAMES);
    }

    private Format format() throws IOException {
        return dataverse.find(MARKER, CURRENT.id, Format.class).orElse(NONE);
    }
}
