package dev.tweetstorm.store;

import dev.tweetstorm.tweets.Digest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The dataset TweetDeletions. A deletion is noted before it starts, so that the next command finishes one that was cut short. One by id or
 * author is then remembered, by hashes, for the copies that had arrived and were not yet stored: in a spool, a dead letter or a replay.
 */
public record Deletions(Dataverse dataverse) {
    private static final Duration SOURCES_REMEMBERED = Duration.ofDays(7);

    /**
     * @param at when it began, in milliseconds since the epoch
     * @param bySource whether a source has told of it. It is then carried out with others, when its corpus is next settled
     */
    public record Deletion(String id, long at, Filter filter, boolean done, boolean bySource) {
        /** Of one that is done. */
        public boolean covers(String corpus, StoredPost post) {
            return (filter.corpus == null || filter.corpus.equals(corpus))
                    && filter.takes(hash(post.id), post.author == null ? null : hash(Filter.author(post.author)), 0)
                    && StoredPost.millis(post.arrivedAt) < at;
        }
    }

    private static String hash(String name) {
        return new Digest().add(name).finish();
    }

    public Deletion begin(Filter filter, boolean bySource) throws IOException {
        Deletion deletion =
                new Deletion(UUID.randomUUID().toString(), System.currentTimeMillis(), filter, false, bySource);
        dataverse.upsert("TweetDeletions", null, List.of(deletion), 1);
        return deletion;
    }

    public void end(Deletion deletion) throws IOException {
        if (!deletion.filter.namesPosts() || deletion.filter.storedBefore != null) {
            dataverse.remove("TweetDeletions", List.of(deletion.id));
            return;
        }
        Filter hashed = Filter.of(deletion.filter.corpus);
        hashed.ids = deletion.filter.ids.stream().map(Deletions::hash).toList();
        hashed.authors = deletion.filter.authors.stream().map(Deletions::hash).toList();
        dataverse.upsert(
                "TweetDeletions",
                null,
                List.of(new Deletion(deletion.id, deletion.at, hashed, true, deletion.bySource)),
                1);
        if (deletion.bySource) {
            dataverse.run(
                    "DELETE FROM TweetDeletions d WHERE d.bySource = true AND d.done = true AND d.`at` < $before;",
                    Map.of("before", System.currentTimeMillis() - SOURCES_REMEMBERED.toMillis()),
                    Dataverse.QUICK);
        }
    }

    public List<Deletion> unfinished() throws IOException {
        return where("d.done = false", 0);
    }

    public List<Deletion> doneAfter(long time) throws IOException {
        return where("d.done = true", time);
    }

    private List<Deletion> where(String condition, long after) throws IOException {
        return dataverse.list(
                "SELECT VALUE d FROM TweetDeletions d WHERE " + condition + " AND d.`at` > $after;",
                Map.of("after", after),
                Dataverse.QUICK,
                Deletion.class);
    }
}
