package dev.tweetstorm.models.transformer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Reads the plain values in one of Python's pickles. It calls nothing: a name or a call in the pickle becomes a record that describes it. A
 * damaged pickle causes a {@link RuntimeException}.
 */
final class Pickle {
    /** The list of a large model's tensors takes a hundredth of this. */
    static final int MOST_BYTES = 8 << 20;

    record Name(String name) {}

    /** @param items what the pickle then puts into the result, as it does into an ordered dictionary */
    record Call(String name, List<?> arguments, Map<String, Object> items) {}

    /** This refers to data outside the pickle. */
    record Reference(List<?> id) {}

    private static final Object NONE = new Object();

    private final ByteBuffer in;
    private final Predicate<String> isAllowed;
    private final List<Object> stack = new ArrayList<>();
    private final Deque<Integer> marks = new ArrayDeque<>();
    private final Map<Integer, Object> memo = new HashMap<>();

    private Pickle(ByteBuffer in, Predicate<String> isAllowed) {
        this.in = in.order(ByteOrder.LITTLE_ENDIAN);
        this.isAllowed = isAllowed;
    }

    /**
     * Reads the next pickle in the buffer.
     *
     * @throws SecurityException with the first name in it that is not allowed
     */
    static Object read(ByteBuffer in, Predicate<String> isAllowed) {
        Pickle pickle = new Pickle(in, isAllowed);
        for (int code; (code = pickle.unsignedByte()) != '.'; ) {
            pickle.apply(code);
        }
        return pickle.pop();
    }

    /** The codes are those of Python's pickletools, for the protocols 2 to 5. */
    private void apply(int code) {
        switch (code) {
            case 0x80 -> in.get();
            case 0x95 -> in.getLong();
            case '(' -> marks.push(stack.size());
            case 'N' -> stack.add(NONE);
            case 0x88, 0x89 -> stack.add(code == 0x88);
            case 'K' -> stack.add((long) unsignedByte());
            case 'M' -> stack.add((long) in.getChar());
            case 'J' -> stack.add((long) in.getInt());
            case 0x8A -> stack.add(longInteger());
            case 'U', 0x8C -> stack.add(new String(bytes(unsignedByte()), UTF_8));
            case 'T', 'X' -> stack.add(new String(bytes(in.getInt()), UTF_8));
            case ')', ']' -> stack.add(new ArrayList<>());
            case 0x85, 0x86, 0x87 -> stack.add(popFrom(stack.size() - (code - 0x84)));
            case 't' -> stack.add(popFrom(marks.pop()));
            case 'a', 'e' -> append(popFrom(code == 'a' ? stack.size() - 1 : marks.pop()));
            case '}' -> stack.add(new Call("dict", List.of(), new LinkedHashMap<>()));
            case 's', 'u' -> put(popFrom(code == 's' ? stack.size() - 2 : marks.pop()));
            case 'q', 'r', 0x94 ->
                memo.put(code == 'q' ? unsignedByte() : code == 'r' ? in.getInt() : memo.size(), top());
            case 'h', 'j' -> stack.add(requireNonNull(memo.get(code == 'h' ? unsignedByte() : in.getInt())));
            case 'c' -> name(List.of(line(), line()));
            case 0x93 -> name(popFrom(stack.size() - 2));
            case 'Q' -> stack.add(new Reference((List<?>) pop()));
            case 'R' -> {
                List<?> arguments = (List<?>) pop();
                stack.add(new Call(((Name) pop()).name, arguments, new LinkedHashMap<>()));
            }
            case 'b' -> pop();
            default -> throw new IllegalArgumentException("it has the code " + code);
        }
    }

    private void name(List<?> parts) {
        String name = (String) parts.get(0) + "." + (String) parts.get(1);
        if (!isAllowed.test(name)) {
            throw new SecurityException(name);
        }
        stack.add(new Name(name));
    }

    @SuppressWarnings("unchecked") // Every list on the stack was made here, as a list of objects.
    private void append(List<Object> values) {
        ((List<Object>) top()).addAll(values);
    }

    private void put(List<Object> pairs) {
        for (int i = 0; i < pairs.size(); i += 2) {
            ((Call) top()).items.put((String) pairs.get(i), pairs.get(i + 1));
        }
    }

    private Object top() {
        return stack.get(stack.size() - 1);
    }

    private Object pop() {
        return stack.remove(stack.size() - 1);
    }

    private List<Object> popFrom(int first) {
        List<Object> values = new ArrayList<>(stack.subList(first, stack.size()));
        stack.subList(first, stack.size()).clear();
        return values;
    }

    private int unsignedByte() {
        return Byte.toUnsignedInt(in.get());
    }

    private long longInteger() {
        byte[] digits = bytes(unsignedByte());
        ArrayUtils.reverse(digits);
        return digits.length == 0 ? 0 : new BigInteger(digits).longValue();
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[Math.min(count, in.remaining() + 1)];
        in.get(bytes);
        return bytes;
    }

    private String line() {
        StringBuilder line = new StringBuilder();
        for (int c; (c = unsignedByte()) != '\n'; ) {
            line.append((char) c);
        }
        return line.toString();
    }
}
