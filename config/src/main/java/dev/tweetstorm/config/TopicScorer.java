package dev.tweetstorm.config;

import dev.tweetstorm.search.MentionFinder;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Towards;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.Verdict;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the sentiment of posts towards their topics. A topic that a post does not name gets the post's own. Only one thread may use it. */
public final class TopicScorer {
    /** A post, and the topics towards which its sentiment is wanted. */
    public record Post(String text, String lang, Verdict own, List<String> topics) {}

    private record Pair(Map<String, Verdict> verdicts, String topic) {}

    private final Map<String, Integer> numbers = new HashMap<>();
    private final MentionFinder mentions;

    public TopicScorer(List<Topic> topics) {
        topics.forEach(topic -> numbers.put(topic.name(), numbers.size()));
        mentions = Topic.mentionsOf(topics);
    }

    /** Fills {@link Field#TOWARDS} for tagged posts. */
    public ScoredChunk score(ScoredChunk scored, TargetScorer scorer) {
        Tweets tweets = scored.chunk().tweets();
        if (tweets.column(Field.TOPICS).isBlank()) {
            return scored;
        }
        List<Post> posts = IntStream.range(0, tweets.size())
                .mapToObj(row -> {
                    List<String> topics = tweets.topics(row);
                    return new Post(
                            topics.isEmpty() ? "" : tweets.get(Field.TEXT, row),
                            tweets.get(Field.LANG, row),
                            scored.scores().verdict(row),
                            topics);
                })
                .toList();
        return scored.with(tweets.with(Field.TOWARDS, Towards.column(score(posts, scorer))));
    }

    /** Returns each post's verdicts by topic. */
    public List<Map<String, Verdict>> score(List<Post> posts, TargetScorer scorer) {
        return score(posts, scorer, post -> {
            mentions.read(post.text);
            return topic -> Optional.ofNullable(numbers.get(topic)).flatMap(mentions::marked);
        });
    }

    /** Fills {@link Field#TOWARDS} for posts that have a {@link Field#TARGET}, whose key is that field's. {@code unnamed} is run for each post that lacks its target. */
    public static ScoredChunk scoreTargets(ScoredChunk scored, TargetScorer scorer, Runnable unnamed) {
        Tweets tweets = scored.chunk().tweets();
        IdentityHashMap<Post, String> marked = new IdentityHashMap<>();
        List<Post> posts = new ArrayList<>();
        for (int row = 0; row < tweets.size(); row++) {
            posts.add(new Post(
                    tweets.get(Field.TEXT, row),
                    tweets.get(Field.LANG, row),
                    scored.scores().verdict(row),
                    List.of(Field.TARGET.key)));
            Post post = posts.get(row);
            MentionFinder.marked(post.text, tweets.get(Field.TARGET, row))
                    .ifPresentOrElse(text -> marked.put(post, text), unnamed);
        }
        return scored.with(tweets.with(
                Field.TOWARDS,
                Towards.column(score(posts, scorer, post -> topic -> Optional.ofNullable(marked.get(post))))));
    }

    /** @param marker gives, for a post, a function from a topic to the text with that topic marked */
    private static List<Map<String, Verdict>> score(
            List<Post> posts, TargetScorer scorer, Function<Post, Function<String, Optional<String>>> marker) {
        List<Pair> pairs = new ArrayList<>();
        ChunkBuilder marked = new ChunkBuilder("", InstantSource.system(), chunk -> {
            ScoredChunk scored = scorer.score(chunk);
            for (int row = 0; row < scored.chunk().size(); row++) {
                Pair pair = pairs.get((int) scored.chunk().tweets().positions()[row]);
                if (scored.scores().sentiment(row) != Sentiment.UNKNOWN) {
                    pair.verdicts.put(pair.topic, scored.scores().verdict(row));
                }
            }
        });
        Draft draft = new Draft();
        List<Map<String, Verdict>> all = new ArrayList<>();
        for (Post post : posts) {
            Map<String, Verdict> verdicts = new TreeMap<>();
            post.topics.forEach(topic -> verdicts.put(topic, post.own));
            all.add(verdicts);
            if (scorer.knowsTargets() && !post.topics.isEmpty() && post.own.sentiment() != Sentiment.UNKNOWN) {
                Function<String, Optional<String>> texts = marker.apply(post);
                post.topics.forEach(topic -> texts.apply(topic).ifPresent(text -> {
                    pairs.add(new Pair(verdicts, topic));
                    marked.add(
                            pairs.size() - 1,
                            draft.clear()
                                    .set(Field.ID, topic)
                                    .set(Field.TEXT, text)
                                    .set(Field.LANG, post.lang));
                }));
            }
        }
        marked.flush();
        return all;
    }
}
