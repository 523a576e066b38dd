package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.Reach;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Verdict;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** A post that has been read back to be changed. It keeps every field that it has, known or not. Times are as AsterixDB prints them, which sorts as they do. */
public final class StoredPost implements Searchable {
    /** A post has this, as true or false, once a corpus's topics or its exclusion have asked whether it is a copy. */
    public static final String COPY = "copy";

    /** A post or its record has this, as true, if the post came from a file. With no time of its own, it is then undated. */
    public static final String ARCHIVED = "archived";

    /** A row of a query has this, as true, if its post is undated. */
    public static final String UNDATED = "undated";

    /** A row of a query has the post's time under this name, in milliseconds since the epoch. */
    public static final String TIME = "time";

    static final String MODEL = "model";
    static final String STORED_AT = "storedAt";
    /** A post has this as a string, as a JSON feed cannot give a time to a field that is not declared. */
    static final String ARRIVED_AT = "arrivedAt";

    private static final DateTimeFormatter PRINTED = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** It has its own model and times here, though it shares them with its record when it is stored. */
    public final ObjectNode fields;

    public StoredPost(ObjectNode fields) {
        this.fields = fields;
    }

    @Override
    public String get(Field field) {
        return fields.path(field.key).isContainerNode() ? fields.path(field.key).toString() : text(field.key);
    }

    @Override
    public String sentiment() {
        return text("sentiment");
    }

    @Override
    public @Nullable Boolean isCopy() {
        return fields.hasNonNull(COPY) ? fields.path(COPY).asBoolean() : null;
    }

    /** Returns when it was written, or else when it arrived. */
    public long time() {
        return fields.has(TIME)
                ? fields.path(TIME).asLong()
                : millis(text(fields.hasNonNull("createdAt") ? "createdAt" : ARRIVED_AT));
    }

    public boolean isUndated() {
        return fields.path(UNDATED).asBoolean() || (fields.has(ARCHIVED) && !fields.hasNonNull("createdAt"));
    }

    /** Of posts with one time, the one with the lower rank counts as the earlier. Ids that are numbers rank as those do. */
    public long rank() {
        String id = get(Field.ID);
        return id.matches("\\d{1,18}|[1-8]\\d{18}")
                ? Long.parseLong(id)
                : PostKey.Bytes.of(id).hash(0);
    }

    String text(String name) {
        return fields.path(name).asText("");
    }

    public String model() {
        return text(MODEL);
    }

    public long storedAt() {
        return millis(text(STORED_AT));
    }

    public long arrivedAt() {
        return millis(text(ARRIVED_AT));
    }

    public List<String> topics() {
        return fields.path(Field.TOPICS.key).valueStream().map(JsonNode::asText).toList();
    }

    public Map<String, String> annotations() {
        return fields.path(Field.ANNOTATIONS.key)
                .propertyStream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().asText()));
    }

    /** Returns a value that is equal for the copies of one post. */
    public List<String> key() {
        return List.of(get(Field.ID), PostKey.plain(get(Field.TEXT)));
    }

    /** Returns its verdict towards a topic. That is its own if it has no other, or if the topic is null. */
    public Verdict verdictOn(@Nullable String topic) {
        JsonNode towards = topic == null ? null : fields.path(Field.TOWARDS.key).get(topic);
        JsonNode holder = towards == null ? fields : towards;
        return new Verdict(Sentiment.valueOf(holder.path("sentiment").asText().toUpperCase(Locale.ROOT)), (int)
                Math.round(holder.path("score").asDouble() * 10_000));
    }

    public PostScore score(String record) {
        List<String> topics = topics();
        return new PostScore(
                time(),
                isUndated(),
                verdictOn(null),
                topics,
                fields.hasNonNull(Field.TOWARDS.key)
                        ? topics.stream().collect(toMap(topic -> topic, this::verdictOn, (one, same) -> one))
                        : Map.of(),
                fields.hasNonNull(Field.EXCLUDED.key),
                Reach.of(this::get),
                model(),
                record);
    }

    public static String print(long millis) {
        return PRINTED.format(Instant.ofEpochMilli(millis));
    }

    public static long millis(String time) {
        return LocalDateTime.parse(time).toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    /**
     * Takes in a copy from a later record. The values that were stored last win, and on a tie the copy's. Nothing is lost that only one of them has,
     * also inside an object. The text is the one with fewer entities, and the arrival the first.
     */
    public void absorb(StoredPost copy) {
        String text = copy.get(Field.TEXT).length() < get(Field.TEXT).length() ? copy.get(Field.TEXT) : get(Field.TEXT);
        String arrivedAt = ObjectUtils.min(text(ARRIVED_AT), copy.text(ARRIVED_AT));
        boolean isNewer = copy.text(STORED_AT).compareTo(text(STORED_AT)) >= 0;
        copy.fields.forEachEntry((name, theirs) -> {
            JsonNode own = fields.path(name);
            if (name.equals(Field.CHECKED.key) && own.isObject() && theirs.isObject()) {
                // A label that was given here outlasts one that comes with the input.
                boolean isOwnFromInput = new Checks(this).how() == CheckedLabel.Choice.INPUT;
                boolean isTheirsFromInput = new Checks(copy).how() == CheckedLabel.Choice.INPUT;
                fields.set(name, (isOwnFromInput == isTheirsFromInput ? isNewer : isOwnFromInput) ? theirs : own);
            } else if (own instanceof ObjectNode mine && theirs instanceof ObjectNode other) {
                fields.set(name, (isNewer ? mine : other).deepCopy().setAll(isNewer ? other : mine));
            } else if (!theirs.isNull() && (isNewer || !fields.hasNonNull(name))) {
                fields.set(name, theirs);
            }
        });
        fields.put(Field.TEXT.key, text).put(ARRIVED_AT, arrivedAt);
    }
}
