package dev.tweetstorm.store.settle;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.store.Batches;
import dev.tweetstorm.store.StoredBatch;
import dev.tweetstorm.store.StoredPost;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.JsonBytes;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Tweets;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.apache.commons.lang3.StringUtils;

/** Gives stored posts another model's scores. It passes over those that have them, so it goes on where it was stopped. */
public final class Rescorer {
    private static final double GROUP_SECONDS = 3;
    private static final int POSTS_IN_A_RECORD = 100;

    /** What a model has made of posts, with the languages that it found. */
    public record Judged(Tweets tweets, Scores scores) {}

    private final String model;
    private final Function<Chunk, Judged> scorer;
    private final DoubleSupplier secondsPerPost;
    private final LongConsumer progress;
    private long rescored;
    private long changed;
    private volatile boolean stopped;

    public Rescorer(
            String model, Function<Chunk, Judged> scorer, DoubleSupplier secondsPerPost, LongConsumer progress) {
        this.model = model;
        this.scorer = scorer;
        this.secondsPerPost = secondsPerPost;
        this.progress = progress;
    }

    /** It saves its work, and can stop, every few seconds, however slow the model. */
    public void rescore(Batches batches) throws IOException {
        List<String> ids = batches.scoredOtherThan(model);
        for (int from = 0, to; from < ids.size() && !stopped; from = to) {
            to = Math.min(
                    ids.size(),
                    from
                            + (int) Math.min(
                                    Batches.AT_ONCE,
                                    1 + GROUP_SECONDS / POSTS_IN_A_RECORD / secondsPerPost.getAsDouble()));
            List<StoredBatch> some = batches.load(ids.subList(from, to));
            score(some.stream()
                    .flatMap(batch -> batch.tweets.stream())
                    .filter(post -> !post.model.equals(model))
                    .toList());
            some.forEach(batch -> batch.rescoredBy = model);
            batches.save(some, batch -> true);
            progress.accept(rescored);
        }
    }

    private void score(List<StoredPost> posts) {
        Iterator<StoredPost> next = posts.iterator();
        ChunkBuilder chunks = new ChunkBuilder("stored", InstantSource.system(), chunk -> {
            Judged judged = scorer.apply(chunk);
            for (int row = 0; row < chunk.size(); row++) {
                StoredPost post = next.next();
                changed += post.sentiment.equals(judged.scores.sentiment(row).label()) ? 0 : 1;
                post.sentiment = judged.scores.sentiment(row).label();
                post.score = JsonBytes.tenThousandths(judged.scores.scores()[row]) / 10_000.0;
                post.model = judged.scores.model(row, model);
                post.lang = StringUtils.defaultIfEmpty(judged.tweets.get(Field.LANG, row), null);
            }
        });
        Draft draft = new Draft();
        posts.forEach(post -> chunks.add(
                ++rescored,
                draft.clear()
                        .set(Field.ID, post.id)
                        .set(Field.TEXT, post.text)
                        .set(Field.LANG, requireNonNullElse(post.lang, ""))));
        chunks.flush();
    }

    /** Any thread may call it. */
    public void stop() {
        stopped = true;
    }

    public boolean isStopped() {
        return stopped;
    }

    public long rescored() {
        return rescored;
    }

    /** How many of them have another label than before. */
    public long changed() {
        return changed;
    }
}
