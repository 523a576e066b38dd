package dev.tweetstorm.store.layout;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.tweets.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Works out what a record says of its posts, so that it can be found, merged and counted without reading them. Only one thread may use it. */
public final class RecordSummary {
    /** A post holds its hash under this name. The views take two posts with one hash for copies. */
    public static final String HASH = "k";

    /** A record is cut into slices at no more than this many gaps in time, so that a few stray dates do not make it span years. */
    private static final int MOST_CUTS = 5;

    private static final long LEAST_GAP = Duration.ofMinutes(10).toMillis();

    private final long salt;
    private final Tokens tokens = new Tokens();
    private final List<PostScore> scores = new ArrayList<>();
    private final List<PostKey.Bytes> texts = new ArrayList<>();
    private final StringBuilder keys = new StringBuilder();
    private final Set<Long> authors = new LinkedHashSet<>();
    private final LongSummaryStatistics times = new LongSummaryStatistics();

    private boolean hasChecks;

    public RecordSummary(RecordId corpus) {
        salt = corpus.salt;
    }

    /** Adds the next post, and returns its hash, which is never negative. Its author may be empty. */
    public long add(PostKey.Bytes id, PostKey.Bytes text, String author, PostScore score) {
        long ofId = id.hash(0);
        long ofText = PostKey.hashOfText(text);
        PostKey.append(keys, PostKey.of(ofId, ofText));
        if (!author.isEmpty()) {
            authors.add(PostKey.ofName(Filter.author(author)));
        }
        scores.add(score);
        texts.add(text);
        times.accept(score.time());
        return (ofId * 0x9E3779B97F4A7C15L + ofText + salt) >>> 1;
    }

    /** Notes that a post has a person's label, or was drawn to get one. */
    public void noteCheck() {
        hasChecks = true;
    }

    public long earliest() {
        return times.getMin();
    }

    public long latest() {
        return times.getMax();
    }

    public int hashOfPosts() {
        return (keys.toString().hashCode() * 0x9E3779B9) >>> 14;
    }

    /** Returns the fields that the record's type does not declare. */
    public ObjectNode fields(String record, String model) {
        StringBuilder allScores = new StringBuilder(8 * scores.size());
        scores.forEach(score -> ScoreString.append(allScores, score, earliest(), model));
        StringBuilder allAuthors = new StringBuilder();
        authors.forEach(key -> PostKey.append(allAuthors, key));
        ObjectNode fields = Dataverse.JSON
                .createObjectNode()
                .put("keys", keys.toString())
                .put("authors", allAuthors.toString())
                .put("scores", allScores.toString());
        ArrayNode slices = fields.putArray("slices");
        long from = earliest();
        for (long next : cuts()) {
            slices.add(slice(record, from, next));
            from = next;
        }
        return fields;
    }

    /** Returns the time at which each slice but the first starts, and then one after all posts. */
    private long[] cuts() {
        if (latest() - earliest() <= LEAST_GAP) {
            return new long[] {latest() + 1};
        }
        long[] sorted = scores.stream().mapToLong(PostScore::time).sorted().toArray();
        List<Integer> byGap = IntStream.range(1, sorted.length)
                .boxed()
                .sorted(Comparator.comparingLong(i -> sorted[i - 1] - sorted[i]))
                .toList();
        int median = byGap.get(Math.min(byGap.size() - 1, Math.max(MOST_CUTS, byGap.size() / 2)));
        long least = Math.max(LEAST_GAP, byGap.size() <= MOST_CUTS ? 0 : 20 * (sorted[median] - sorted[median - 1]));
        return LongStream.concat(
                        byGap.stream()
                                .limit(MOST_CUTS)
                                .filter(i -> sorted[i] - sorted[i - 1] > least)
                                .mapToLong(i -> sorted[i]),
                        LongStream.of(latest() + 1))
                .sorted()
                .toArray();
    }

    private ObjectNode slice(String record, long from, long before) {
        WordFilter words = new WordFilter();
        IntSummaryStatistics range = new IntSummaryStatistics();
        Set<String> models = new LinkedHashSet<>();
        Set<String> topics = new HashSet<>();
        long last = from;
        int posts = 0;
        for (int i = 0; i < scores.size(); i++) {
            PostScore post = scores.get(i);
            if (post.time() >= from && post.time() < before) {
                words.addText(tokens.read(
                        texts.get(i).array(), texts.get(i).from(), texts.get(i).to()));
                topics.addAll(post.topics());
                models.add(post.model());
                posts++;
                range.accept(post.score());
                post.towards().values().forEach(verdict -> range.accept(verdict.score()));
                last = Math.max(last, post.time());
            }
        }
        topics.forEach(words::addTopic);
        String filter = words.text();
        ObjectNode slice = Dataverse.JSON
                .createObjectNode()
                .put("id", Slices.idOf(record, from, last))
                .put("record", record)
                .put("earliest", from)
                .put("latest", last)
                .put("posts", posts)
                .put("lowest", range.getMin())
                .put("highest", range.getMax())
                .put("size", filter.length())
                .put("words", filter);
        models.forEach(slice.putArray("models")::add);
        return hasChecks ? slice.put(Field.CHECKED.key, true) : slice;
    }
}
