package dev.tweetstorm.spouts.mastodon;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.spouts.intake.Checkpoint;
import dev.tweetstorm.spouts.live.BoundedMap;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;

/**
 * The statuses of the last week that were taken, by the server's own ids. A deletion has only that id, and an edit does not say which text it replaces.
 * They are saved beside the position, in one entry for each minute. Only the source's thread may use it.
 */
final class KnownStatuses {
    private static final JsonMapper JSON = new JsonMapper();
    private static final long KEPT_MINUTES = Duration.ofDays(7).toMinutes();
    private static final int EXPIRED_AT_ONCE = 10;

    /**
     * @param editedAt when its latest known text was written, in milliseconds, or 0 if it was never edited
     * @param versions those of all of its texts that were taken
     */
    record Status(String uri, long editedAt, Set<String> versions) {}

    private final Feed feed;
    private final String sourceId;
    private final Map<Long, Map<Long, Status>> cached = new BoundedMap<>(60);
    private final Map<Long, Map<Long, Status>> changed = new HashMap<>();

    /** The minutes that may have an entry are from the first to the last of these, or there are none and both are 0. */
    private long first;

    private long last;

    KnownStatuses(Feed feed, String sourceId) {
        this.feed = feed;
        this.sourceId = sourceId;
        Cursor range = load(idOf(0)).map(Checkpoints.Saved::cursor).orElse(Cursor.NONE);
        first = range.position();
        last = range.mark();
    }

    private String idOf(long minute) {
        return sourceId + "-" + minute;
    }

    private static long minuteOf(long id) {
        return MastodonProtocol.timeOf(id) / 60_000;
    }

    private Optional<Checkpoints.Saved> load(String id) {
        return Checkpoint.find(feed.checkpoints, id, feed.intake);
    }

    private Map<Long, Status> in(long minute) {
        Map<Long, Status> statuses = changed.getOrDefault(minute, cached.get(minute));
        if (statuses == null) {
            statuses = (minute < first || minute > last ? Optional.<Checkpoints.Saved>empty() : load(idOf(minute)))
                    .map(saved -> Uncheck.get(
                            () -> JSON.readValue(saved.source(), new TypeReference<HashMap<Long, Status>>() {})))
                    .orElseGet(HashMap::new);
            cached.put(minute, statuses);
        }
        return statuses;
    }

    Optional<Status> get(long id) {
        return Optional.ofNullable(in(minuteOf(id)).get(id));
    }

    private static long present() {
        return System.currentTimeMillis() / 60_000;
    }

    void put(long id, Status status) {
        long minute = minuteOf(id);

        if (Math.abs(minute - present()) <= KEPT_MINUTES) {
            Map<Long, Status> statuses = in(minute);
            statuses.put(id, status);
            changed.put(minute, statuses);
            first = first == 0 || first > last ? minute : Math.min(first, minute);
            last = Math.max(last, minute);
        }
    }

    void save() throws IOException {
        long firstBefore = first;
        while (first < Math.min(firstBefore + EXPIRED_AT_ONCE, present() - KEPT_MINUTES)
                && first > 0
                && first <= last) {
            feed.checkpoints.remove(idOf(first));
            first++;
        }
        if (changed.isEmpty() && first == firstBefore) {
            return;
        }
        List<Checkpoints.Saved> entries =
                new ArrayList<>(List.of(new Checkpoints.Saved(idOf(0), "mastodon-ids", "", new Cursor(first, last))));
        for (Map.Entry<Long, Map<Long, Status>> each : changed.entrySet()) {
            entries.add(new Checkpoints.Saved(
                    idOf(each.getKey()), "mastodon-ids", JSON.writeValueAsString(each.getValue()), Cursor.NONE));
        }
        feed.checkpoints.save(entries);
        cached.putAll(changed);
        changed.clear();
    }
}
