package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * One post from JSON; missing values are empty. {@code --keep} and the column flags refer to {@code record}.
 *
 * @param more the other fields that the format has where their usual names would not find them
 */
public record Post(
        JsonNode record,
        String id,
        String text,
        String date,
        String author,
        String lang,
        String retweetOf,
        Map<Field, String> more) {
    public Post(JsonNode record, String id, String text, String date, String author, String lang, String retweetOf) {
        this(record, id, text, date, author, lang, retweetOf, Map.of());
    }

    public String get(Field field) {
        return switch (field) {
            case ID -> id;
            case TEXT -> text;
            case AUTHOR -> author;
            case LANG -> lang;
            case RETWEET_OF -> retweetOf;
            default -> more.getOrDefault(field, "");
        };
    }

    /** Returns the post with one more field, unless the value is empty. */
    Post with(Field field, String value) {
        if (value.isEmpty()) {
            return this;
        }
        Map<Field, String> all = new EnumMap<>(Field.class);
        all.putAll(more);
        all.put(field, value);
        return new Post(record, id, text, date, author, lang, retweetOf, all);
    }

    /** Does the same with the first of these that has a value. */
    Post with(Field field, JsonNode... values) {
        for (JsonNode value : values) {
            if (!scalar(value).isEmpty()) {
                return with(field, scalar(value));
            }
        }
        return this;
    }

    public Post withFollowersOf(JsonNode user) {
        return with(
                Field.FOLLOWERS,
                user.path("followers_count"),
                user.path("public_metrics").path("followers_count"),
                user.path("followersCount"),
                user.path("followers"));
    }

    /** Takes as its links the values of this name anywhere in these parts of the record. */
    Post withLinks(String name, JsonNode... parts) {
        List<String> links = new ArrayList<>();
        for (JsonNode part : parts) {
            links.addAll(part.findValuesAsText(name));
        }
        return with(Field.LINKS, String.join(" ", links));
    }

    /** Returns a string, number or boolean as text. Null, and the NaN that pandas writes for it, give an empty string. */
    public static String scalar(JsonNode node) {
        if (node.isDouble()) {
            return Double.isFinite(node.doubleValue())
                    ? node.decimalValue().stripTrailingZeros().toPlainString()
                    : "";
        }
        return node.isNull() ? "" : node.asText().strip();
    }

    /** Returns the first of these that is a string and not empty. */
    public static String firstText(JsonNode... nodes) {
        for (JsonNode node : nodes) {
            if (node.isTextual() && !node.textValue().isEmpty()) {
                return node.textValue();
            }
        }
        return "";
    }

    /** Returns the handle in a user object, or the value itself if it is not an object. */
    public static String handle(JsonNode user) {
        return user.isObject()
                ? firstText(
                        user.path("screen_name"),
                        user.path("username"),
                        user.path("userName"),
                        user.path("acct"),
                        user.path("handle"),
                        user.path("name"))
                : scalar(user);
    }
}
