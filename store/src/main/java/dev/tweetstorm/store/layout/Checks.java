package dev.tweetstorm.store.layout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.text.Digest;
import dev.tweetstorm.tweets.text.HtmlEntities;
import java.util.List;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;

/** Reads and changes what a stored post has from people: its {@link Field#CHECKED}, and a note that it was drawn for a sample. */
public record Checks(StoredPost post) {
    public static final String DRAWN = "drawn";

    /** A row of a query has its record's id under this name. */
    public static final String RECORD = "record";

    private static final String TOPIC = "topic";

    boolean hasAny() {
        return post.fields.hasNonNull(Field.CHECKED.key) || post.fields.hasNonNull(DRAWN);
    }

    public String key() {
        return "k"
                + new Digest()
                        .add(post.key().get(0))
                        .add(post.key().get(1))
                        .finish()
                        .substring(0, 14);
    }

    CheckedLabel.Choice how() {
        return EnumUtils.getEnumIgnoreCase(
                CheckedLabel.Choice.class,
                post.fields.path(Field.CHECKED.key).path("how").asText(),
                CheckedLabel.Choice.PICKED);
    }

    public @Nullable CheckedLabel label() {
        return EnumUtils.getEnumIgnoreCase(
                CheckedLabel.class,
                post.fields.path(Field.CHECKED.key).path("label").asText());
    }

    public CheckedPost read() {
        JsonNode drawn = post.fields.path(DRAWN);
        return new CheckedPost(
                post.get(Field.ID),
                key(),
                HtmlEntities.decode(post.get(Field.TEXT)),
                post.get(Field.LANG),
                post.score(""),
                RecordId.stampOf(post.text(RECORD)),
                label(),
                how(),
                post.fields
                        .path(Field.CHECKED.key)
                        .path(TOPIC)
                        .asText(drawn.path(TOPIC).asText()),
                drawn.path("among").valueStream().map(JsonNode::asText).toList(),
                drawn.path("draw").asText(),
                drawn.path(StoredPost.MODEL).asText());
    }

    public void draw(String draw, String topic, List<String> among) {
        among.forEach(
                post.fields.putObject(DRAWN).put("draw", draw).put(TOPIC, topic).putArray("among")::add);
    }

    /** Gives it the label that its sample asked for. */
    public void answer(CheckedLabel label) {
        if (post.fields.get(DRAWN) instanceof ObjectNode drawn) {
            // A model may have learned the label since it was first given.
            if (how() != CheckedLabel.Choice.RANDOM) {
                drawn.put(StoredPost.MODEL, label() == null ? post.model() : "");
            }
            put(label, CheckedLabel.Choice.RANDOM, drawn.path(TOPIC).asText());
        } else {
            correct(label, "");
        }
    }

    /** A post that was labelled at random stays so when its label is put right. */
    public void correct(CheckedLabel label, String topic) {
        if (how() == CheckedLabel.Choice.PICKED) {
            put(label, CheckedLabel.Choice.PICKED, post.topics().contains(topic) ? topic : "");
        } else {
            post.fields.withObjectProperty(Field.CHECKED.key).put("label", label.word());
        }
    }

    public void clear() {
        post.fields.remove(Field.CHECKED.key);
    }

    private void put(CheckedLabel label, CheckedLabel.Choice how, String topic) {
        ObjectNode checked = post.fields
                .putObject(Field.CHECKED.key)
                .put("label", label.word())
                .put("how", how.word());
        if (!topic.isEmpty()) {
            checked.put(TOPIC, topic);
        }
    }
}
