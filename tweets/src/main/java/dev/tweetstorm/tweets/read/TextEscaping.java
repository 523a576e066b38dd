package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tweetstorm.tweets.read.networks.Entities;
import dev.tweetstorm.tweets.text.Html;
import java.util.List;

/** How a tool has escaped the texts of a file. */
enum TextEscaping {
    NONE,
    /** The texts have the few entities that Twitter writes. */
    TWITTER,
    HTML,
    /** Each text is a JSON string, with its quotes. */
    JSON;

    /** A file is HTML if one text in so many has a tag, or an entity that Twitter does not write. */
    private static final int HTML_ONE_IN = 20;

    private static final ObjectReader STRING =
            JsonPosts.JSON.readerFor(String.class).with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** @param areTweets whether the posts come from X, with the entities that it writes */
    static TextEscaping of(List<String> texts, boolean areTweets) {
        if (texts.stream().allMatch(text -> !JSON.undo(text).equals(text))
                && texts.stream().anyMatch(text -> text.contains("\\"))) {
            return JSON;
        }
        long marked = texts.stream()
                .map(text -> text.replaceAll("&(?:amp|lt|gt|quot);", " "))
                .filter(text -> !Html.plain(text).equals(text))
                .count();
        return marked > 0 && marked * HTML_ONE_IN >= texts.size() ? HTML : areTweets ? TWITTER : NONE;
    }

    String undo(String text) {
        return switch (this) {
            case NONE -> text;
            case TWITTER -> Entities.decode(text);
            case HTML -> Html.plain(text);
            case JSON -> unquoted(text);
        };
    }

    private static String unquoted(String text) {
        try {
            return text.startsWith("\"") ? STRING.<String>readValue(text) : text;
        } catch (JsonProcessingException notJson) {
            return text;
        }
    }
}
