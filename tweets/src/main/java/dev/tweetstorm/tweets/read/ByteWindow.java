package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.text.Octets;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A sliding window on a stream, with any lookahead. It holds only what has been peeked, and counts lines. */
final class ByteWindow {
    private final InputStream in;
    private byte[] bytes;
    private int start;
    private int end;
    private boolean ended;
    private long line = 1;
    private boolean afterReturn;
    private @Nullable IOException fault;

    ByteWindow(InputStream in) {
        this.in = in;
        bytes = new byte[1 << 16];
    }

    /** Creates a window on one whole message, which it neither copies nor changes. */
    ByteWindow(byte[] message) {
        in = InputStream.nullInputStream();
        bytes = message;
        end = message.length;
        ended = true;
    }

    static boolean isLineEnd(int b) {
        return b == '\n' || b == '\r';
    }

    static boolean isSpace(int b) {
        return b == ' ' || b == '\t' || isLineEnd(b);
    }

    /** Returns the byte this far ahead, from 0 to 255, or −1 past the end of the stream. */
    int peek(int offset) throws IOException {
        int at = start + offset;
        return at < end ? bytes[at] & 0xFF : fill(offset);
    }

    /** Returns the buffer, in which offset 0 is at {@link #start}. Both are valid until the next {@link #peek}. */
    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    /** Returns the index at which the buffered bytes end. */
    int end() {
        return end;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Reads in this many bytes, if there are so many. A fault is put off until the bytes before it have been used. */
    void readAhead(int count) {
        try {
            peek(count);
        } catch (IOException e) {
            fault = e;
        }
    }

    /** Returns the number of the line on which offset 0 lies. */
    long line() {
        return line;
    }

    /** Skips to the next {@code a}, {@code b} or control character, or to the buffer's end, and returns that offset. */
    int pass(int offset, int a, int b) {
        return start + offset < end ? Octets.find(bytes, start + offset, end, a, b) - start : offset;
    }

    boolean matches(int offset, String ascii) throws IOException {
        for (int i = 0; i < ascii.length(); i++) {
            if (peek(offset + i) != ascii.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the offset of the first line end from {@code offset} on, of the stream's end, or just past {@code limit}. */
    int lineEnd(int offset, int limit) throws IOException {
        int i = offset;
        while (i <= limit && peek(i) >= 0 && !isLineEnd(peek(i))) {
            i++;
        }
        return i;
    }

    /** Returns the offset of the first byte from {@code offset} on that is not white space, looking no further than {@code limit}. */
    int afterSpace(int offset, int limit) throws IOException {
        int i = offset;
        while (i < limit && isSpace(peek(i))) {
            i++;
        }
        return i;
    }

    /** Returns a copy of the first bytes, which must have been peeked. */
    byte[] copy(int count) {
        return Arrays.copyOfRange(bytes, start, start + count);
    }

    /** Moves past bytes that have been peeked. */
    void advance(int count) {
        for (int i = start; i < start + count; i++) {
            if (bytes[i] == '\r' || (bytes[i] == '\n' && !afterReturn)) {
                line++;
            }
            afterReturn = bytes[i] == '\r';
        }
        start += count;
    }

    /** Like {@link #advance}, for bytes that are known to hold no line end. */
    void advanceInLine(int count) {
        start += count;
        afterReturn &= count == 0;
    }

    /** Drops the rest of the line, however long. */
    void dropLine() throws IOException {
        for (int length; (length = lineEnd(0, 1 << 15)) > 0; ) {
            advanceInLine(length);
        }
    }

    private int fill(int offset) throws IOException {
        while (!ended && start + offset >= end) {
            if (fault != null) {
                throw fault;
            }
            if (end == bytes.length) {
                byte[] target = start > bytes.length / 2 ? bytes : new byte[Math.max(bytes.length, 2 * (end - start))];
                System.arraycopy(bytes, start, target, 0, end - start);
                bytes = target;
                end -= start;
                start = 0;
            }
            int count = in.read(bytes, end, bytes.length - end);
            ended = count < 0;
            end += Math.max(count, 0);
        }
        return start + offset < end ? bytes[start + offset] & 0xFF : -1;
    }
}
