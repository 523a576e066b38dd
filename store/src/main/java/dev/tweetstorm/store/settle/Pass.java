package dev.tweetstorm.store.settle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.store.Batches;
import dev.tweetstorm.store.Batches.Head;
import dev.tweetstorm.store.Corpora;
import dev.tweetstorm.store.Corpus;
import dev.tweetstorm.store.Deletions;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.store.PostKey;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.StoredBatch;
import dev.tweetstorm.store.StoredPost;
import dev.tweetstorm.tweets.read.KeptCells;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Settles one corpus once, under the lock on changes. Its state says that its posts are changing until its trends have followed, so after a
 * crash the next pass counts them all.
 */
final class Pass {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** A post takes about 30 bytes while its repeats are looked for, and a record that is read some 100 KB. */
    private static final long POSTS_AT_ONCE = Math.min(HEAP / 200, 20_000_000);

    private static final int DONORS_AT_ONCE = (int) Math.min(HEAP / 800_000, 5_000);

    final Batches batches;
    final NavigableSet<Long> touched = new TreeSet<>();

    private final Store store;
    private final Consumer<String> notices;
    private final Corpus corpus;
    private final Corpora.State state;
    private final Tagger tagger;
    private final Set<String> managedTopics = new HashSet<>();
    private final KeptCells cells = new KeptCells(false);
    private boolean changing;
    private long lastTouched = Long.MIN_VALUE;

    Pass(Store store, String name, Consumer<String> notices) throws IOException {
        this.notices = notices;
        this.store = store;
        corpus = store.corpora().get(name);
        state = store.corpora().state(name);
        tagger = new Tagger(corpus.topics());
        managedTopics.addAll(corpus.topicNames());
        managedTopics.addAll(corpus.removed());
        batches = store.batches(name, this::beginChange, this::touch);
    }

    private void beginChange() throws IOException {
        if (!changing) {
            store.corpora().save(state.changing(corpus.tagging()));
            changing = true;
        }
    }

    private void touch(long time) {
        long interval = Math.floorDiv(time, corpus.seconds() * 1_000);
        if (interval != lastTouched) {
            lastTouched = interval;
            touched.add(interval);
        }
    }

    /** Afterwards, all that was stored before it began is merged and has the corpus's topics. */
    void merge() throws IOException {
        for (boolean more = true; more; ) {
            List<Head> heads = batches.unmerged(POSTS_AT_ONCE);
            more = heads.stream()
                            .mapToLong(head -> Math.max(100, head.keys().length() / PostKey.WIDTH))
                            .sum()
                    > POSTS_AT_ONCE - 100;
            if (!heads.isEmpty()) {
                new Merger(batches, prepared(heads), this::tag).run(DONORS_AT_ONCE);
            }
        }
        if (!state.tagging().equals(corpus.tagging())) {
            batches.rewrite(batches.taggedOtherThan(corpus.tagging()), batch -> {
                tag(batch);
                return true;
            });
        }
        if (corpus.retention() > 0) {
            Filter old = Filter.of(corpus.id());
            old.storedBefore = System.currentTimeMillis() - corpus.retention();
            if (batches.delete(old)) {
                store.corpora().forgetFilePositions(corpus.id());
                store.corpora().forgetNotes(corpus.id(), old.storedBefore);
            }
            store.deadLetters().delete(old);
        }
    }

    /** Rewrites those that have other topics, that the first release stored, or that may hold a post which has been deleted since it arrived. */
    private List<Head> prepared(List<Head> heads) throws IOException {
        List<Deletions.Deletion> deletions = store.deletions()
                .doneAfter(heads.stream().mapToLong(Head::arrivedAt).min().orElseThrow());
        long lastDeletion =
                deletions.stream().mapToLong(Deletions.Deletion::at).max().orElse(Long.MIN_VALUE);
        Map<Boolean, List<Head>> isReady = heads.stream()
                .collect(partitioningBy(
                        head -> head.tagging().equals(corpus.tagging()) && head.arrivedAt() >= lastDeletion));
        if (!changing && heads.stream().anyMatch(head -> head.keys().isEmpty())) {
            notices.accept("Upgrading corpus " + corpus.id() + ". This is done once, and can be interrupted");
        }
        List<Head> ready = new ArrayList<>(requireNonNull(isReady.get(true)));
        for (List<Head> some : Batches.inGroups(requireNonNull(isReady.get(false)), Batches.AT_ONCE)) {
            List<StoredBatch> loaded = batches.load(some.stream().map(Head::id).toList());
            for (StoredBatch batch : loaded) {
                if (batch.keys == null) {
                    typeKeptFields(batch);
                }
                batch.tweets.removeIf(
                        post -> deletions.stream().anyMatch(deletion -> deletion.covers(corpus.id(), post)));
                tag(batch);
            }
            batches.save(loaded, batch -> false);
            loaded.stream()
                    .filter(batch -> !batch.tweets.isEmpty())
                    .map(Head::of)
                    .forEach(ready::add);
        }
        return ready;
    }

    /** The first release kept every cell of a table as text. */
    private void typeKeptFields(StoredBatch batch) {
        List<ObjectNode> extras = batch.tweets.stream()
                .map(post -> post.extra)
                .filter(Objects::nonNull)
                .filter(extra -> extra.valueStream().allMatch(JsonNode::isTextual))
                .toList();
        extras.forEach(extra -> extra.forEachEntry((name, cell) -> cells.look(name, cell.asText())));
        extras.forEach(extra -> extra.deepCopy().forEachEntry((name, cell) -> cells.put(extra, name, cell.asText())));
    }

    /** A name that the corpus does not know stays, as its keywords are lost. */
    private void tag(StoredBatch batch) {
        batch.tagging = corpus.tagging();
        for (StoredPost post : batch.tweets) {
            Set<String> topics = new TreeSet<>(requireNonNullElse(post.topics, List.<String>of()));
            topics.removeAll(managedTopics);
            topics.addAll(tagger.topicsOf(post.text));
            post.topics = topics.isEmpty() ? null : List.copyOf(topics);
        }
    }

    /** Has the trends follow. With {@code afresh} they are all counted again. */
    void finish(Rollup rollup, boolean afresh) throws IOException, InterruptedException {
        boolean all = afresh || !state.counting().equals(corpus.counting());
        Corpora.Extent extent = state.trends();
        if (corpus.filter() != Keys.Filter.OFF && (all || !touched.isEmpty())) {
            beginChange();
            extent = rollup.recount(store, corpus, state, all ? null : touched);
        }
        if (changing || all || corpus.retention() > 0) {
            store.corpora()
                    .save(new Corpora.State(
                            corpus.id(),
                            corpus.tagging(),
                            corpus.counting(),
                            state.version() + 1,
                            System.currentTimeMillis(),
                            corpus.seconds(),
                            extent));
        }
    }
}
