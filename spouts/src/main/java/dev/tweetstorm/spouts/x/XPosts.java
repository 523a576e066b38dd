package dev.tweetstorm.spouts.x;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.spouts.live.BoundedMap;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Gives the feed the posts of X's answers, each once. An edited post has a new id, and takes the place of its earlier ones. */
final class XPosts {

    private final Map<String, Boolean> seen = new BoundedMap<>(50_000);
    private final Feed feed;
    private final Rules rules;

    XPosts(Feed feed, Rules rules) {
        this.feed = feed;
        this.rules = rules;
    }

    /** Asks for long texts, authors, metrics, edits, and the originals of retweets, whose own text is cut. */
    static HttpUrl withFields(HttpUrl url) {
        return url.newBuilder()
                .addQueryParameter(
                        "tweet.fields",
                        "author_id,created_at,edit_history_tweet_ids,entities,in_reply_to_user_id,lang,note_tweet,public_metrics,referenced_tweets")
                .addQueryParameter("expansions", "author_id,in_reply_to_user_id,referenced_tweets.id")
                .addQueryParameter("user.fields", "public_metrics,username")
                .build();
    }

    static String describe(JsonNode problem) {
        return Utf8.shortened(
                Stream.of("title", "detail", "details")
                        .map(problem::path)
                        .flatMap(part -> part.isArray() ? part.valueStream() : Stream.of(part))
                        .map(JsonNode::asText)
                        .filter(part -> !part.isEmpty())
                        .collect(joining(": ")),
                300);
    }

    /** Takes a line of the stream or a page of a search, and returns its posts' ids. */
    List<Long> take(JsonNode answer) {
        JsonNode data = answer.path("data");
        for (JsonNode problem : answer.path("errors")) {
            // A quoted post that is deleted or protected is an everyday thing.
            if (!problem.path("type")
                    .asText()
                    .matches(".*/(resource-not-found|not-authorized-for-resource|resource-unavailable)")) {
                feed.noticeOnce("X has left something out of its posts: "
                        + problem.path("title").asText());
            }
        }
        List<JsonNode> posts = (data.isObject() ? Stream.of(data) : data.valueStream()).toList();
        posts.forEach(post -> take(post, answer.path("includes")));
        return posts.stream().map(post -> post.path("id").asLong()).toList();
    }

    private void take(JsonNode post, JsonNode includes) {
        String id = post.path("id").asText();
        List<String> versions = post.path("edit_history_tweet_ids")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        List<String> replaced = versions.subList(0, Math.max(0, versions.size() - 1));
        boolean isNew = seen.put(id, true) == null && !replaced.contains(id);
        if (isNew) {
            byte[] message = alone(post, includes).toString().getBytes(UTF_8);
            if (feed.preview(message).map(rules::takes).orElse(true)) {
                feed.take(post.path("id").asLong(), message);
            } else {
                feed.skip(post.path("id").asLong());
            }
        }
        for (String earlier : replaced) {
            seen.put(earlier, true);
            feed.remove(SourceStorage.Removal.ofPost(earlier));
        }
    }

    /** Returns an answer with one post, and only the users and posts that it refers to. */
    private static JsonNode alone(JsonNode post, JsonNode includes) {
        Set<String> ids = new HashSet<>(post.path("referenced_tweets").findValuesAsText("id"));
        Stream.of("author_id", "in_reply_to_user_id")
                .forEach(name -> ids.add(post.path(name).asText()));
        ObjectNode answer = JsonNodeFactory.instance.objectNode().set("data", post);
        for (String kind : List.of("users", "tweets")) {
            includes.path(kind)
                    .valueStream()
                    .filter(each -> ids.contains(each.path("id").asText()))
                    .forEach(answer.withObjectProperty("includes").putArray(kind)::add);
        }
        return answer;
    }
}
