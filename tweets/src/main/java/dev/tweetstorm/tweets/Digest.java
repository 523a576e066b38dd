package dev.tweetstorm.tweets;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A 128-bit content hash: the first half of SHA-256 over length-prefixed parts. Stored ids depend on it. */
public final class Digest {
    private final MessageDigest sha;
    private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);

    public Digest() {
        sha = sha256();
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    public Digest add(long value) {
        sha.update(number.putLong(0, value).array());
        return this;
    }

    public Digest add(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return add(bytes, 0, bytes.length);
    }

    public Digest add(byte[] bytes, int offset, int length) {
        add(length);
        sha.update(bytes, offset, length);
        return this;
    }

    /** Adds the strings of rows {@code from} up to {@code to}: their lengths, and then their bytes. */
    public Digest add(TextColumn column, int from, int to) {
        ByteBuffer lengths = ByteBuffer.allocate(Integer.BYTES * (to - from));
        for (int row = from; row < to; row++) {
            lengths.putInt(column.length(row));
        }
        int start = column.start(from);
        return add(lengths.array(), 0, lengths.capacity()).add(column.bytes(), start, column.start(to) - start);
    }

    /** The hash as 32 hexadecimal digits. The digest is then empty again. */
    public String finish() {
        return HexFormat.of().formatHex(sha.digest(), 0, 16);
    }
}
