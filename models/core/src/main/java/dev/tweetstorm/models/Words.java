package dev.tweetstorm.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.TextColumn;

/**
 * The thesis's preprocessing (Moss 2020, section 4.1.1) in one pass over UTF-8: lower case, links as URL, mentions as
 * USERNAME, and letters only. An apostrophe joins its neighbours; any other character that is not a letter parts them.
 * An instance is a cursor, for one thread.
 */
final class Words {
    /** The name of these rules in a model file. They never change under this name. */
    static final String RULES = "thesis";

    static final String LINK = "URL";
    static final String MENTION = "USERNAME";

    private static final long SEED = 0x2545F4914F6CDD1DL;
    private static final long LINK_HASH = hashOf(LINK);
    private static final long MENTION_HASH = hashOf(MENTION);
    private static final int CURLY_APOSTROPHE = 0x2019;

    private byte[] text = {};
    private int at;
    private int end;
    private int wordStart;
    private long hash;

    /** The hash that {@link #hash} gives for this word. At 64 bits, it stands for the word. */
    static long hashOf(String word) {
        long hash = SEED;
        for (int i = 0; i < word.length(); ) {
            int c = word.codePointAt(i);
            hash = mix(hash, c);
            i += Character.charCount(c);
        }
        return hash;
    }

    private static long mix(long hash, int codePoint) {
        return (Long.rotateLeft(hash, 23) ^ codePoint) * 0x9E3779B97F4A7C15L;
    }

    void reset(TextColumn texts, int row) {
        text = texts.bytes();
        at = texts.start(row);
        end = texts.end(row);
    }

    /** Moves to the next word, and says whether there is one. */
    boolean next() {
        while (at < end) {
            wordStart = at;
            int b = text[at];
            if (isAsciiLetter(b) || (b < 0 && Character.isLetter(codePoint(at)))) {
                if (startsLink(at)) {
                    skipLink();
                } else {
                    readLetters();
                }
                return true;
            }
            at += width(b);
            if (b == '@' && at < end && isHandle(text[at])) {
                while (at < end && isHandle(text[at])) {
                    at++;
                }
                hash = MENTION_HASH;
                return true;
            }
        }
        return false;
    }

    long hash() {
        return hash;
    }

    /** Whether this is a link or a mention, which alone says nothing of a tweet's sentiment. */
    boolean isPlaceholder() {
        return hash == LINK_HASH || hash == MENTION_HASH;
    }

    /** The word as a string, which only building a vocabulary needs. */
    String word() {
        if (isPlaceholder()) {
            return hash == LINK_HASH ? LINK : MENTION;
        }
        int[] letters = new String(text, wordStart, at - wordStart, UTF_8)
                .codePoints()
                .filter(Character::isLetter)
                .map(Character::toLowerCase)
                .toArray();
        return new String(letters, 0, letters.length);
    }

    private void readLetters() {
        long h = SEED;
        int i = at;
        while (i < end) {
            int b = text[i];
            if (isAsciiLetter(b)) {
                h = mix(h, b | 0x20);
                i++;
            } else if (b == '\'') {
                i++;
            } else if (b >= 0) {
                break;
            } else {
                int c = codePoint(i);
                if (Character.isLetter(c)) {
                    h = mix(h, Character.toLowerCase(c));
                } else if (c != CURLY_APOSTROPHE) {
                    break;
                }
                i += width(b);
            }
        }
        hash = h;
        at = i;
    }

    private boolean startsLink(int i) {
        return end - i > 4
                && switch (text[i + 3] | 0x20) {
                    case 'p' -> startsWith(i, "http://") || startsWith(i, "https://");
                    case '.' -> startsWith(i, "www.");
                    default -> false;
                };
    }

    private boolean startsWith(int i, String prefix) {
        for (int k = 0; k < prefix.length(); k++) {
            if (i + k == end || (isAsciiLetter(text[i + k]) ? text[i + k] | 0x20 : text[i + k]) != prefix.charAt(k)) {
                return false;
            }
        }
        return true;
    }

    private void skipLink() {
        while (at < end && text[at] > ' ') {
            at++;
        }
        hash = LINK_HASH;
    }

    private int codePoint(int i) {
        int width = width(text[i]);
        int c = text[i] & (0xFF >> (width + 1));
        for (int k = 1; k < width; k++) {
            c = (c << 6) | (text[i + k] & 0x3F);
        }
        return c;
    }

    private static int width(int lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead) - 24;
    }

    private static boolean isAsciiLetter(int b) {
        return (char) ((b | 0x20) - 'a') < 26;
    }

    private static boolean isHandle(int b) {
        return isAsciiLetter(b) || (b >= '0' && b <= '9') || b == '_';
    }
}
