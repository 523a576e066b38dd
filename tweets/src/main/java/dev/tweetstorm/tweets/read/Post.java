package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What a network's JSON says of one post. Nothing is null; what it does not say is empty.
 *
 * @param record the object whose other fields {@code --keep} and the column flags refer to
 */
record Post(JsonNode record, String id, String text, String date, String author, String lang, String retweetOf) {
    /** A string, number or truth value as text. Null, and the NaN that pandas writes for it, are nothing. */
    static String scalar(JsonNode node) {
        if (node.isDouble()) {
            return Double.isFinite(node.doubleValue())
                    ? node.decimalValue().stripTrailingZeros().toPlainString()
                    : "";
        }
        return node.isNull() ? "" : node.asText().strip();
    }

    /** The first of these that is a string and not empty. */
    static String firstText(JsonNode... nodes) {
        for (JsonNode node : nodes) {
            if (node.isTextual() && !node.textValue().isEmpty()) {
                return node.textValue();
            }
        }
        return "";
    }

    /** The handle in a user object, or the value itself if it is no object. */
    static String handle(JsonNode user) {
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
