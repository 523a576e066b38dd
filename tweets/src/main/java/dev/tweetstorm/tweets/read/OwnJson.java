package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Map;

/** Reads a post as we store it. The flags on input do not apply to it. */
public final class OwnJson {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
    private static final Map<String, Field> FIELDS = Map.of(
            "id",
            Field.ID,
            "text",
            Field.TEXT,
            "lang",
            Field.LANG,
            "author",
            Field.AUTHOR,
            "retweetOf",
            Field.RETWEET_OF);

    private final Dates dates = new Dates(ReadOptions.DateOrder.UNKNOWN);

    /** @throws UserException if its time cannot be read */
    public Draft read(byte[] json) throws IOException {
        JsonNode post = JSON.readTree(json);
        Draft draft = new Draft();
        FIELDS.forEach((name, field) -> draft.set(field, post.path(name).asText("")));
        if (post.path("topics").toString().matches("\\[\"[\\w-]++\"(,\"[\\w-]++\")*+]")) {
            draft.set(Field.TOPICS, post.path("topics").toString());
        }
        if (post.path("extra").isObject()) {
            draft.set(Field.EXTRA, JSON.writeValueAsString(post.path("extra")));
        }
        try {
            return post.hasNonNull("createdAt")
                    ? draft.createdAt(dates.millis(post.path("createdAt").asText()))
                    : draft;
        } catch (DateTimeException e) {
            throw new UserException(String.valueOf(e.getMessage()), e);
        }
    }
}
