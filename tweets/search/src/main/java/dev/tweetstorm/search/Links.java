package dev.tweetstorm.search;

import dev.tweetstorm.tweets.text.Octets;

/**
 * Finds the links in a text of UTF-8, in time linear in its length. A link starts with http://, https:// or www., or is a host's name with a
 * path, as Bluesky shows it. It runs to the next space, quote or character outside ASCII.
 */
final class Links {
    private Links() {}

    /** Returns where the first link starts, or else {@code to}. */
    static int start(byte[] text, int from, int to) {
        for (int at = from; (at = Octets.find(text, at, to, '/', '.')) < to; at++) {
            if (text[at] == '.') {
                if (endsWith(text, from, at, "www")
                        && (at - 3 == from || !isLetterOrDigit(text[at - 4]))
                        && at + 1 < to
                        && isLetterOrDigit(text[at + 1])) {
                    return at - 3;
                }
            } else if (text[at] == '/') {
                int scheme = endsWith(text, from, at, "https:") ? 6 : endsWith(text, from, at, "http:") ? 5 : 0;
                int start = scheme > 0 ? at - scheme : host(text, from, at);
                if (start < at) {
                    return start;
                }
            }
        }
        return to;
    }

    static int end(byte[] text, int start, int to) {
        int at = start;
        while (at < to && text[at] > ' ' && text[at] != '"') {
            at++;
        }
        return at;
    }

    /** Returns where the host's name before a slash starts, or else the slash's place. Its last part is a few small letters, as in "com". */
    private static int host(byte[] text, int from, int slash) {
        int at = slash;
        while (at > from && text[at - 1] >= 'a' && text[at - 1] <= 'z') {
            at--;
        }
        if (slash - at < 2
                || slash - at > 6
                || at - 2 < from
                || text[at - 1] != '.'
                || !isLetterOrDigit(text[at - 2])) {
            return slash;
        }
        while (at > from
                && (isLetterOrDigit(text[at - 1])
                        || ((text[at - 1] == '.' || text[at - 1] == '-')
                                && at - 1 > from
                                && isLetterOrDigit(text[at - 2])))) {
            at--;
        }
        return at;
    }

    private static boolean endsWith(byte[] text, int from, int end, String lower) {
        int start = end - lower.length();
        for (int i = 0; i < lower.length(); i++) {
            if (start < from || (text[start + i] | 0x20) != lower.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isLetterOrDigit(byte b) {
        return b > 0 && Character.isLetterOrDigit(b);
    }
}
