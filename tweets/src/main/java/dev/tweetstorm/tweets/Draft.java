package dev.tweetstorm.tweets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.text.Utf8;
import java.util.Arrays;

/** One tweet on its way from a reader into a chunk. It points into the reader's buffer, and is reused. */
public final class Draft {
    private static final byte[] NOTHING = new byte[0];

    final byte[][] arrays = new byte[Field.ALL.size()][];
    final int[] offsets = new int[arrays.length];
    final int[] lengths = new int[arrays.length];
    long createdAt;

    public Draft() {
        Arrays.fill(arrays, NOTHING);
        clear();
    }

    public Draft clear() {
        Arrays.fill(lengths, 0);
        createdAt = Tweets.NO_TIME;
        return this;
    }

    /** The bytes must be valid UTF-8, and stay as they are until the draft has been added. */
    public Draft set(Field field, byte[] bytes, int from, int to) {
        arrays[field.ordinal()] = bytes;
        offsets[field.ordinal()] = from;
        lengths[field.ordinal()] = to - from;
        return this;
    }

    public Draft set(Field field, String value) {
        byte[] bytes = Utf8.wellFormed(value).getBytes(UTF_8);
        return set(field, bytes, 0, bytes.length);
    }

    public String get(Field field) {
        return new String(arrays[field.ordinal()], offsets[field.ordinal()], lengths[field.ordinal()], UTF_8);
    }

    public Draft createdAt(long millis) {
        createdAt = millis;
        return this;
    }

    public long createdAt() {
        return createdAt;
    }

    /** Returns whether the field holds anything but white space. */
    public boolean has(Field field) {
        int index = field.ordinal();
        for (int i = 0; i < lengths[index]; i++) {
            byte b = arrays[index][offsets[index] + i];
            if (b != ' ' && (b < '\t' || b > '\r')) {
                return true;
            }
        }
        return false;
    }
}
