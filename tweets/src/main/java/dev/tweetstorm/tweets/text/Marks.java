package dev.tweetstorm.tweets.text;

import static java.util.Objects.requireNonNullElse;

import org.apache.commons.lang3.StringUtils;

/** Sets off the places where a text names its target, with two characters that Unicode keeps for a program's own use. */
public final class Marks {
    public static final char OPEN = '\uFDD0';
    public static final char CLOSE = '\uFDD1';

    private Marks() {}

    public static String strip(String text) {
        return text.indexOf(OPEN) < 0 && text.indexOf(CLOSE) < 0
                ? text
                : StringUtils.replaceChars(text, "" + OPEN + CLOSE, null);
    }

    /** Returns the first marked words, or nothing. */
    public static String first(String text) {
        return requireNonNullElse(StringUtils.substringBetween(text, "" + OPEN, "" + CLOSE), "");
    }
}
