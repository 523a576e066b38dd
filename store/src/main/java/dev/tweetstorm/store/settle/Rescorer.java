package dev.tweetstorm.store.settle;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.store.Batches;
import dev.tweetstorm.store.StoredBatch;
import dev.tweetstorm.store.StoredPost;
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
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Gives stored posts another model's scores. It passes over those that have them, so it goes on where it was stopped. */
public final class Rescorer {
    private final String model;
    private final Function<Tweets, Scores> scorer;
    private final LongConsumer progress;
    private long rescored;
    private long changed;
    private volatile boolean stopped;

    public Rescorer(String model, Function<Tweets, Scores> scorer, LongConsumer progress) {
        this.model = model;
        this.scorer = scorer;
        this.progress = progress;
    }

    public void rescore(Batches batches) throws IOException {
        for (List<String> ids : Batches.inGroups(batches.scoredOtherThan(model), Batches.AT_ONCE)) {
            if (stopped) {
                return;
            }
            List<StoredBatch> some = batches.load(ids);
            score(some.stream()
                    .flatMap(batch -> batch.tweets.stream())
                    .filter(post -> !post.model.equals(model))
                    .toList());
            batches.save(some, batch -> true);
            progress.accept(rescored);
        }
    }

    private void score(List<StoredPost> posts) {
        Iterator<StoredPost> next = posts.iterator();
        ChunkBuilder chunks = new ChunkBuilder("stored", InstantSource.system(), chunk -> {
            Scores scores = scorer.apply(chunk.tweets());
            for (int row = 0; row < chunk.size(); row++) {
                StoredPost post = next.next();
                changed += post.sentiment.equals(scores.sentiment(row).label()) ? 0 : 1;
                post.sentiment = scores.sentiment(row).label();
                post.score = JsonBytes.tenThousandths(scores.scores()[row]) / 10_000.0;
                post.model = model;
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
