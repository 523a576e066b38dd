package dev.tweetstorm.trends.storm;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.StoredChunk;
import dev.tweetstorm.tweets.StoredNotice;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The sinks' notices, until they are counted. It never makes a sink wait: when it is full it drops them, and says that some were missed. */
final class Inbox {
    /** At some 25 bytes each. */
    private static final long MOST_POSTS = 3_000_000;

    /** @param settledBefore all that any sink stored before this time is in this or an earlier one */
    record Entry(List<StoredChunk> chunks, long settledBefore) {
        long posts() {
            return chunks.stream().mapToLong(chunk -> chunk.times().length).sum();
        }
    }

    private final Map<Integer, StoredNotice> latest = new HashMap<>();
    private final Queue<Entry> waiting = new ArrayDeque<>();
    private long posts;
    private boolean missed;

    Inbox(List<Integer> sinks) {
        sinks.forEach(sink -> latest.put(sink, new StoredNotice(-1, List.of(), 0)));
    }

    synchronized void add(int sink, StoredNotice notice) {
        StoredNotice before =
                requireNonNull(latest.put(sink, new StoredNotice(notice.serial(), List.of(), notice.settledBefore())));
        missed |= notice.serial() != before.serial() + 1 || posts > MOST_POSTS;
        if (posts <= MOST_POSTS) {
            // Nothing counts as settled until what was missed has been made up for.
            Entry entry = new Entry(notice.chunks(), missed ? 0 : settledBefore());
            waiting.add(entry);
            posts += entry.posts();
        }
    }

    private long settledBefore() {
        return latest.values().stream()
                .mapToLong(StoredNotice::settledBefore)
                .min()
                .orElse(0);
    }

    synchronized @Nullable Entry poll() {
        Entry entry = waiting.poll();
        posts -= entry == null ? 0 : entry.posts();
        return entry;
    }

    synchronized boolean hasMissed() {
        return missed;
    }

    /** For a caller that now reads the stored records. Returns the time before which it will find them all. */
    synchronized long restart() {
        missed = false;
        return settledBefore();
    }
}
