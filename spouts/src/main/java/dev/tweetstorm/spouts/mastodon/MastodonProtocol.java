package dev.tweetstorm.spouts.mastodon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.spouts.live.BoundedMap;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.spouts.live.Frames;
import dev.tweetstorm.spouts.live.HttpApi;
import dev.tweetstorm.spouts.live.HttpRefusal;
import dev.tweetstorm.spouts.live.LiveReader;
import dev.tweetstorm.spouts.live.PostFilter;
import dev.tweetstorm.spouts.live.Protocol;
import dev.tweetstorm.spouts.live.Token;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Follows a server's events, and after a break pages through its timeline. Its position is the server's id of the latest status, or 0, and its mark the id up to which all is read. */
final class MastodonProtocol implements Protocol {
    private static final JsonMapper JSON = new JsonMapper();

    /** The server sends a comment every 15 s. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(45);

    /** An id is a time in milliseconds, followed by this many bits. */
    private static final int TIME_SHIFT = 16;

    /** A status can reach the stream later than one with a higher id, so paging starts this much earlier. */
    private static final long OVERLAP = Duration.ofMinutes(1).toMillis() << TIME_SHIFT;

    private static final String PAGE = "40";

    private final MastodonSource source;
    private final String sourceId;
    private final Token token;
    private final HttpApi api;
    private final PostFilter filter;
    private final Map<String, Boolean> seen = new BoundedMap<>(20_000);
    private @Nullable KnownStatuses known;
    private boolean hasConnected;
    private String event = "";

    MastodonProtocol(MastodonSource source, String sourceId) {
        this.source = source;
        this.sourceId = sourceId;
        token = source.token();
        api = new HttpApi(token);
        filter = new PostFilter(
                source.settings().get(Keys.KEYWORDS), source.settings().get(Keys.LANGUAGES));
    }

    static long timeOf(long id) {
        return id >> TIME_SHIFT;
    }

    @Override
    public long timeOf(Cursor position) {
        return timeOf(position.mark());
    }

    @Override
    public String server() {
        return source.name();
    }

    @Override
    public void follow(Feed feed) throws IOException, InterruptedException {
        known = requireNonNullElseGet(known, () -> new KnownStatuses(feed, sourceId));
        // The stream is opened first, so that it holds what comes during the paging.
        try (Frames lines = api.lines(source.stream())) {
            hasConnected = true;
            long opened = (api.now() + 2_000) << TIME_SHIFT;
            if (feed.position().mark() > 0) {
                catchUp(feed, opened);
            } else {
                feed.reach(new Cursor(0, api.now() << TIME_SHIFT));
            }
            feed.listen(lines, IDLE_TIMEOUT, line -> {
                if (line != null) {
                    take(line, feed);
                }
                return true;
            });
        }
    }

    private void catchUp(Feed feed, long until) throws IOException {
        for (long after = Math.max(0, feed.position().mark() - OVERLAP); after < until && !feed.intake.isStopped(); ) {
            JsonNode page;
            try {
                page = api.get(source.timeline()
                        .newBuilder()
                        .addQueryParameter("limit", PAGE)
                        .addQueryParameter("min_id", Long.toString(after))
                        .build());
            } catch (IOException fault) {
                // The stream stays open during the wait, and holds the deletes and edits.
                if (fault instanceof HttpRefusal refused && refused.status == 429) {
                    feed.pause(HttpRefusal.atLeast(Duration.ofSeconds(1), fault));
                    continue;
                }
                if (!HttpRefusal.isLasting(fault)) {
                    throw fault;
                }
                feed.reportGap(timeOf(feed.position()), api.now(), "its timeline is refused: " + fault.getMessage());
                feed.reach(new Cursor(0, api.now() << TIME_SHIFT));
                return;
            }
            List<JsonNode> statuses = page.valueStream()
                    .sorted(Comparator.comparingLong(MastodonProtocol::idOf))
                    .toList();
            // A server that has turned its timelines off answers with an empty one.
            if (statuses.isEmpty() && feed.position().position() > after) {
                feed.reportGap(timeOf(feed.position()), api.now(), "its timeline lacks the last post that was read");
            }
            if (statuses.isEmpty() || idOf(statuses.get(statuses.size() - 1)) <= after) {
                return;
            }
            statuses.forEach(status -> take(status, false, feed));
            after = idOf(statuses.get(statuses.size() - 1));
            feed.pause(Duration.ZERO);
        }
    }

    private static long idOf(JsonNode status) {
        return status.path("id").asLong();
    }

    /** Takes a line of server-sent events. The server writes each event's data on one. */
    private void take(String line, Feed feed) {
        // A server that closes each connection at once still sends its greeting.
        if (line.startsWith("data:") || line.equals(":thump")) {
            feed.markHealthy();
        }
        String value = StringUtils.substringAfter(line, ":").strip();
        if (line.startsWith("event:")) {
            event = value;
        } else if (line.startsWith("data:") && event.equals("delete")) {
            requireNonNull(known)
                    .get(NumberUtils.toLong(value))
                    .ifPresent(status -> feed.remove(SourceStorage.Removal.ofPost(status.uri())));
        } else if (line.startsWith("data:") && (event.equals("update") || event.equals("status.update"))) {
            try {
                take(JSON.readTree(value), event.equals("status.update"), feed);
            } catch (JsonProcessingException malformed) {
                feed.take(feed.position().mark(), value.getBytes(UTF_8));
            }
        }
    }

    /** @param isEdit whether it has come only because it was edited. It may then be from long before the run */
    private void take(JsonNode status, boolean isEdit, Feed feed) {
        long id = idOf(status);
        byte[] message = status.toString().getBytes(UTF_8);
        Optional<KnownStatuses.Status> before = requireNonNull(known).get(id);
        long editedAt = editedAt(status);
        if (before.isPresent() ? editedAt < before.get().editedAt() : isEdit) {
            return;
        }
        Optional<Searchable> post = feed.preview(message);
        Optional<Searchable> wanted = post.filter(each -> filter.takes(each::get, List.of(each.get(Field.LANG))));
        String version = wanted.map(each -> SourceStorage.Removal.versionOf(each.get(Field.ID), each.get(Field.TEXT)))
                .orElse("");
        if (seen.put(id + " " + editedAt, true) == null) {
            if (post.isPresent() && wanted.isEmpty()) {
                feed.skip(id);
            } else {
                feed.take(id, message);
            }
        }
        Set<String> versions =
                new HashSet<>(before.map(KnownStatuses.Status::versions).orElse(Set.of()));
        String uri = wanted.map(each -> each.get(Field.ID))
                .or(() -> before.map(KnownStatuses.Status::uri))
                .orElse("");
        versions.stream()
                .filter(earlier -> !earlier.equals(version))
                .forEach(earlier -> feed.remove(
                        wanted.isEmpty()
                                ? SourceStorage.Removal.ofPost(uri)
                                : new SourceStorage.Removal(SourceStorage.Removal.Kind.VERSION, uri, earlier)));
        if (!uri.isEmpty()) {
            wanted.ifPresent(any -> versions.add(version));
            known.put(id, new KnownStatuses.Status(uri, editedAt, versions));
        }
        if (!isEdit) {
            long latest = Math.max(feed.position().position(), Math.min(id, (api.now() + 2_000) << TIME_SHIFT));
            feed.reach(new Cursor(latest, Math.max(latest, feed.position().mark())));
        }
    }

    private static long editedAt(JsonNode status) {
        try {
            return status.hasNonNull("edited_at")
                    ? Instant.parse(status.path("edited_at").asText()).toEpochMilli()
                    : 0;
        } catch (DateTimeException unreadable) {
            return 0;
        }
    }

    @Override
    public Duration afterFailure(IOException fault, int failures, Feed feed) {
        if (fault instanceof HttpRefusal refused && HttpRefusal.isLasting(fault) && !hasConnected) {
            throw new UserException(
                    LiveReader.cannotFollow(this, fault)
                            + (refused.status < 400
                                    ? "; if you trust that host, add ?stream= and its address"
                                    : refused.status == 401 && !token.isPresent()
                                            ? "; put a token with the scope read:statuses in " + source.variable()
                                            : ""),
                    fault);
        }
        return HttpRefusal.atLeast(LiveReader.RECONNECT.pauseAfter(failures), fault);
    }

    @Override
    public void save() throws IOException {
        if (known != null) {
            known.save();
        }
    }
}
