package dev.tweetstorm.models;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Octets;
import dev.tweetstorm.tweets.TextColumn;
import java.text.Normalizer;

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
    private static final long HTTP = hashOf("http");
    private static final long HTTPS = hashOf("https");
    private static final long WWW = hashOf("www");
    private static final int CURLY_APOSTROPHE = 0x2019;

    private byte[] text = {};
    private int at;
    private int end;
    private int wordStart;
    private long hash;

    private long pending;
    private int pendingBits;

    /** The hash that {@link #hash} gives for this word, and which stands for it. */
    static long hashOf(String word) {
        Words words = new Words();
        words.hash = SEED;
        word.codePoints().forEach(words::absorb);
        return mix(words.hash, words.pending);
    }

    private static long mix(long hash, long octet) {
        return (Long.rotateLeft(hash, 29) ^ octet) * 0x9E3779B97F4A7C15L;
    }

    /** Hashes letters eight bytes at a time: one byte if ASCII, so that a short word's hash is that of its text, else three. */
    private void absorb(int codePoint) {
        if (codePoint >= 0x80) {
            absorbByte(0x80 | (codePoint >> 14));
            absorbByte(0x80 | ((codePoint >> 7) & 0x7F));
            absorbByte(0x80 | (codePoint & 0x7F));
        } else {
            absorbByte(codePoint);
        }
    }

    private void absorbByte(long b) {
        pending |= b << pendingBits;
        pendingBits += Byte.SIZE;
        if (pendingBits == Long.SIZE) {
            hash = mix(hash, pending);
            pending = 0;
            pendingBits = 0;
        }
    }

    void reset(TextColumn texts, int row) {
        text = texts.bytes();
        at = texts.start(row);
        end = texts.end(row);
    }

    /** Moves to the next word, and says whether there is one. */
    boolean next() {
        while (at < end && text[at] >= 0 && text[at] < '@') {
            at++;
        }
        return readPlainWord() || readAnything();
    }

    /** Reads the usual word, of ASCII letters with nothing special behind them, without a branch for each letter. */
    private boolean readPlainWord() {
        long h = SEED;
        for (int i = at; i <= text.length - Long.BYTES; i += Long.BYTES) {
            long octet = Octets.at(text, i);
            long lower = (octet | (0x20 * Octets.ONES)) & ~Octets.HIGH_BITS;
            long letters = (lower + (0x80 - 'a') * Octets.ONES) & ~(lower + (0x7F - 'z') * Octets.ONES) & ~octet;
            int count = Math.min(Octets.first(~letters), end - i);
            if (count == Long.BYTES) {
                h = mix(h, lower);
                continue;
            }
            h = mix(h, lower & ((1L << (Byte.SIZE * count)) - 1));
            int next = (byte) (octet >>> (Byte.SIZE * count));
            if (i + count == at || next < 0 || next == '\'' || h == HTTP || h == HTTPS || h == WWW) {
                return false;
            }
            wordStart = at;
            at = i + count;
            hash = h;
            return true;
        }
        return false;
    }

    private boolean readAnything() {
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
        return letters();
    }

    private String letters() {
        int[] letters = new String(text, wordStart, at - wordStart, UTF_8)
                .transform(Words::withAccentsJoined)
                .codePoints()
                .filter(Character::isLetter)
                .map(Character::toLowerCase)
                .toArray();
        return new String(letters, 0, letters.length);
    }

    /** Text from macOS can have an accent as a character of its own. */
    private static String withAccentsJoined(String word) {
        return word.chars().anyMatch(Words::isAccent) ? Normalizer.normalize(word, Normalizer.Form.NFC) : word;
    }

    private static boolean isAccent(int c) {
        return c >= 0x300 && c <= 0x36F;
    }

    private void readLetters() {
        hash = SEED;
        pending = 0;
        pendingBits = 0;
        boolean decomposed = false;
        while (at < end) {
            int b = text[at];
            int c = b >= 0 ? b : codePoint(at);
            if (isAsciiLetter(b)) {
                absorbByte(b | 0x20);
            } else if (b < 0 && Character.isLetter(c)) {
                absorb(Character.toLowerCase(c));

            } else if (isAccent(c)) {
                decomposed = true;
            } else if (c != '\'' && c != CURLY_APOSTROPHE) {
                break;
            }
            at += width(b);
        }
        hash = decomposed ? hashOf(letters()) : mix(hash, pending);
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
