package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** One frame of Bluesky's Jetstream, in either wire format: the first one's flat events, or the second one's messages. */
public record JetstreamEvent(JsonNode frame) {
    public static final String POSTS = "app.bsky.feed.post";

    static boolean isOne(JsonNode record) {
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

    /** Its number in the server's stream, or 0 from a server that has none. */
    public long sequence() {
        return payload().path(frame.has("cursor") ? "cursor" : "seq").asLong();
    }

    /** When the server saw it, in microseconds since the epoch, or 0. */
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

    /** What an error or an advisory from the server says. */
    public Optional<String> remark() {
        boolean isError = frame.path("$type").asText().equals("error");
        return isError || payload().path("$type").asText().endsWith("#info")
                ? Optional.of(payload().path(isError ? "error" : "name").asText() + ": "
                        + payload().path("message").asText())
                : Optional.empty();
    }

    /** Whether it makes or edits a post. */
    public boolean isPost() {
        return commit().path("collection").asText().equals(POSTS)
                && !commit().path("operation").asText().equals("delete");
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

    List<Post> posts() {
        if (!isPost()) {
            return List.of();
        }
        String did = payload().path("did").asText();
        JsonNode record = commit().path("record");
        return List.of(new Post(
                record,
                "at://" + did + "/" + POSTS + "/" + commit().path("rkey").asText(),
                text(),
                Post.scalar(record.path("createdAt")),
                did,
                Post.scalar(record.path("langs").path(0)),
                ""));
    }
}
