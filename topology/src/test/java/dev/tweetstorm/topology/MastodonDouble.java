package dev.tweetstorm.topology;

import static java.util.Objects.requireNonNullElse;
import static org.apache.commons.lang3.Validate.isTrue;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import okhttp3.HttpUrl;

/** The events and the timeline of the hashtag tea, as Mastodon's streaming server and its timelines' controllers give them. */
public final class MastodonDouble extends NetworkDouble {
    /** A request for the stream is sent on to this address, if there is one. */
    public volatile String redirect;

    private final NavigableMap<Long, ObjectNode> statuses = new ConcurrentSkipListMap<>();
    private long lastId;

    public MastodonDouble() throws IOException {}

    public String address(Path tokenFile) {
        return "mastodon://" + host() + "/tags/tea?token-file=" + tokenFile;
    }

    /** The status is from another server, so its address says nothing of its id here. */
    public synchronized long post(String text) {
        lastId = Math.max(lastId + 1, System.currentTimeMillis() << 16);
        ObjectNode status = JSON.createObjectNode()
                .put("id", "" + lastId)
                .put("uri", "https://other.example/notes/" + UUID.randomUUID())
                .put("created_at", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
                .putNull("edited_at")
                .put("language", "en")
                .put("content", "<p>" + text + "</p>");
        status.putObject("account").put("acct", "fern@other.example");
        statuses.put(lastId, status);
        tell("update", status);
        return lastId;
    }

    public synchronized void edit(long id, String text) {
        ObjectNode status = statuses.get(id).deepCopy().put("content", "<p>" + text + "</p>");
        Instant last = Instant.parse(status.path(status.hasNonNull("edited_at") ? "edited_at" : "created_at")
                .asText());
        statuses.put(id, status.put("edited_at", last.plusMillis(1).toString()));
        tell("status.update", status);
    }

    /** Returns the address of the status. */
    public synchronized String delete(long id) {
        tell("delete", id);
        return statuses.remove(id).path("uri").asText();
    }

    private void tell(String event, Object data) {
        var unused = send("event: " + event + "\ndata: " + data + "\n\n");
    }

    @Override
    void answer(HttpExchange exchange, HttpUrl url) throws IOException {
        if (url.encodedPath().equals("/api/v1/streaming/hashtag")) {
            isTrue("tag=tea".equals(url.query()), "another stream");
            if (redirect == null) {
                serve(exchange, ":thump\n");
            } else {
                exchange.getResponseHeaders().set("Location", redirect);
                reply(exchange, 301, "");
            }
            return;
        }
        int limit = Integer.parseInt(url.queryParameter("limit"));
        isTrue(url.encodedPath().equals("/api/v1/timelines/tag/tea") && limit <= 40, "another timeline");
        Integer fault = pageFaults.poll();
        exchange.getResponseHeaders()
                .set("X-RateLimit-Reset", Instant.now().plusSeconds(1).toString());
        List<ObjectNode> page =
                new ArrayList<>(statuses.tailMap(Long.parseLong(url.queryParameter("min_id")), false).values().stream()
                        .limit(limit)
                        .toList());
        Collections.reverse(page);
        reply(exchange, requireNonNullElse(fault, 200), fault == null ? page : Map.of("error", "not now"));
    }
}
