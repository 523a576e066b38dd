package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** One frame of Bluesky's Jetstream, in either wire format: the first one's flat events, or the second one's messages. */
public record JetstreamEvent(JsonNode frame) {
    public static final String POSTS = "app.bsky.feed.post";

    public static boolean isOne(JsonNode record) {
        return (record.has("did") && record.has("time_us"))
                || (record.path("$type").asText().equals("error") && record.has("error"))
                || new JetstreamEvent(record).payload().path("$type").asText().startsWith("network.bsky.jetstream.");
    }

    private JsonNode payload() {
        return frame.has("payload") ? frame.path("payload") : frame;
    }

    private JsonNode commit() {
        return frame.has("commit") ? frame.path("commit") : payload();
    }

    public String did() {
        return payload().path("did").asText();
    }

    /** Returns the URI of the post that the event is about. */
    public String uri() {
        return "at://" + did() + "/" + POSTS + "/" + commit().path("rkey").asText();
    }

    /** Returns the account's revision that the event creates or, for a resync, announces. Later ones sort later. */
    public String revision() {
        return (isResync() ? payload().path("sync") : commit()).path("rev").asText();
    }

    /** Returns whether all of an account's records are about to come again, as if they were new. */
    public boolean isResync() {
        return payload().path("sync").isObject();
    }

    public boolean deletesPost() {
        return does("delete");
    }

    /** A suspended or deactivated account can come back, so it does not count as deleted. */
    public boolean deletesAccount() {
        JsonNode account = payload().path("account");
        return !account.path("active").asBoolean()
                && account.path("status").asText().equals("deleted");
    }

    private boolean does(String operation) {
        return commit().path("collection").asText().equals(POSTS)
                && commit().path("operation").asText().equals(operation);
    }

    /** Returns when the server saw the event, in microseconds since the epoch, or 0. */
    public long micros() {
        try {
            return frame.has("time_us")
                    ? frame.path("time_us").asLong()
                    : ChronoUnit.MICROS.between(
                            Instant.EPOCH, Instant.parse(payload().path("time").asText()));
        } catch (DateTimeException | ArithmeticException none) {
            return 0;
        }
    }

    /** Returns the text of an error or an advisory from the server. */
    public Optional<String> remark() {
        boolean isError = frame.path("$type").asText().equals("error");
        return isError || payload().path("$type").asText().endsWith("#info")
                ? Optional.of(payload().path(isError ? "error" : "name").asText() + ": "
                        + payload().path("message").asText())
                : Optional.empty();
    }

    /** Returns whether it creates a post. An edit does not, and neither does a post that is only a picture or a link. */
    public boolean isPost() {
        JsonNode record = commit().path("record");
        return does("create") && !(text().isBlank() && (record.path("text").isTextual() || record.has("embed")));
    }

    public String text() {
        return Post.firstText(commit().path("record").path("text"));
    }

    public List<String> languages() {
        return commit().path("record")
                .path("langs")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    public List<Post> posts() {
        if (!isPost()) {
            return List.of();
        }
        JsonNode record = commit().path("record");
        return List.of(BlueskyJson.withContext(
                record,
                new Post(
                        record,
                        uri(),
                        text(),
                        Post.scalar(record.path("createdAt")),
                        did(),
                        Post.scalar(record.path("langs").path(0)),
                        "")));
    }
}
