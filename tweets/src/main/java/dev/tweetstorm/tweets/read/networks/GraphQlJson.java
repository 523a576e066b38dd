package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The GraphQL responses of X's own site, which Zeeschuimer saves a tweet at a time. */
public final class GraphQlJson {
    private GraphQlJson() {}

    public static boolean isTweet(JsonNode record) {
        return shown(record).path("legacy").has("full_text");
    }

    /** A tweet with limits on who may see it is wrapped once more. */
    private static JsonNode shown(JsonNode result) {
        return result.path("tweet").has("legacy") ? result.path("tweet") : result;
    }

    public static boolean isReply(JsonNode record) {
        JsonNode data = record.path("data");
        return data.isObject()
                && !TwitterJson.hasText(data)
                && (data.findValue("instructions") != null || !tweetsIn(data).isEmpty());
    }

    /** Returns the tweets under a node, without those that are only quoted or retweeted. */
    public static List<JsonNode> tweetsIn(JsonNode node) {
        return isTweet(node)
                ? List.of(node)
                : node.valueStream().flatMap(inner -> tweetsIn(inner).stream()).toList();
    }

    public static Post post(JsonNode result) {
        JsonNode tweet = shown(result);
        JsonNode legacy = tweet.path("legacy");
        JsonNode original = shown(legacy.path("retweeted_status_result").path("result"));
        JsonNode user = tweet.at("/core/user_results/result");
        return TwitterJson.withAddress(new Post(
                        legacy,
                        id(tweet),
                        TwitterJson.whole(text(tweet), text(original)),
                        "",
                        Post.firstText(
                                user.at("/core/screen_name"),
                                user.at("/legacy/screen_name"),
                                tweet.at("/user/screen_name"),
                                legacy.path("user_id_str")),
                        "",
                        original.isObject() ? id(original) : Post.scalar(legacy.path("retweeted_status_id_str"))))
                .withFollowersOf(user.has("legacy") ? user.path("legacy") : tweet.path("user"))
                .withLinks("expanded_url", legacy.at("/entities/urls"), original.at("/legacy/entities/urls"));
    }

    private static String id(JsonNode tweet) {
        return Post.firstText(tweet.path("rest_id"), tweet.path("legacy").path("id_str"));
    }

    private static String text(JsonNode tweet) {
        return Post.firstText(
                tweet.at("/note_tweet/note_tweet_results/result/text"),
                tweet.path("legacy").path("full_text"));
    }
}
