package dev.tweetstorm.store;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Deletions;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.store.schema.Schema;
import dev.tweetstorm.store.write.AsterixSink;
import dev.tweetstorm.store.write.Feeds;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.Retry;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;

/** One dataverse of one AsterixDB. This module alone knows its datasets. Any thread may call it. */
public final class Store implements SourceStorage {
    /** The name of the feed through which sinks write JSON. */
    public static final String FEED = Feeds.JSON;

    /** The names of the dataverse's own types, datasets and views. */
    public static final Set<String> NAMES = Schema.NAMES;

    private final Dataverse dataverse;
    private final String corpus;

    /** It connects when it is first used. */
    public Store(Settings settings) {
        this(settings, notice -> {});
    }

    /** @param notices is told what a step waits for */
    public Store(Settings settings, Consumer<String> notices) {
        this(Dataverse.of(settings, notices), settings.get(Keys.CORPUS));
    }

    Store(Dataverse dataverse, String corpus) {
        this.dataverse = dataverse;
        this.corpus = corpus;
    }

    /** This is for the packages of this module alone. */
    public Dataverse dataverse() {
        return dataverse;
    }

    /** Returns this store with a check that runs before each of its statements. */
    public Store guardedBy(IORunnable check) {
        return new Store(dataverse.guardedBy(check), corpus);
    }

    /** Opens the sink of a topology, which writes through the best feed that the server has. */
    public static Sink sink(Settings settings, String run, Retry retry, Consumer<String> notices) {
        return AsterixSink.open(settings, run, retry, notices);
    }

    public Corpora corpora() {
        return new Corpora(dataverse);
    }

    /** Creates the dataverse if it is missing, and brings one of an earlier release up to date. */
    public void migrate() {
        try {
            new Schema(dataverse).migrate();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** The embedded server cancels a statement when its command is killed. Another server has to be told. */
    public void cancelAbandonedStatements() {
        try {
            dataverse.client().cancelAbandoned();
        } catch (IOException e) {
            // The next statement meets the same fault, and explains it.
        }
    }

    /** Says in one line what went wrong, for a command that cannot go on. */
    public UserException explain(IOException fault) {
        return dataverse.client().explain(fault);
    }

    public Posts posts() {
        return new Posts(dataverse);
    }

    public StoredNames namesIn(List<Corpus> corpora) {
        return new StoredNames(dataverse, corpora);
    }

    /**
     * Parses a user's query, and checks that these corpora have the topics and the fields that it names.
     *
     * @throws UsageException with the place of the first mistake
     */
    public Query check(String query, Query.Dialect dialect, List<Corpus> corpora, Consumer<String> remarks)
            throws IOException {
        try {
            return Query.parse(query, dialect, namesIn(corpora), remarks);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    public CorpusNotes notes() {
        return new CorpusNotes(dataverse);
    }

    public DeadLetters deadLetters() {
        return new DeadLetters(dataverse);
    }

    /** Opens a sink for a command that writes a few posts. */
    public Sink sinkOverHttp(Settings settings, String run, Retry retry) {
        return AsterixSink.overHttp(dataverse, settings, run, retry);
    }

    /** Follows the posts that are stored from this time on. */
    public Arrivals arrivals(String corpus, long since) {
        return new Arrivals(dataverse, corpus, since);
    }

    public Outbox outbox(String corpus, String topology) {
        return new Outbox(dataverse, corpus, topology);
    }

    public Health health() {
        return new Health(dataverse);
    }

    public TrendRows trends(String corpus, long seconds) {
        return new TrendRows(dataverse, corpus, seconds);
    }

    @Override
    public Checkpoints checkpoints() {
        return new StoredCheckpoints(dataverse, corpus);
    }

    @Override
    public boolean holdsOwnPosts(String dataset) {
        return dataset.matches("(" + dataverse.name() + "\\.)?(Tweets|TweetLog)");
    }

    @Override
    public void recordDeletions(List<Removal> removals, boolean spooled) throws IOException {
        for (Removal.Kind kind : Removal.Kind.values()) {
            List<Removal> own =
                    removals.stream().filter(each -> each.kind() == kind).toList();
            List<String> names = own.stream().map(Removal::name).toList();
            Filter filter = Filter.of(corpus);
            filter.ids = kind == Removal.Kind.AUTHOR ? List.of() : names;
            filter.authors = kind == Removal.Kind.AUTHOR
                    ? names.stream().map(Filter::author).toList()
                    : List.of();
            filter.versions = kind == Removal.Kind.VERSION
                    ? own.stream().map(Removal::version).toList()
                    : List.of();
            // A deletion with a limit is not remembered. Without a spool no late copy can arrive, and the memory would
            // not tell an edit's versions apart.
            filter.storedBefore = spooled && kind != Removal.Kind.VERSION ? null : Long.valueOf(TimeSpans.LAST_TIME);
            if (filter.namesPosts()) {
                new Deletions(dataverse).save(List.of(Deletions.Deletion.now(filter, true)));
            }
        }
    }

    @Override
    public Optional<List<String>> topics() throws IOException {
        return dataverse.find("CorpusSettings", corpus, Corpus.class).map(found -> Topic.flat(found.rules()));
    }

    @Override
    public Optional<String> themes(String id) throws IOException {
        return notes().themes(id);
    }

    @Override
    public void saveShed(List<ShedCount> counts) throws IOException {
        dataverse.upsert("Shed", "startsAt", counts, 10_000);
    }

    @Override
    public void scan(String dataset, Consumer<byte[]> records) throws IOException {
        String sql = AsterixClient.use(dataverse.name()) + "SELECT VALUE t FROM `"
                + dataset.replace("`", "").replace(".", "`.`") + "` t;";
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json =
                new JsonFactoryBuilder().rootValueSeparator("").build().createGenerator(bytes)) {
            dataverse.client().stream(AsterixClient.Statement.of(sql), Duration.ZERO, result -> {
                json.copyCurrentStructure(result);
                json.flush();
                records.accept(bytes.toByteArray());
                bytes.reset();
            });
        }
    }

    /** Runs a user's own SQL++. Warnings come after the results. */
    public void query(String sql, Consumer<JsonNode> results, Consumer<String> warnings) throws IOException {
        dataverse
                .client()
                .runTyped(
                        AsterixClient.Statement.of(sql + "\n;", 0, request -> {
                            request.writeStringField("dataverse", dataverse.name());
                            request.writeNumberField("max-warnings", 10);
                        }),
                        results,
                        warnings);
    }

    /** Merges each dataset's files into one, which leaves out what has been deleted. */
    public void compact() throws IOException {
        dataverse.run(
                Stream.of("TweetBatches", "TweetSlices", "TweetKeys", "DeadLetters", "TweetDeletions")
                        .map(name -> "COMPACT DATASET " + name + ";")
                        .collect(joining()),
                Map.of(),
                Duration.ZERO);
    }

    /** Ends the calls that are under way. */
    @Override
    public void close() {
        dataverse.client().close();
    }
}
