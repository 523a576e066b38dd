package dev.tweetstorm.store;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.KeyTable;
import dev.tweetstorm.store.model.PostScore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Follows what is being stored in a corpus, before it is merged. It gives each post once, when it has its topics, as far back as it remembers. Only one thread may use it. */
public final class Arrivals {
    /** A record is stamped before it is written, and may be seen this much later. */
    private static final long LATE_MILLIS = 60_000;

    private static final int MOST_RECORDS = 20_000;
    private static final int REMEMBERED_POSTS = 500_000;

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    private record Stamp(String id, long storedAt) {}

    private final Dataverse dataverse;
    private final String corpus;
    private Set<String> records = Set.of();
    private KeyTable posts = new KeyTable(REMEMBERED_POSTS);
    private KeyTable earlierPosts = new KeyTable(1);
    private int count;
    private long since;
    private long storedAt;

    Arrivals(Dataverse dataverse, String corpus, long since) {
        this.dataverse = dataverse;
        this.corpus = corpus;
        this.since = since;
    }

    /** Gives the posts that have been stored since the last call. */
    public void poll(Consumer<PostScore> out) throws IOException {
        List<Stamp> stamps = dataverse.list(
                "SELECT VALUE [b.id, unix_time_from_datetime_in_ms(b.storedAt)] FROM TweetBatches b WHERE b.storedAt >= datetime_from_unix_time_in_ms($since)"
                        + " AND b.corpus = $corpus AND b.tagging != '' ORDER BY b.storedAt DESC LIMIT " + MOST_RECORDS
                        + ";",
                Map.of("since", since, "corpus", corpus),
                Dataverse.QUICK,
                Stamp.class);
        List<String> fresh = stamps.stream()
                .map(Stamp::id)
                .filter(id -> !records.contains(id))
                .toList();
        if (!fresh.isEmpty()) {
            new Batches(dataverse).forEachScores(fresh, scores -> scores.forEach(this::isNew, out));
            storedAt = stamps.get(0).storedAt;
            since = Math.max(since, storedAt - LATE_MILLIS);
        }
        records = stamps.stream().map(Stamp::id).collect(toSet());
    }

    /** Returns when the latest record was stored, or 0 if there has been none. */
    public long storedAt() {
        return storedAt;
    }

    private boolean isNew(long key) {
        if (posts.get(key) != KeyTable.ABSENT || earlierPosts.get(key) != KeyTable.ABSENT) {
            return false;
        }
        posts.put(key, 0);
        if (++count == REMEMBERED_POSTS) {
            earlierPosts = posts;
            posts = new KeyTable(REMEMBERED_POSTS);
            count = 0;
        }
        return true;
    }
}
