package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A TweetBatch record that has been read back to be changed. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class StoredBatch {
    public String id = "";
    public String window = "";
    public String corpus = "";
    public String model = "";
    public String storedAt = "";
    public String arrivedAt = "";
    public String earliest = "";
    public String latest = "";
    public @Nullable String span;
    public @Nullable String writer;
    public @Nullable String tagging;

    /** The first release stored none. */
    public @Nullable String keys;

    public @Nullable String verdicts;

    /** Whether it shares no post with another that is merged. A record that has never been changed has this in MergedBatches instead. */
    public @Nullable Boolean merged;

    /** Whether some posts have a model or times of their own. */
    public @Nullable Boolean mixed;

    /** The model or cascade with which all of its posts were rescored, until it is next changed. */
    public @Nullable String rescoredBy;

    public List<StoredPost> tweets = new ArrayList<>();

    /** Gives each post its model and times. */
    void unpack() {
        for (StoredPost post : tweets) {
            post.model = StringUtils.defaultIfEmpty(post.model, model);
            post.storedAt = StringUtils.defaultIfEmpty(post.storedAt, storedAt);
            post.arrivedAt = StringUtils.defaultIfEmpty(post.arrivedAt, arrivedAt);
        }
    }

    /** Works out what the record says of its posts, and returns it as it is stored. It must have one at least. */
    String pack() throws IOException {
        model = tweets.get(0).model;
        storedAt = tweets.stream()
                .map(post -> post.storedAt)
                .min(String::compareTo)
                .orElseThrow();
        arrivedAt = tweets.stream()
                .map(post -> post.arrivedAt)
                .min(String::compareTo)
                .orElseThrow();
        List<String> times = tweets.stream()
                .map(post -> requireNonNullElse(post.createdAt, post.arrivedAt))
                .toList();
        earliest = Collections.min(times);
        latest = Collections.max(times);
        long start = StoredPost.millis(earliest);
        StringBuilder allKeys = new StringBuilder();
        StringBuilder allVerdicts = new StringBuilder();
        boolean differ = false;
        for (int i = 0; i < tweets.size(); i++) {
            StoredPost post = tweets.get(i);
            post.model = post.model.equals(model) ? "" : post.model;
            post.storedAt = post.storedAt.equals(storedAt) ? "" : post.storedAt;
            post.arrivedAt = post.arrivedAt.equals(arrivedAt) || post.createdAt != null ? "" : post.arrivedAt;
            differ |= !(post.model + post.storedAt + post.arrivedAt).isEmpty();
            byte[] postId = post.id.getBytes(UTF_8);
            byte[] text = post.text.getBytes(UTF_8);
            PostKey.append(allKeys, postId, 0, postId.length, text, 0, text.length);
            Verdict.append(
                    allVerdicts,
                    Sentiment.valueOf(post.sentiment.toUpperCase(Locale.ROOT)).ordinal(),
                    (int) Math.round(post.score * 10_000),
                    times.get(i).equals(earliest) ? 0 : StoredPost.millis(times.get(i)) - start,
                    String.join(" ", requireNonNullElse(post.topics, List.of())),
                    post.model);
        }
        keys = allKeys.toString();
        verdicts = allVerdicts.toString();
        mixed = differ ? true : null;
        String json = Dataverse.JSON.writeValueAsString(this);
        unpack();
        return json;
    }

    /** Of its posts, as it was last read or packed. */
    void forEachTime(LongConsumer out) {
        Verdict.parse(
                requireNonNullElse(verdicts, ""),
                StoredPost.millis(earliest),
                model,
                id,
                verdict -> out.accept(verdict.time()));
    }
}
