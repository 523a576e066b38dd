package dev.tweetstorm.store.upkeep;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.layout.Tagging;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.JsonBytes;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Gives stored posts another model's scores. It passes over those that have them, so it goes on where it was stopped. */
public final class Rescorer extends Sweep {
    private static final double STEP_SECONDS = 2;

    /** A model's scores for some posts, with the languages that it found. */
    public record Judged(Tweets tweets, Scores scores) {}

    private final String model;
    private final Function<Chunk, Judged> scorer;
    private final TargetScorer targets;
    private final DoubleSupplier secondsPerPost;
    private final LongConsumer progress;
    private boolean takesAll;
    private long rescored;
    private long changed;
    private volatile boolean stopped;

    /** @param query says which posts, or is null for all */
    public Rescorer(
            String model,
            @Nullable String query,
            Function<Chunk, Judged> scorer,
            TargetScorer targets,
            DoubleSupplier secondsPerPost,
            LongConsumer progress) {
        super(Filter.of(null).matching(query));
        this.model = model;
        this.scorer = scorer;
        this.targets = targets;
        this.secondsPerPost = secondsPerPost;
        this.progress = progress;
    }

    @Override
    List<Batches.Checked> check(Pass pass, Batches.Range range) throws IOException {
        return takesAll ? pass.editor.records.allDue(range) : pass.editor.records.checkModel(range, model);
    }

    /** A step takes a few seconds at most, however slow the model. */
    @Override
    int atOnce() {
        return (int) Math.min(CorpusEditor.AT_ONCE, 1 + STEP_SECONDS / StoredBatch.FULL / secondsPerPost.getAsDouble());
    }

    @Override
    void edit(Pass pass, List<String> ids) throws IOException {
        Map<StoredBatch, List<StoredPost>> due = new LinkedHashMap<>();
        for (StoredBatch batch : pass.editor.records.load(ids)) {
            due.put(
                    batch,
                    batch.posts.stream()
                            .filter(post -> (takesAll || !post.model().equals(model) || Tagging.lacksTowards(post))
                                    && (!hasQuery() || takes(pass, post)))
                            .toList());
        }
        due.values().removeIf(posts -> posts.isEmpty() && hasQuery());
        score(due.values().stream().flatMap(List::stream).toList());
        List<StoredBatch> batches = List.copyOf(due.keySet());
        for (StoredBatch batch : batches) {
            // A topic may ask for a sentiment or a language.
            pass.tagging.applyTo(batch, post -> Optional.of(targets)
                    .filter(any -> requireNonNull(due.get(batch)).contains(post)));
            if (!hasQuery()) {
                batch.head.put("rescoredBy", model);
            }
        }
        pass.editor.save(batches);
        progress.accept(rescored);
    }

    @Override
    public boolean step(Pass pass) throws IOException {
        return !stopped && super.step(pass);
    }

    private void score(List<StoredPost> posts) {
        Iterator<StoredPost> next = posts.iterator();
        ChunkBuilder chunks = new ChunkBuilder("stored", InstantSource.system(), chunk -> {
            Judged judged = scorer.apply(chunk);
            for (int row = 0; row < chunk.size(); row++) {
                StoredPost post = next.next();
                String label = judged.scores.sentiment(row).label();
                changed += label.equals(post.fields.path("sentiment").asText()) ? 0 : 1;
                post.fields
                        .put("sentiment", label)
                        .put("score", JsonBytes.tenThousandths(judged.scores.scores()[row]) / 10_000.0)
                        .put("model", judged.scores.model(row, model))
                        .remove(Field.TOWARDS.key);
                if (!judged.tweets.get(Field.LANG, row).isEmpty()) {
                    post.fields.put(Field.LANG.key, judged.tweets.get(Field.LANG, row));
                }
            }
        });
        Draft draft = new Draft();
        posts.forEach(post -> chunks.add(
                ++rescored,
                draft.clear()
                        .set(Field.ID, post.get(Field.ID))
                        .set(Field.TEXT, post.get(Field.TEXT))
                        .set(Field.LANG, post.get(Field.LANG))));
        chunks.flush();
    }

    /** Makes it score the posts that have this model's scores too. */
    public void takeAll() {
        takesAll = true;
    }

    /** Makes the change end after its current step. Any thread may call it. */
    public void stop() {
        stopped = true;
    }

    public boolean isStopped() {
        return stopped;
    }

    public long rescored() {
        return rescored;
    }

    /** Returns how many of the rescored posts have another label than before. */
    public long changed() {
        return changed;
    }
}
