package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.tweets.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A TweetBatch record that has been read back to be changed. */
public final class StoredBatch {
    /** A record is full with this many posts, as AsterixDB's UNNEST is quadratic in an array's length. */
    public static final int FULL = 100;

    /** A record gets no more posts from other records once it has this many bytes. */
    public static final int MOST_BYTES = 1 << 20;

    private static final List<String> SHARED = List.of(StoredPost.MODEL, StoredPost.STORED_AT, StoredPost.ARRIVED_AT);

    public final String id;
    public final List<StoredPost> posts = new ArrayList<>();

    /** This has the record's other fields, as it was read or last encoded. */
    public final ObjectNode head;

    /** This has the record's keys of each kind before it was last encoded. */
    private ObjectNode keysBefore;

    /** Takes over a record's JSON. */
    public StoredBatch(String id, ObjectNode record) {
        this.id = id;
        head = record;
        for (JsonNode tweet : record.path("tweets")) {
            SHARED.forEach(name -> ((ObjectNode) tweet).putIfAbsent(name, record.get(name)));
            if (record.has(StoredPost.ARCHIVED)) {
                ((ObjectNode) tweet).put(StoredPost.ARCHIVED, true);
            }
            posts.add(new StoredPost((ObjectNode) tweet));
        }
        head.remove(List.of("tweets", "digest", "rescoredBy"));
        keysBefore = head.objectNode();
    }

    /** Makes a record of posts that come from others. It has the window, the corpus and the tagging of {@code like}. */
    public static StoredBatch of(long stamp, StoredBatch like, List<StoredPost> posts) {
        ObjectNode head =
                like.head.deepCopy().retain("window", "corpus", "tagging").put("packed", true);
        StoredBatch batch = new StoredBatch(
                new RecordId(head.path("corpus").asText())
                        .of(stamp, (posts.get(0).key().hashCode() * 0x9E3779B9) >>> 14),
                head);
        batch.posts.addAll(posts);
        return batch;
    }

    /** Returns roughly how many characters a post has. */
    public static long lengthOf(StoredPost post) {
        return (long) post.get(Field.TEXT).length()
                + (post.fields.has(Field.EXTRA.key)
                        ? post.fields.get(Field.EXTRA.key).toString().length()
                        : 0);
    }

    /** Works out what the record says of its posts, and returns it as it is stored. It must have a post. */
    String encode() {
        keysBefore = head.objectNode();
        KeyIndex.GAINED.forEach(
                kind -> keysBefore.put(kind.field, head.path(kind.field).asText()));
        listOriginals();
        head.put("id", id).put(StoredPost.MODEL, posts.get(0).model()).remove(List.of("mixed", StoredPost.ARCHIVED));
        boolean areAllArchived = posts.stream().allMatch(post -> post.fields.has(StoredPost.ARCHIVED));
        if (areAllArchived) {
            head.put(StoredPost.ARCHIVED, true);
        }
        for (String time : List.of(StoredPost.STORED_AT, StoredPost.ARRIVED_AT)) {
            head.put(
                    time,
                    posts.stream()
                            .map(post -> post.text(time))
                            .min(String::compareTo)
                            .orElseThrow());
        }
        RecordSummary summary =
                new RecordSummary(new RecordId(head.path("corpus").asText()));
        ArrayNode tweets = head.arrayNode();
        for (StoredPost post : posts) {
            ObjectNode own = tweets.addObject().<ObjectNode>setAll(post.fields);
            own.put(
                    RecordSummary.HASH,
                    summary.add(
                            PostKey.Bytes.of(post.get(Field.ID)),
                            PostKey.Bytes.of(post.get(Field.TEXT)),
                            post.get(Field.AUTHOR),
                            post.score(id)));
            if (new Checks(post).hasAny()) {
                summary.noteCheck();
            }
            if (areAllArchived) {
                own.remove(StoredPost.ARCHIVED);
            }
            for (String name : SHARED) {
                if (own.path(name).equals(head.get(name))
                        || (name.equals(StoredPost.ARRIVED_AT) && own.hasNonNull("createdAt"))) {
                    own.remove(name);
                } else if (name.equals(StoredPost.STORED_AT)) {
                    // Retention has to read the posts of such a record.
                    head.put("mixed", true);
                }
            }
        }
        head.put("earliest", StoredPost.print(summary.earliest()))
                .put("latest", StoredPost.print(summary.latest()))
                .setAll(summary.fields(id, head.path(StoredPost.MODEL).asText()));
        return Dataverse.json(head.objectNode().<ObjectNode>setAll(head).set("tweets", tweets));
    }

    /** Notes the fingerprints of the posts that are marked as no copies, by which later copies find them. */
    private void listOriginals() {
        StringBuilder keys = new StringBuilder();
        Tokens text = new Tokens();
        posts.stream()
                .filter(post -> Boolean.FALSE.equals(post.isCopy()))
                .mapToLong(post -> text.read(post.get(Field.TEXT)).fingerprint())
                .filter(key -> key != 0)
                .forEach(key -> PostKey.append(keys, key));
        head.remove(KeyIndex.Kind.ORIGINALS.field);
        if (!keys.isEmpty()) {
            head.put(KeyIndex.Kind.ORIGINALS.field, keys.toString());
        }
    }

    /** Passes on the scores of its posts, as it was read or last encoded. */
    void forEachScore(Consumer<PostScore> out) {
        if (head.has("scores")) {
            ScoreString.parse(
                    head.path("scores").asText(),
                    StoredPost.millis(head.path("earliest").asText()),
                    head.path(StoredPost.MODEL).asText(),
                    id,
                    out);
        }
    }

    List<String> sliceIds() {
        return head.path("slices").findValuesAsText("id");
    }

    /** Returns the keys that the last encoding has added. */
    long[] gained(KeyIndex.Kind kind) {
        Set<Long> before = Arrays.stream(
                        PostKey.parse(keysBefore.path(kind.field).asText()))
                .boxed()
                .collect(toSet());
        return Arrays.stream(PostKey.parse(head.path(kind.field).asText()))
                .filter(key -> !before.contains(key))
                .toArray();
    }
}
