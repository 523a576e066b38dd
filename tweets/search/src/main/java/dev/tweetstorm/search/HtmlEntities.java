package dev.tweetstorm.search;

/** Decodes a text as a search sees it. */
public final class HtmlEntities {
    private HtmlEntities() {}

    public static String decode(String text) {
        return dev.tweetstorm.tweets.text.HtmlEntities.decode(text);
    }
}
