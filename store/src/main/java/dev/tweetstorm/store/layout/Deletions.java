package dev.tweetstorm.store.layout;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;

/**
 * The dataset TweetDeletions. A deletion is noted before it starts, so that the next command finishes one that was cut short. One by id or author is
 * then remembered, by hashes, for the copies that had arrived and were not yet stored: in a spool, a dead letter or a replay. A row's id says whether
 * it is done, and then when it began.
 */
public record Deletions(Dataverse dataverse) {
    private static final Duration SOURCES_REMEMBERED = Duration.ofDays(7);
    private static final String OPEN = "open ";
    private static final String DONE = "done ";

    /**
     * @param at when it began, in milliseconds since the epoch
     * @param bySource whether a source has told of it. It is then carried out with others, when its corpus is next settled
     */
    public record Deletion(String id, long at, Filter filter, boolean done, boolean bySource) {
        public static Deletion of(long at, Filter filter, boolean done, boolean bySource, String tag) {
            return new Deletion(keyOf(done, at) + " " + tag, at, filter, done, bySource);
        }

        public static Deletion now(Filter filter, boolean bySource) {
            return of(
                    System.currentTimeMillis(),
                    filter,
                    false,
                    bySource,
                    UUID.randomUUID().toString());
        }

        /** Returns whether the deletion is remembered once it is done. */
        private boolean isRemembered() {
            return filter.namesPosts() && filter.storedBefore == null && filter.query == null;
        }

        /** Returns whether this copy of a post had arrived when the post was deleted. */
        public boolean covers(String corpus, StoredPost post) {
            UnaryOperator<String> stored = name -> done ? hash(name) : name;
            String author = post.get(Field.AUTHOR);
            return (filter.corpus == null || filter.corpus.equals(corpus))
                    && filter.takes(
                            stored.apply(post.get(Field.ID)),
                            author.isEmpty() ? null : stored.apply(Filter.author(author)),
                            0)
                    && post.arrivedAt() < at;
        }
    }

    private static String keyOf(boolean done, long at) {
        return (done ? DONE : OPEN) + String.format(Locale.ROOT, "%014d", Math.max(0, at));
    }

    private static String hash(String name) {
        return new Digest().add(name).finish();
    }

    public void save(List<Deletion> deletions) throws IOException {
        dataverse.upsert("TweetDeletions", null, deletions, 1_000);
    }

    public void end(List<Deletion> deletions) throws IOException {
        List<Deletion> remembered = new ArrayList<>();
        for (Deletion each : deletions.stream().filter(Deletion::isRemembered).toList()) {
            Filter hashed = Filter.of(each.filter.corpus);
            hashed.ids = each.filter.ids.stream().map(Deletions::hash).toList();
            hashed.authors = each.filter.authors.stream().map(Deletions::hash).toList();
            remembered.add(
                    Deletion.of(each.at, hashed, true, each.bySource, StringUtils.substringAfterLast(each.id, " ")));
        }
        save(remembered);
        dataverse.remove("TweetDeletions", deletions.stream().map(Deletion::id).toList());
        if (remembered.stream().anyMatch(Deletion::bySource)) {
            dataverse.run(
                    "DELETE FROM TweetDeletions d WHERE d.id < $before AND d.bySource = true;",
                    Map.of("before", keyOf(true, System.currentTimeMillis() - SOURCES_REMEMBERED.toMillis())),
                    Dataverse.QUICK);
        }
    }

    public List<Deletion> unfinished() throws IOException {
        return from(OPEN);
    }

    /** Returns those that can cover a post which arrived at this time or later. */
    public List<Deletion> after(long time) throws IOException {
        return from(keyOf(true, time)).stream()
                .filter(each -> each.isRemembered() && each.at > time)
                .toList();
    }

    private List<Deletion> from(String key) throws IOException {
        return dataverse.list(
                "SELECT VALUE d FROM TweetDeletions d WHERE d.id >= $key;",
                Map.of("key", key),
                Dataverse.QUICK,
                Deletion.class);
    }
}
