package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tweetstorm.tweets.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Twitter's API in versions 1.1 and 2, its account archive, and snscrape. All of them escape HTML in a tweet's text. */
public final class TwitterJson {
    private static final List<String> NOTICES = List.of(
            "delete",
            "limit",
            "scrub_geo",
            "status_withheld",
            "user_withheld",
            "disconnect",
            "warning",
            "errors",
            "meta",
            "info");
    private static final List<String> V2_FIELDS = List.of(
            "author_id",
            "conversation_id",
            "edit_history_tweet_ids",
            "referenced_tweets",
            "note_tweet",
            "public_metrics");
    private static final List<String> V1_FIELDS = List.of("id_str", "extended_tweet", "retweeted_status");
    private static final Pattern RETWEET = Pattern.compile("RT @\\w+: ");

    private static final Pattern TWEET_ID = Pattern.compile("\\d{9,20}");
    private static final Pattern SCREEN_NAME = Pattern.compile("(?!\\d+$)\\w{1,15}");

    private TwitterJson() {}

    public static boolean hasText(JsonNode record) {
        return record.has("text") || record.has("full_text");
    }

    public static boolean isV1(JsonNode record) {
        return hasText(record)
                && (hasAny(record, V1_FIELDS) || record.path("user").has("screen_name"));
    }

    public static boolean isV2(JsonNode record) {
        return record.has("text") && hasAny(record, V2_FIELDS);
    }

    public static boolean isSnscrape(JsonNode record) {
        return !hasText(record)
                && (record.has("rawContent") || record.has("content"))
                && (record.path("user").has("username") || record.has("renderedContent") || record.has("outlinks"));
    }

    public static boolean isNotice(JsonNode record) {
        return !hasText(record)
                && hasAny(record, NOTICES)
                && record.valueStream().allMatch(JsonNode::isContainerNode);
    }

    private static boolean hasAny(JsonNode record, List<String> names) {
        return names.stream().anyMatch(record::has);
    }

    public static Post v1(JsonNode tweet) {
        JsonNode original = tweet.path("retweeted_status");
        return post(
                        tweet,
                        v1Id(tweet),
                        v1Text(tweet),
                        v1Text(original),
                        Post.handle(tweet.path("user")),
                        v1Id(original))
                .withFollowersOf(tweet.path("user"))
                .withLinks("expanded_url", v1Links(tweet), v1Links(original));
    }

    private static JsonNode v1Links(JsonNode tweet) {
        return (tweet.has("extended_tweet") ? tweet.path("extended_tweet") : tweet)
                .path("entities")
                .path("urls");
    }

    private static String v1Id(JsonNode tweet) {
        return Post.scalar(tweet.path(tweet.hasNonNull("id_str") ? "id_str" : "id"));
    }

    private static String v1Text(JsonNode tweet) {
        return Post.firstText(
                tweet.path("extended_tweet").path("full_text"), tweet.path("full_text"), tweet.path("text"));
    }

    public static List<Post> page(JsonNode page) {
        Map<String, JsonNode> users = byId(page.path("includes").path("users"));
        Map<String, JsonNode> tweets = byId(page.path("includes").path("tweets"));
        JsonNode data = page.path("data");
        return (data.isArray() ? data.valueStream() : Stream.of(data))
                .map(tweet -> v2(tweet, users, tweets))
                .toList();
    }

    private static Map<String, JsonNode> byId(JsonNode objects) {
        Map<String, JsonNode> byId = new HashMap<>();
        objects.forEach(object -> byId.put(object.path("id").asText(), object));
        return byId;
    }

    public static Post v2(JsonNode tweet, Map<String, JsonNode> users, Map<String, JsonNode> tweets) {
        JsonNode reference = tweet.path("referenced_tweets")
                .valueStream()
                .filter(each -> each.path("type").asText().equals("retweeted"))
                .findFirst()
                .orElse(MissingNode.getInstance());
        String originalId = Post.scalar(reference.path("id"));
        String authorId = Post.scalar(tweet.path("author_id"));
        JsonNode user = users.getOrDefault(authorId, tweet.path(tweet.has("author") ? "author" : "username"));
        JsonNode original = tweets.getOrDefault(originalId, reference);
        JsonNode counts = tweet.path("public_metrics");
        String parentId = Post.scalar(tweet.path("in_reply_to_user_id"));
        return post(
                        tweet,
                        Post.scalar(tweet.path("id")),
                        v2Text(tweet),
                        v2Text(original),
                        StringUtils.defaultIfEmpty(Post.handle(user), authorId),
                        originalId)
                .with(Field.LIKES, counts.path("like_count"))
                .with(Field.REPOSTS, counts.path("retweet_count"), counts.path("repost_count"))
                .with(Field.REPLIES, counts.path("reply_count"))
                .with(
                        Field.REPLY_TO,
                        StringUtils.defaultIfEmpty(
                                Post.handle(users.getOrDefault(parentId, tweet.path("in_reply_to_user"))), parentId))
                .withFollowersOf(user)
                .withLinks(
                        "expanded_url",
                        tweet.path("entities").path("urls"),
                        original.path("entities").path("urls"));
    }

    private static String v2Text(JsonNode tweet) {
        return Post.firstText(tweet.path("note_tweet").path("text"), tweet.path("text"));
    }

    public static Post snscrape(JsonNode tweet) {
        JsonNode original = tweet.path("retweetedTweet");
        return post(
                        tweet,
                        Post.scalar(tweet.path("id")),
                        snscrapeText(tweet),
                        snscrapeText(original),
                        Post.handle(tweet.path(tweet.has("user") ? "user" : "username")),
                        Post.scalar(original.path("id")))
                .with(Field.REPLY_TO, Post.handle(tweet.path("inReplyToUser")))
                .withFollowersOf(tweet.path("user"))
                .withLinks("url", tweet.path("links"));
    }

    private static String snscrapeText(JsonNode tweet) {
        return Post.firstText(tweet.path("rawContent"), tweet.path("content"));
    }

    private static Post post(JsonNode tweet, String id, String text, String original, String author, String retweetOf) {
        return withAddress(new Post(tweet, id, whole(text, original), "", author, "", retweetOf));
    }

    /** Adds the post's address on X, if its id can be a tweet's. Other tools use the API's names for rows that they number themselves. */
    static Post withAddress(Post post) {
        return TWEET_ID.matcher(post.id()).matches() && !post.record().has("url")
                ? post.with(
                        Field.URL,
                        "https://x.com/" + (SCREEN_NAME.matcher(post.author()).matches() ? post.author() : "i")
                                + "/status/" + post.id())
                : post;
    }

    /** Twitter cuts a retweet's own text short, so the original's is put after its "RT @name: ". */
    static String whole(String text, String original) {
        Matcher prefix = RETWEET.matcher(text);
        return Entities.decode(original.isEmpty() ? text : (prefix.lookingAt() ? prefix.group() : "") + original);
    }
}
