package dev.tweetstorm.tweets.read;

/** Undoes the HTML escaping that Twitter applies to a tweet's text. */
final class Entities {
    private Entities() {}

    static String decode(String text) {
        return text.indexOf('&') < 0
                ? text
                : text.replace("&lt;", "<")
                        .replace("&gt;", ">")
                        .replace("&quot;", "\"")
                        .replace("&amp;", "&");
    }
}
