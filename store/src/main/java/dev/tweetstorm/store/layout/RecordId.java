package dev.tweetstorm.store.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * The id of a TweetBatch record: a hash of its corpus, the microsecond at which it was written, and a tag. So a corpus's records are one range of
 * the primary key, in the order of their writing. The tag's first characters follow from the record's posts, and serve to draw samples.
 */
public final class RecordId {
    /** A stamp that is later than any record's. */
    public static final long END = (1L << 54) - 1;

    /** Every id starts with this, and none of an earlier release does. */
    public static final String MARK = "r";

    /** This sorts after every character of an id. */
    static final String AFTER = "~";

    public static final int PREFIX = 12;
    public static final int STAMP = 9;

    /** These stand for six bits each, and sort as their values do. */
    private static final String DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

    private static final byte[] VALUES = new byte[128];

    static {
        IntStream.range(0, DIGITS.length()).forEach(value -> VALUES[DIGITS.charAt(value)] = (byte) value);
    }

    /** This goes into the hashes of the corpus's posts. */
    final long salt;

    /** The keys of the corpus's records, slices and runs start with this. */
    public final String prefix;

    public RecordId(String corpus) {
        salt = MurmurHash3.hash128x64(corpus.getBytes(UTF_8))[0];
        prefix = MARK + digits(salt, PREFIX - MARK.length());
    }

    /** Returns the text below which all ids with earlier stamps sort. */
    public String at(long stamp) {
        return prefix + digits(stamp, STAMP);
    }

    public String of(long stamp, int hashOfPosts) {
        return at(stamp)
                + digits(hashOfPosts, 3)
                + digits(ThreadLocalRandom.current().nextLong(), 5);
    }

    public static long stampOf(String id) {
        return number(id, PREFIX, STAMP);
    }

    /** Returns the text below which this share of the tags sorts. */
    static String tagAt(double share) {
        return share >= 1 ? AFTER : digits((long) (share * (1 << 18)), 3);
    }

    static String digits(long bits, int count) {
        return append(new StringBuilder(count), bits, count).toString();
    }

    static StringBuilder append(StringBuilder out, long bits, int count) {
        for (int i = count - 1; i >= 0; i--) {
            out.append(DIGITS.charAt((int) (bits >>> (6 * i)) & 63));
        }
        return out;
    }

    static long number(CharSequence text, int from, int count) {
        long bits = 0;
        for (int i = from; i < from + count; i++) {
            bits = (bits << 6) | VALUES[text.charAt(i)];
        }
        return bits;
    }
}
