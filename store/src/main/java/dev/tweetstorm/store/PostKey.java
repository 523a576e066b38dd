package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Octets;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * What makes two posts of a corpus one: the id, and the text with its HTML entities decoded. Each record has a string of its posts' hashed
 * keys, so that repeats and ids are found without reading posts. That string is stored, so the hash never changes.
 */
public final class PostKey {
    /** Four characters for the id, and eight for the id and the text. */
    public static final int WIDTH = 12;

    /** The same as {@link #plain}, of a post {@code t}. */
    static final String PLAIN_TEXT =
            "CASE WHEN contains(t.text, '&') THEN replace(replace(replace(regexp_replace(t.text, '&(amp;)+', '&'), '&lt;', '<'), '&gt;', '>'), '&quot;', '\"') ELSE t.text END";

    private static final Pattern AMPERSAND = Pattern.compile("&(?:amp;)++");

    /** Six bits are a character from this one on. The backslash among them is replaced, as it would need escaping. */
    private static final char ZERO = '0';

    private PostKey() {}

    public static String plain(String text) {
        return text.indexOf('&') < 0
                ? text
                : AMPERSAND
                        .matcher(text)
                        .replaceAll("&")
                        .replace("&lt;", "<")
                        .replace("&gt;", ">")
                        .replace("&quot;", "\"");
    }

    static void append(StringBuilder keys, byte[] id, int idFrom, int idTo, byte[] text, int from, int to) {
        long ofId = MurmurHash3.hash128x64(id, idFrom, idTo - idFrom, 0)[0];
        boolean escaped = hasAmpersand(text, from, to);
        byte[] plain = escaped ? plain(new String(text, from, to - from, UTF_8)).getBytes(UTF_8) : text;
        append(keys, ofId, 4);
        append(
                keys,
                (ofId >>> 16)
                        ^ MurmurHash3.hash128x64(plain, escaped ? 0 : from, escaped ? plain.length : to - from, 1)[0],
                8);
    }

    private static boolean hasAmpersand(byte[] text, int from, int to) {
        int at = Octets.find(text, from, to, '&', '&');
        // It stops at control characters too.
        while (at < to && text[at] != '&') {
            at = Octets.find(text, at + 1, to, '&', '&');
        }
        return at < to;
    }

    private static void append(StringBuilder keys, long bits, int characters) {
        for (int i = 0; i < characters; i++) {
            char c = (char) (ZERO + ((bits >>> (6 * i)) & 63));
            keys.append(c == '\\' ? '~' : c);
        }
    }

    /** What the keys of a record contain if it has a post with this id. */
    static String ofId(String id) {
        StringBuilder key = new StringBuilder();
        append(key, MurmurHash3.hash128x64(id.getBytes(UTF_8))[0], 4);
        return key.toString();
    }

    /** The same for each post of a record. */
    static Stream<String> ofIds(String keys) {
        return IntStream.range(0, keys.length() / WIDTH)
                .mapToObj(post -> keys.substring(post * WIDTH, post * WIDTH + 4));
    }

    /** The last 64 bits of one post's key. */
    public static long at(CharSequence keys, int post) {
        long bits = 0;
        for (int i = post * WIDTH; i < (post + 1) * WIDTH; i++) {
            bits = (bits << 6) | ((keys.charAt(i) == '~' ? '\\' : keys.charAt(i)) - ZERO);
        }
        return bits;
    }
}
