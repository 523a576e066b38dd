package dev.tweetstorm.store;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** A post that has been read back to be changed. Times are as AsterixDB prints them, which sorts as they do. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class StoredPost {
    public String id = "";
    public String text = "";
    public String sentiment = "";
    public double score;
    public @Nullable String createdAt;
    public @Nullable String lang;
    public @Nullable String author;
    public @Nullable String retweetOf;
    public @Nullable List<String> topics;
    public @Nullable ObjectNode extra;

    // These three are its record's unless it has its own.
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public String model = "";

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public String storedAt = "";

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public String arrivedAt = "";

    /** Equal for copies of one post. */
    public List<String> key() {
        return List.of(id, PostKey.plain(text));
    }

    public long time() {
        return millis(requireNonNullElse(createdAt, arrivedAt));
    }

    public static long millis(String time) {
        return LocalDateTime.parse(time).toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    /** Takes in another copy. The newer one's values win, but nothing is lost that only the older has, and an undated post keeps its first arrival. */
    public void absorb(StoredPost other) {
        StoredPost newer = other.storedAt.compareTo(storedAt) >= 0 ? other : this;
        StoredPost older = other.storedAt.compareTo(storedAt) >= 0 ? this : other;
        text = other.text.length() < text.length() ? other.text : text;
        createdAt = ObjectUtils.firstNonNull(newer.createdAt, older.createdAt);
        lang = ObjectUtils.firstNonNull(newer.lang, older.lang);
        author = ObjectUtils.firstNonNull(newer.author, older.author);
        retweetOf = ObjectUtils.firstNonNull(newer.retweetOf, older.retweetOf);
        topics = ObjectUtils.firstNonNull(newer.topics, older.topics);
        extra = older.extra == null || newer.extra == null
                ? ObjectUtils.firstNonNull(newer.extra, older.extra)
                : older.extra.deepCopy().<ObjectNode>setAll(newer.extra);
        sentiment = newer.sentiment;
        score = newer.score;
        model = newer.model;
        storedAt = newer.storedAt;
        arrivedAt = ObjectUtils.min(arrivedAt, other.arrivedAt);
    }
}
