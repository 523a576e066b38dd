package dev.tweetstorm.store;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.config.TopicChecks;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.db.Lease;
import dev.tweetstorm.store.db.Leases;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.Slices;
import dev.tweetstorm.store.layout.WriterLease;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.TrendsExtent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** The datasets CorpusSettings and CorpusStates. */
public record Corpora(Dataverse dataverse) {
    /**
     * What a reader needs to know of a corpus's trends.
     *
     * @param seconds their interval, or 0 if they have never been counted
     * @param countedAt when they last changed, in milliseconds since the epoch
     */
    public record Status(long seconds, long countedAt, TrendsExtent trends) {}

    public List<Corpus> all() throws IOException {
        return dataverse.all("CorpusSettings", Corpus.class);
    }

    public Corpus get(String name) throws IOException {
        return dataverse.find("CorpusSettings", name, Corpus.class).orElse(Corpus.named(name));
    }

    /** Only the definition changes. Its posts and trends follow when it is next settled. */
    public Corpus update(String name, UnaryOperator<Corpus> change) throws IOException {
        Optional<Corpus> before = dataverse.find("CorpusSettings", name, Corpus.class);
        if (before.isPresent() && change.apply(pruned(before.get())).equals(before.get())) {
            return before.get();
        }
        try (Lease lock = new Leases(dataverse).lock("corpora", "change a corpus's settings")) {
            Corpus after = change.apply(pruned(get(name)));
            TopicChecks.requireSound(after.rules());
            dataverse.upsert("CorpusSettings", null, List.of(after), 1);
            return after;
        }
    }

    private Corpus pruned(Corpus corpus) throws IOException {
        Corpus pruned = corpus.withNothingOutdated();
        return !pruned.equals(corpus) && isUpToDate(corpus) && !writers().containsKey(corpus.id()) ? pruned : corpus;
    }

    public Status status(String name) throws IOException {
        CorpusState state = CorpusState.of(dataverse, name);
        return new Status(state.seconds, state.settledAt, state.trends);
    }

    /** Returns whether a corpus's merged posts and its trends agree with the topics and the exclusion that it has now. */
    public boolean isUpToDate(Corpus corpus) throws IOException {
        CorpusState state = CorpusState.of(dataverse, corpus.id());
        return state.tagging.equals(corpus.tagging()) && state.counting.equals(corpus.counting());
    }

    /** Returns since when some of a corpus's stored posts have been waiting to be counted in its trends, if any are. */
    public OptionalLong uncountedSince(String name) throws IOException {
        CorpusState state = CorpusState.of(dataverse, name);
        boolean isBehind = !state.uncounted.isEmpty()
                || state.counting.isEmpty()
                || state.tagging.startsWith(CorpusState.RETAGGING);
        return state.settledAt > 0 && isBehind
                ? OptionalLong.of(state.settledAt)
                : new Batches(dataverse)
                        .stampAfter(0, state.range(state.merged, RecordId.END)).stream()
                                .map(stamp -> stamp / 1_000)
                                .findAny();
    }

    /** Returns a value that is above the {@link CheckedPost#order} of every merged post, and of no later one. */
    public long mergedOrder(String name) throws IOException {
        return CorpusState.of(dataverse, name).merged;
    }

    /** Returns about how many posts from before a time were stored since the corpus had a {@link #mergedOrder}. */
    public long backfilled(String name, long time, long order) throws IOException {
        CorpusState state = CorpusState.of(dataverse, name);
        return state.sealed <= order ? 0 : new Slices(dataverse).postsBefore(state, time, order);
    }

    /** Returns the corpora that have been written to since they were settled, each with whether a writer is still at work. */
    public Map<String, Boolean> writers() throws IOException {
        return new Leases(dataverse)
                .all(WriterLease.PREFIX).rows().stream()
                        .collect(toMap(
                                row -> row.name().substring(WriterLease.PREFIX.length()),
                                Leases.Row::isLive,
                                Boolean::logicalOr));
    }

    /** Removes all that is left of a corpus which has no posts. */
    public void forget(String name) throws IOException {
        dataverse.run(
                "DELETE FROM CorpusNotes x WHERE x.corpus = $id; DELETE FROM TweetstormAlerts x WHERE x.corpus = $id; DELETE FROM Shed x WHERE x.corpus = $id; DELETE FROM Health x WHERE x.corpus = $id; DELETE FROM TrendRows x WHERE x.corpus = $id; DELETE FROM TweetKeys x WHERE x.id >= $keys AND x.id < $keys || '~'; DELETE FROM CorpusStates x WHERE x.id = $id; DELETE FROM CorpusSettings x WHERE x.id = $id;",
                Map.of("id", name, "keys", new RecordId(name).prefix),
                Duration.ZERO);
    }

    /** The counts of shed posts go with the posts, and so do the figures of workers that have ended. */
    public void forgetNotes(String name, long before) throws IOException {
        dataverse.run(
                "DELETE FROM Shed x WHERE x.corpus = $id AND x.startsAt < datetime_from_unix_time_in_ms($before - 1000 * x.seconds); DELETE FROM Health x WHERE x.corpus = $id AND x.savedAt < $before;",
                Map.of("id", name, "before", before),
                Duration.ZERO);
    }

    /** An interrupted run of files must not resume after posts that are no longer there. */
    public void forgetFilePositions(String name) throws IOException {
        dataverse.run(
                "DELETE FROM SourceCursors c WHERE c.kind = 'files' AND c.corpus = $id;",
                Map.of("id", name),
                Dataverse.QUICK);
    }
}
