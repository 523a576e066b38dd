package dev.tweetstorm.store.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.text.Octets;
import dev.tweetstorm.tweets.text.TextColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/**
 * A growing buffer of values in the binary form of AsterixDB 0.9.8. A value has a tag before it unless its type is declared. A record or a list
 * has its length and then the offsets of its parts, all counted from its tag whether that is there or not. Only one thread may use it.
 */
final class AdmBytes {
    static final int STRING = 13;
    static final int OBJECT = 24;

    static final int BIGINT = 4;
    static final int DOUBLE = 12;

    private static final int BOOLEAN = 15;
    private static final int ARRAY = 22;
    private static final int ANY = 29;
    private static final int NULL = 41;
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The name of a field that is not declared. A record lists those in the order of their hashes. */
    record Name(byte[] bytes, int hash) {
        static Name of(String name) {
            return new Name(
                    new AdmBytes(16).string(name).toByteArray(),
                    name.chars().reduce(0, (hash, c) -> (31 * hash + c) % Integer.MAX_VALUE));
        }
    }

    private byte[] bytes;
    private int size;

    AdmBytes(int expected) {
        bytes = new byte[expected];
    }

    int size() {
        return size;
    }

    byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(bytes, 0, size);
    }

    void truncate(int length) {
        size = length;
    }

    /** Returns where the room starts. */
    int skip(int count) {
        if (size + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + count, size + size / 2));
        }
        size += count;
        return size - count;
    }

    AdmBytes putByte(int value) {
        int at = skip(1);
        bytes[at] = (byte) value;
        return this;
    }

    AdmBytes putInt(int value) {
        setInt(skip(Integer.BYTES), value);
        return this;
    }

    void setInt(int at, int value) {
        INTS.set(bytes, at, value);
    }

    AdmBytes putLong(long value) {
        int at = skip(Long.BYTES);
        LONGS.set(bytes, at, value);
        return this;
    }

    AdmBytes raw(byte[] more) {
        return raw(more, 0, more.length);
    }

    private AdmBytes raw(byte[] more, int from, int length) {
        int at = skip(length);
        System.arraycopy(more, from, bytes, at, length);
        return this;
    }

    /** Writes a string in Java's modified UTF-8, after its length in groups of seven bits. */
    AdmBytes string(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        // A lone surrogate has become one question mark.
        if (utf8.length == text.length()
                && text.indexOf(0) < 0
                && (text.indexOf('?') < 0 || text.equals(new String(utf8, ISO_8859_1)))) {
            return length(utf8.length).raw(utf8);
        }
        length(text.chars().map(AdmBytes::width).sum());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (width(c)) {
                case 1 -> putByte(c);
                case 2 -> putByte(0xC0 | (c >> 6)).putByte(0x80 | (c & 0x3F));
                default ->
                    putByte(0xE0 | (c >> 12)).putByte(0x80 | ((c >> 6) & 0x3F)).putByte(0x80 | (c & 0x3F));
            }
        }
        return this;
    }

    private static int width(int c) {
        return c > 0 && c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
    }

    /** Only a zero and a character of four bytes differ from plain UTF-8. */
    AdmBytes string(TextColumn column, int row) {
        byte[] text = column.bytes();
        int from = column.start(row);
        int to = column.end(row);
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long octet = Octets.at(text, at);
            if (((((octet - Octets.ONES) & ~octet) | (octet & (octet << 1) & (octet << 2) & (octet << 3)))
                            & Octets.HIGH_BITS)
                    != 0) {
                break;
            }
        }
        while (at < to && text[at] != 0 && (text[at] & 0xF0) != 0xF0) {
            at++;
        }
        return at == to ? length(to - from).raw(text, from, to - from) : string(column.get(row));
    }

    private AdmBytes length(int length) {
        for (int shift = (31 - Integer.numberOfLeadingZeros(length | 1)) / 7 * 7; shift > 0; shift -= 7) {
            putByte(0x80 | (length >> shift));
        }
        return putByte(length & 0x7F);
    }

    /** Starts the undeclared fields of the record whose tag is at {@code origin}. Returns their list, which {@link #field} fills. */
    int openFields(int origin, int count) {
        setInt(origin + 6, size - origin);
        putInt(count);
        return skip(2 * Integer.BYTES * count);
    }

    /** Writes an object's fields as the undeclared ones of that record. */
    void openFields(int origin, JsonNode object) {
        List<Map.Entry<Name, JsonNode>> fields = object.propertyStream()
                .map(field -> Map.entry(Name.of(field.getKey()), field.getValue()))
                .sorted(Comparator.comparingInt(field -> field.getKey().hash))
                .toList();
        int list = openFields(origin, fields.size());
        for (int i = 0; i < fields.size(); i++) {
            field(origin, list, i, fields.get(i).getKey()).json(fields.get(i).getValue());
        }
    }

    /** Writes a field's name, which its tagged value must follow. The fields come in the order of their names' hashes. */
    AdmBytes field(int origin, int list, int number, Name name) {
        setInt(list + 2 * Integer.BYTES * number, name.hash);
        setInt(list + 2 * Integer.BYTES * number + Integer.BYTES, size - origin);
        return raw(name.bytes);
    }

    /** Starts a record behind its tag, and returns where that is or would be. */
    int startRecord(boolean hasOpenFields) {
        int origin = skip(Integer.BYTES) - 1;
        putByte(hasOpenFields ? 1 : 0).skip(hasOpenFields ? Integer.BYTES : 0);
        return origin;
    }

    void endRecord(int origin) {
        setInt(origin + 1, size - origin);
    }

    /** Writes a list behind its tag. {@code item} writes the item of that number. */
    void list(int itemType, int count, IntConsumer item) {
        int origin = size - 1;
        putByte(itemType).skip(Integer.BYTES);
        int offsets = putInt(count).skip(Integer.BYTES * count);
        for (int i = 0; i < count; i++) {
            setInt(offsets + Integer.BYTES * i, size - origin);
            item.accept(i);
        }
        setInt(origin + 2, size - origin);
    }

    /**
     * Writes a value with its tag, as the server would have parsed it.
     *
     * @throws ArithmeticException for a number that the server's types do not hold
     */
    AdmBytes json(JsonNode value) {
        if (value.isObject()) {
            int origin = putByte(OBJECT).startRecord(!value.isEmpty());
            if (!value.isEmpty()) {
                openFields(origin, value);
            }
            endRecord(origin);
        } else if (value.isArray()) {
            putByte(ARRAY).list(ANY, value.size(), i -> json(value.get(i)));
        } else if (value.isTextual()) {
            putByte(STRING).string(value.textValue());
        } else if (value.isIntegralNumber()) {
            putByte(BIGINT).putLong(value.bigIntegerValue().longValueExact());
        } else if (value.isNumber()) {
            putByte(DOUBLE).putLong(Double.doubleToLongBits(value.doubleValue()));
        } else if (value.isBoolean()) {
            putByte(BOOLEAN).putByte(value.booleanValue() ? 1 : 0);
        } else {
            putByte(NULL);
        }
        return this;
    }
}
