package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tweetstorm.tweets.Field;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Tweets as GNIP's activity streams have them. */
public final class GnipJson {
    private GnipJson() {}

    public static boolean isActivity(JsonNode record) {
        return record.has("verb")
                && (record.path("objectType").asText().equals("activity")
                        || record.has("postedTime")
                        || record.has("object"));
    }

    /** Returns the post, or none for a delete, a like or a notice. */
    public static List<Post> activity(JsonNode activity) {
        String verb = activity.path("verb").asText();
        JsonNode original = verb.equals("share") ? activity.path("object") : MissingNode.getInstance();
        return !verb.matches("post|share")
                ? List.of()
                : List.of(new Post(
                                activity,
                                id(activity),
                                TwitterJson.whole(body(activity), body(original)),
                                Post.scalar(activity.path("postedTime")),
                                Post.scalar(activity.path("actor").path("preferredUsername")),
                                Post.firstText(activity.path("twitter_lang"), activity.at("/gnip/language/value")),
                                id(original))
                        .with(
                                Field.REPLY_TO,
                                StringUtils.defaultString(StringUtils.substringBetween(
                                        activity.at("/inReplyTo/link").asText(), ".com/", "/")))
                        .withFollowersOf(activity.path("actor"))
                        .withLinks("expanded_url", activity.at("/gnip/urls"), activity.at("/twitter_entities/urls")));
    }

    private static String id(JsonNode activity) {
        String tag = Post.scalar(activity.path("id"));
        return tag.substring(tag.lastIndexOf(':') + 1);
    }

    private static String body(JsonNode activity) {
        return Post.firstText(activity.path("long_object").path("body"), activity.path("body"));
    }
}
