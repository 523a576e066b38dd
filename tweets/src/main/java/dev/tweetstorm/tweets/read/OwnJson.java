package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Counts;
import java.io.IOException;
import java.time.DateTimeException;

/** Reads a post as we store it. The flags on input do not apply to it. */
public final class OwnJson {
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private final Dates dates = new Dates(ReadOptions.DateOrder.UNKNOWN);

    /** @throws UserException if its time cannot be read */
    public Draft read(byte[] json) throws IOException {
        JsonNode post = JSON.readTree(json);
        Draft draft = new Draft()
                .set(Field.ID, post.path("id").asText(""))
                .set(Field.TEXT, post.path("text").asText(""));
        for (Field field : Field.OPTIONAL) {
            JsonNode value = post.path(field.key);
            // A letter that was mended by hand may hold anything.
            boolean fits = field == Field.TOPICS
                    ? value.toString().matches("\\[\"[\\w-]++\"(,\"[\\w-]++\")*+]")
                    : (field == Field.EXTRA || field == Field.CHECKED)
                            ? value.isObject()
                            : Field.COUNTS.contains(field)
                                    ? value.isIntegralNumber()
                                            && !Counts.read(value.asText()).isEmpty()
                                    : field.type == Field.Type.TEXT && post.hasNonNull(field.key);
            if (fits) {
                draft.set(field, field.type == Field.Type.JSON ? JSON.writeValueAsString(value) : value.asText());
            }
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
