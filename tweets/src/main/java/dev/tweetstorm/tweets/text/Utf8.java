package dev.tweetstorm.tweets.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;

/** Keeps text well-formed, because one lone surrogate in AsterixDB breaks every query that returns it. */
public final class Utf8 {
    private static final Pattern DIRECTIONS = Pattern.compile("[\\u202A-\\u202E\\u2066-\\u2069]");

    private Utf8() {}

    /** Replaces each lone surrogate by U+FFFD. */
    public static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                int[] points = text.codePoints()
                        .map(c -> Character.getType(c) == Character.SURROGATE ? 0xFFFD : c)
                        .toArray();
                return new String(points, 0, points.length);
            }
        }
        return text;
    }

    /** Cuts a text to this many characters and an ellipsis, if it is longer. */
    public static String shortened(String text, int longest) {
        return text.length() > longest ? wellFormed(text.substring(0, longest)) + "…" : text;
    }

    /** Removes the controls by which a text could reverse the sentence around it. */
    public static String withoutDirections(String text) {
        return DIRECTIONS.matcher(text).replaceAll("");
    }

    public static boolean isAscii(byte[] bytes, int from, int to) {
        long all = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            all |= Octets.at(bytes, at);
        }
        for (; at < to; at++) {
            all |= bytes[at];
        }
        return (all & Octets.HIGH_BITS) == 0;
    }

    public static boolean isValid(byte[] bytes, int from, int to) {
        if (isAscii(bytes, from, to)) {
            return true;
        }
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}
