package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.text.Octets;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Reads a one-line object of plain values straight from its bytes, when its names are those of the record before. That is
 * most of a large file or stream. At anything unusual it declines, and the record is parsed as a tree.
 */
final class FlatJson {
    static final int DECLINED = -1;

    private final Records out;
    private final byte[][] names;
    private final @Nullable Role[] roles;
    private byte[] unescaped = new byte[1 << 10];
    private int used;
    private int dateFrom;
    private int dateTo;

    FlatJson(Columns columns, Records out) {
        this.out = out;
        names = columns.names().stream()
                .map(name -> new TextNode(name).toString().getBytes(UTF_8))
                .toArray(byte[][]::new);
        roles = new Role[names.length];
        for (Role role : Role.values()) {
            if (columns.of(role) != Columns.NONE) {
                roles[columns.of(role)] = role;
            }
        }
    }

    /** Adds the tweet that starts at {@code from}, and returns where it ends. */
    int read(byte[] bytes, int from, int to) {
        out.begin();
        dateFrom = 0;
        dateTo = 0;
        int at = from;
        for (int field = 0; field < names.length && at >= 0; field++) {
            byte[] name = names[field];
            at = after(bytes, at, to, field == 0 ? '{' : ',');
            if (at < 0 || !Arrays.equals(bytes, at, Math.min(to, at + name.length), name, 0, name.length)) {
                return DECLINED;
            }
            at = after(bytes, at + name.length, to, ':');
            at = at < 0
                    ? at
                    : bytes[at] == '"' ? string(bytes, at + 1, to, roles[field]) : integer(bytes, at, to, roles[field]);
        }
        if (at < 0 || at >= to || bytes[at] != '}' || !Utf8.isValid(bytes, from, at) || !out.draft.has(Field.TEXT)) {
            return DECLINED;
        }
        if (dateTo > dateFrom && !out.date(new String(bytes, dateFrom, dateTo - dateFrom, ISO_8859_1))) {
            out.rejectDraft("", Arrays.copyOfRange(bytes, from, at + 1));
        }
        out.add();
        return at + 1;
    }

    /** The place of the byte behind this mark and perhaps one space, which is before {@code to}. */
    private static int after(byte[] bytes, int at, int to, char mark) {
        return at + 2 >= to || bytes[at] != mark ? DECLINED : bytes[at + 1] == ' ' ? at + 2 : at + 1;
    }

    private int integer(byte[] bytes, int from, int to, @Nullable Role role) {
        int at = from;
        while (at < to && at - from < 20 && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at == from || (bytes[from] == '0' && at > from + 1) || role == Role.TEXT
                ? DECLINED
                : set(role, bytes, from, at, at);
    }

    private int string(byte[] bytes, int from, int to, @Nullable Role role) {
        int at = Octets.find(bytes, from, to, '"', '\\');
        if (at < to && bytes[at] == '"') {
            return set(role, bytes, from, at, at + 1);
        }
        if (role != Role.TEXT) {
            return DECLINED;
        }
        used = 0;
        int plain = from;
        while (at + 1 < to && bytes[at] == '\\') {
            append(bytes, plain, at);
            plain = escape(bytes, at + 1, to);
            if (plain < 0) {
                return DECLINED;
            }
            at = Octets.find(bytes, plain, to, '"', '\\');
        }
        append(bytes, plain, at);
        return at < to && bytes[at] == '"' ? set(role, unescaped, 0, used, at + 1) : DECLINED;
    }

    private int escape(byte[] bytes, int at, int to) {
        int simple = "\"\\/bfnrt".indexOf(bytes[at]);
        if (simple >= 0) {
            unescaped[used++] = (byte) "\"\\/\b\f\n\r\t".charAt(simple);
            return at + 1;
        }
        int high = hex(bytes, at, to);
        int low = Character.isHighSurrogate((char) high) && at + 5 < to && bytes[at + 5] == '\\'
                ? hex(bytes, at + 6, to)
                : -1;
        boolean pair = Character.isLowSurrogate((char) low);
        if (high < 0 || (Character.isSurrogate((char) high) && !pair)) {
            return DECLINED;
        }
        byte[] utf8 = Character.toString(pair ? Character.toCodePoint((char) high, (char) low) : high)
                .getBytes(UTF_8);
        append(utf8, 0, utf8.length);
        return at + (pair ? 11 : 5);
    }

    /** The value of the four digits behind a "u", or −1. */
    private static int hex(byte[] bytes, int at, int to) {
        int value = at + 4 < to && bytes[at] == 'u' ? 0 : -1;
        for (int i = at + 1; i <= at + 4 && value >= 0; i++) {
            value = HexFormat.isHexDigit(bytes[i]) ? value << 4 | HexFormat.fromHexDigit(bytes[i]) : -1;
        }
        return value;
    }

    /** Leaves room for one more byte. */
    private void append(byte[] bytes, int from, int to) {
        if (used + to - from >= unescaped.length) {
            unescaped = Arrays.copyOf(unescaped, 2 * (used + to - from));
        }
        System.arraycopy(bytes, from, unescaped, used, to - from);
        used += to - from;
    }

    private int set(@Nullable Role role, byte[] bytes, int from, int to, int next) {
        if (role == null || from == to) {
            return next;
        }
        // Such values may need stripping, or be an id that a spreadsheet has rounded.
        if (role != Role.TEXT && (bytes[from] <= ' ' || bytes[to - 1] <= ' ')) {
            return DECLINED;
        }
        if (role == Role.ID
                && to - from > 2
                && (bytes[from + 1] == '.' || bytes[from + 1] == ',' || (bytes[from + 1] | 0x20) == 'e')
                && DamagedIds.isRounded(new String(bytes, from, to - from, ISO_8859_1))) {
            return DECLINED;
        }
        switch (role) {
            case TEXT -> out.draft.set(Field.TEXT, bytes, from, to);
            case ID -> out.draft.set(Field.ID, bytes, from, to);
            case DATE -> {
                dateFrom = from;
                dateTo = to;
            }
            case LABEL, AUTHOR -> out.draft.set(role.field(), bytes, from, to);
            case LANG -> {
                if (to - from <= 3) {
                    out.draft.set(Field.LANG, bytes, from, to);
                } else {
                    out.draft.set(Field.LANG, role.clean(new String(bytes, from, to - from, UTF_8)));
                }
            }
            default -> out.draft.set(role.field(), role.clean(new String(bytes, from, to - from, UTF_8)));
        }
        return role != Role.DATE || Utf8.isAscii(bytes, from, to) ? next : DECLINED;
    }
}
