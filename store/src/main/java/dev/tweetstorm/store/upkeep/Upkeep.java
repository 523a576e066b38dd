package dev.tweetstorm.store.upkeep;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.db.Lease;
import dev.tweetstorm.store.db.Leases;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.Deletions;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Every change to stored posts and trends goes through here. Each corpus has a lock of its own, which a long change gives up every few seconds. A
 * change that is cut short is finished by the next. Only one thread may use it.
 */
public final class Upkeep {
    private static final long TURN_MILLIS = 2_000;

    /** This is longer than the pause of a process that waits for a lock. */
    private static final long YIELD_MILLIS = 300;

    /** While a change goes on, its trends are counted in no more than one part in this many of the time. */
    private static final int COUNTING_FACTOR = 5;

    /** The counts of dropped posts are stored up to this long after the posts that were kept, so the latest posts are counted once more. */
    private static final long SHED_MILLIS = 10_000;

    /** A command holds a lease with this name and its deletion's id while it deletes. */
    private static final String DELETING = "deleting:";

    private final Store store;
    private final Rollup rollup;
    private final ModelSource models;
    private final Leases leases;
    private final Deletions deletions;
    private final Map<String, Duties> duties = new HashMap<>();
    private final Map<String, Long> latestTouched = new HashMap<>();

    /** @param models score stored posts towards the topics that they gain */
    public Upkeep(Store store, Rollup rollup, ModelSource models) {
        this.models = models;
        this.store = store;
        this.rollup = rollup;
        leases = new Leases(store.dataverse());
        deletions = new Deletions(store.dataverse());
    }

    /** Merges what has been stored in a corpus, does what its settings and its sources ask for, and brings its trends up to date. Returns how many posts it found. */
    public long settle(String corpus) throws IOException, InterruptedException {
        return inTurns(corpus, Change.NONE, true, true);
    }

    /** Settles a corpus, and counts all of its trends again. */
    public void recount(String corpus) throws IOException, InterruptedException {
        inTurns(
                corpus,
                pass -> {
                    pass.state.counting = "";
                    return false;
                },
                true,
                true);
    }

    /** Settles a corpus, and gives its posts the annotations that they lack because a model could not be had. */
    public void annotate(String corpus) throws IOException, InterruptedException {
        inTurns(
                corpus,
                pass -> {
                    pass.state.tagging = Retagger.markOf(pass.corpus);
                    return false;
                },
                true,
                true);
    }

    public void label(String corpus, LabelChanges changes) throws IOException, InterruptedException {
        inTurns(corpus, changes, true, false);
    }

    public void rescore(String corpus, Rescorer rescorer) throws IOException, InterruptedException {
        inTurns(corpus, rescorer, true, true);
    }

    /**
     * Finishes whatever commands have left.
     *
     * @param wanted the corpus that is about to be read, or null for all. A change of its topics is always waited for
     * @param thorough whether to wait for another change, and to settle the corpora that have a writer too
     */
    public void catchUp(@Nullable String wanted, boolean thorough) throws IOException, InterruptedException {
        finishDeletions();
        Map<String, Boolean> writers = store.corpora().writers();
        Map<String, CorpusState> states =
                CorpusState.all(store.dataverse(), null).stream().collect(toMap(state -> state.id, state -> state));
        Map<String, Corpus> corpora = new TreeMap<>();
        states.keySet().forEach(name -> corpora.put(name, Corpus.named(name)));
        store.corpora().all().forEach(corpus -> corpora.put(corpus.id(), corpus));
        corpora.keySet().removeIf(name -> wanted != null && !wanted.equals(name));
        Set<String> told = deletions.unfinished().stream()
                .filter(Deletions.Deletion::bySource)
                .map(each -> each.filter().corpus)
                .collect(toSet());
        for (Corpus corpus : corpora.values()) {
            CorpusState state = states.getOrDefault(corpus.id(), CorpusState.empty(corpus.id()));
            boolean isRetagged = state.merged > 0 && !state.tagging.equals(corpus.tagging());
            boolean isDue = writers.containsKey(corpus.id())
                    || told.contains(corpus.id())
                    || isRetagged
                    || !state.counting.equals(corpus.counting())
                    || state.isSealing
                    || !state.changing.isEmpty()
                    || !state.uncounted.isEmpty()
                    || Duties.isRetentionDue(corpus, state);
            if (isDue && (thorough || isRetagged || !writers.getOrDefault(corpus.id(), false))) {
                inTurns(corpus.id(), Change.NONE, thorough || isRetagged || state.version == 0, true);
            }
        }
    }

    /** Finishes the deletions that were cut short. */
    public void finishDeletions() throws IOException, InterruptedException {
        for (Deletions.Deletion deletion : deletions.unfinished()) {
            if (!deletion.bySource()
                    && leases.named(DELETING + deletion.id()).rows().stream().noneMatch(Leases.Row::isLive)
                    && deletions.unfinished().stream()
                            .anyMatch(still -> still.id().equals(deletion.id()))) {
                store.dataverse().notices().accept("Finishing a delete that was cut short");
                Filter before = Filter.of(deletion.filter().corpus).matching(deletion.filter().query);
                before.ids = deletion.filter().ids;
                before.authors = deletion.filter().authors;
                before.storedBefore = requireNonNullElse(deletion.filter().storedBefore, deletion.at());
                carryOut(deletion, before);
            }
        }
    }

    /** Deletes posts and dead letters from every corpus that the filter allows. */
    public void delete(Filter filter) throws IOException, InterruptedException {
        carryOut(Deletions.Deletion.now(filter, false), filter);
    }

    private void carryOut(Deletions.Deletion deletion, Filter filter) throws IOException, InterruptedException {
        List<String> corpora = CorpusState.all(store.dataverse(), filter.corpus).stream()
                .map(state -> state.id)
                .toList();
        try (Lease lease = leases.share(DELETING + deletion.id(), () -> 0)) {
            deletions.save(List.of(deletion));
            store.deadLetters().delete(filter);
            // A fault in the trends must not keep the deletion open, so they are counted afterwards.
            for (String corpus : corpora) {
                inTurns(corpus, filter.query == null ? new Deleter(filter) : new QueryDeleter(filter), true, false);
            }
            for (String corpus : corpora) {
                if (filter.corpus != null
                        && !filter.namesPosts()
                        && filter.query == null
                        && deletion.filter().storedBefore == null) {
                    forgetIfEmpty(corpus);
                }
            }
            deletions.end(List.of(deletion));
        }
        leases.remove(leases.named(DELETING + deletion.id()).rows());
        for (CorpusState state : CorpusState.all(store.dataverse(), filter.corpus)) {
            if (!state.uncounted.isEmpty()) {
                settle(state.id);
            }
        }
    }

    private void forgetIfEmpty(String corpus) throws IOException {
        try (Lease lock = lock(corpus)) {
            if (!store.corpora().writers().containsKey(corpus)
                    && new Batches(store.dataverse())
                            .stampAfter(0, CorpusState.empty(corpus).range(0, RecordId.END))
                            .isEmpty()) {
                store.corpora().forget(corpus);
            }
        }
    }

    private Lease lock(String corpus) throws IOException {
        return leases.lock("changes:" + corpus, "finish its change to corpus " + corpus);
    }

    /**
     * @param waits whether to wait for the lock, or to leave the work to its holder
     * @param settles whether to do the corpus's duties and count its trends too
     */
    private long inTurns(String corpus, Change change, boolean waits, boolean settles)
            throws IOException, InterruptedException {
        try {
            return takeTurns(corpus, change, waits, settles);
        } finally {
            models.release();
        }
    }

    private long takeTurns(String corpus, Change change, boolean waits, boolean settles)
            throws IOException, InterruptedException {
        Duties own = duties.computeIfAbsent(corpus, any -> new Duties());
        long merged = 0;
        long countsAt = 0;
        boolean isChanging = true;
        for (boolean isLeft = true; isLeft; Thread.sleep(isLeft ? YIELD_MILLIS : 0)) {
            try (Lease lock =
                    waits ? lock(corpus) : leases.tryLock("changes:" + corpus).orElse(null)) {
                if (lock == null) {
                    break;
                }
                Pass pass = new Pass(store.guardedBy(lock::require), corpus, models);
                pass.merge();
                long end = System.currentTimeMillis() + TURN_MILLIS;
                do {
                    isChanging = isChanging && change.step(pass);
                    isLeft = (settles && own.step(pass)) || isChanging;
                } while (isLeft && System.currentTimeMillis() < end);
                long start = System.currentTimeMillis();
                if (settles && (!isLeft || start >= countsAt)) {
                    recountLatestForShed(pass);
                    pass.count(rollup);
                    countsAt = start + COUNTING_FACTOR * (System.currentTimeMillis() - start);
                }
                pass.finish();
                merged += pass.postsExamined;
            }
        }
        return merged;
    }

    private void recountLatestForShed(Pass pass) {
        List<long[]> touched = pass.editor
                .uncounted
                .inSteps(1, TimeSpans.FIRST_TIME, System.currentTimeMillis() + 1)
                .list();
        Long before = latestTouched.remove(pass.corpus.id());
        if (!touched.isEmpty()) {
            latestTouched.put(pass.corpus.id(), touched.get(touched.size() - 1)[1]);
        }
        if (before != null) {
            pass.editor.uncounted.add(before - SHED_MILLIS, before);
        }
    }
}
