package dev.tweetstorm.config;

import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Origin;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.JsonBytes;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the topics of posts, and whether the standing exclusion leaves them out. Only one thread at a time may use it. */
public final class Tagger {
    private final List<Topic> topics;
    private final List<String> flat;
    private final List<Annotation> annotations;
    private final PostMatcher matcher;
    private @Nullable TopicScorer scorer;
    private final String tagging;
    private final boolean needsScores;
    private final boolean needsCopies;
    private final BitSet found = new BitSet();

    /** @param rules topics, and perhaps an exclusion and annotations */
    public Tagger(List<Topic> rules) {
        topics = rules.stream().filter(rule -> !Annotation.isRule(rule)).toList();
        annotations = Annotation.among(rules);
        flat = topics.isEmpty() ? List.of() : Topic.flat(rules);
        List<Query> queries = topics.stream().map(Topic::parsed).toList();
        matcher = new PostMatcher(queries, topics.stream().map(Topic::name).toList());
        needsScores = queries.stream().anyMatch(query -> query.uses(Query.Key.SENTIMENT) || query.uses(Query.Key.LANG));
        needsCopies = queries.stream().anyMatch(query -> query.uses(Query.Attribute.COPY));
        tagging = needsCopies ? Origin.UNTAGGED : Topic.taggingOf(rules);
    }

    /** Returns whether any topic asks if a post is a copy. Only the store can tell, so it has to tag the posts again. */
    public boolean needsCopies() {
        return needsCopies;
    }

    /** Returns the names of the topics that a post may have, with {@link Topic#EXCLUSION} if it is left out. */
    public List<String> topicsOf(Searchable post) {
        if (topics.isEmpty()) {
            return List.of();
        }
        matcher.find(post, true, found);
        return found.stream().mapToObj(topic -> topics.get(topic).name()).toList();
    }

    /**
     * Fills {@link Field#TOPICS} and {@link Field#EXCLUDED} before the posts are scored. If a topic asks for a sentiment or a language, posts get the
     * topics that they may have. The chunk's origin has the topics for {@link #finish}.
     *
     * @param onlyTracked whether posts that have no topic count as skipped
     */
    public Chunk tag(Chunk chunk, boolean onlyTracked) {
        Origin origin = chunk.origin().tagged(needsScores ? Origin.UNTAGGED : tagging, flat);
        Chunk tagged = chunk.from(origin).with(tagged(chunk.tweets(), null));
        return onlyTracked ? tagged.skippingAllBut(trackedRows(tagged)) : tagged;
    }

    /** Fills {@link Field#ANNOTATIONS}, which topics may ask for. A post lacks an annotation whose model cannot be had. */
    public Chunk annotate(Chunk chunk, ModelSource models) {
        if (annotations.isEmpty()) {
            return chunk;
        }
        List<Searchable> posts = IntStream.range(0, chunk.size())
                .<Searchable>mapToObj(row -> new Searchable.Row(chunk.tweets(), row, Searchable.NEVER_SCORED))
                .toList();
        Map<String, List<String>> labels = new TreeMap<>();
        annotations.forEach(each ->
                models.annotatorOf(each).ifPresent(annotator -> labels.put(each.name(), annotator.label(posts))));
        JsonBytes json = new JsonBytes(32 * chunk.size(), true);
        int[] ends = new int[chunk.size()];
        for (int row = 0; row < ends.length; row++) {
            char before = '{';
            for (Map.Entry<String, List<String>> each : labels.entrySet()) {
                json.raw(before)
                        .string(each.getKey())
                        .raw(':')
                        .string(each.getValue().get(row));
                before = ',';
            }
            ends[row] = labels.isEmpty() ? 0 : json.raw('}').size();
        }
        return chunk.with(chunk.tweets()
                .with(
                        Field.ANNOTATIONS,
                        labels.isEmpty() ? TextColumn.BLANK : new TextColumn(json.toByteArray(), ends)));
    }

    /** Settles the topics of posts that now have their sentiments and languages, and scores the posts towards those. */
    public ScoredChunk finish(ScoredChunk scored, boolean onlyTracked, TargetScorer targets) {
        Chunk tagged = scored.chunk()
                .from(scored.chunk()
                        .origin()
                        .tagged(isAnnotated(scored.chunk()) ? tagging : Origin.UNTAGGED, List.of()))
                .with(
                        needsScores
                                ? tagged(scored.chunk().tweets(), scored.scores())
                                : scored.chunk().tweets());
        scorer = scorer == null ? new TopicScorer(topics) : scorer;
        int[] rows = onlyTracked
                ? trackedRows(tagged)
                : IntStream.range(0, tagged.size()).toArray();
        return scorer.score(
                new ScoredChunk(
                        tagged.skippingAllBut(rows),
                        scored.window(),
                        scored.model(),
                        scored.engine(),
                        scored.scores().select(rows)),
                targets);
    }

    /** All posts of a chunk have the same annotations. The store gives them those that they lack. */
    private boolean isAnnotated(Chunk chunk) {
        return chunk.size() == 0
                || annotations.stream()
                        .allMatch(
                                each -> chunk.tweets().get(Field.ANNOTATIONS, 0).contains('"' + each.name() + "\":"));
    }

    private static int[] trackedRows(Chunk chunk) {
        return IntStream.range(0, chunk.size())
                .filter(row -> chunk.tweets().column(Field.TOPICS).length(row) > 0)
                .toArray();
    }

    private Tweets tagged(Tweets tweets, @Nullable Scores scores) {
        if (topics.isEmpty()) {
            return tweets;
        }
        StringBuilder lists = new StringBuilder();
        StringBuilder marks = new StringBuilder();
        int[] listEnds = new int[tweets.size()];
        int[] markEnds = new int[tweets.size()];
        for (int row = 0; row < listEnds.length; row++) {
            matcher.find(
                    new Searchable.Row(
                            tweets,
                            row,
                            scores == null ? null : scores.sentiment(row).label()),
                    true,
                    found);
            int start = lists.length();
            for (int topic = found.nextSetBit(0); topic >= 0; topic = found.nextSetBit(topic + 1)) {
                String name = topics.get(topic).name();
                if (!name.equals(Topic.EXCLUSION)) {
                    lists.append(lists.length() == start ? "[\"" : "\",\"").append(name);
                } else if (!needsCopies) {
                    marks.append(true);
                }
            }
            listEnds[row] = lists.append(lists.length() == start ? "" : "\"]").length();
            markEnds[row] = marks.length();
        }
        return tweets.with(Field.TOPICS, column(lists, listEnds)).with(Field.EXCLUDED, column(marks, markEnds));
    }

    private static TextColumn column(StringBuilder values, int[] ends) {
        return values.isEmpty() ? TextColumn.BLANK : new TextColumn(JsonBytes.ascii(values.toString()), ends);
    }
}
