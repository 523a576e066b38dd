package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Utf8;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Where a reader sends what it finds, with the rules that hold for every format. */
final class Records {
    static final String TOO_LARGE = "the record is past the limit of " + (ChunkBuilder.MAX_RECORD_BYTES >> 20) + " MiB";
    static final String NOT_UTF8 =
            "the text is not UTF-8; name the file's encoding with --encoding, such as windows-1252 or UTF-16";

    private static final Pattern ROUNDED = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d{1,2}");

    final ReadOptions options;
    final Draft draft = new Draft();

    private final ChunkBuilder out;
    private final Consumer<String> notices;
    private final Dates dates;
    private final Set<String> noticed = new HashSet<>();
    private long position;

    Records(ChunkBuilder out, ReadOptions options, Consumer<String> notices) {
        this.out = out;
        this.options = options;
        this.notices = notices;
        dates = new Dates(options.dateOrder());
    }

    String source() {
        return out.source();
    }

    void under(String header) {
        out.under(header);
    }

    /** Sets the position of the records that follow. */
    void at(long position) {
        this.position = position;
    }

    /** Leaves out an id that a spreadsheet has rounded, so that the tweet gets one of its own. */
    void id(String id) {
        if (isRounded(id)) {
            noticeOnce(
                    "id",
                    "the id " + id + " was rounded by a spreadsheet, so such tweets get ids from their place and text");
        } else {
            draft.set(Field.ID, id);
        }
    }

    static boolean isRounded(String id) {
        return id.length() > 2
                && !Character.isDigit(id.charAt(1))
                && ROUNDED.matcher(id).matches();
    }

    /** A date that cannot be read costs the tweet its time, and no more. */
    void date(String date) {
        if (date.isEmpty()) {
            return;
        }
        try {
            draft.createdAt(dates.millis(date));
        } catch (DateTimeException e) {
            noticeOnce("date", e.getMessage() + "; such tweets have no createdAt");
        }
    }

    /** Carries fields through as JSON in ASCII, which is safe to embed in any output. */
    void keep(ObjectNode fields) {
        if (fields.isEmpty()) {
            return;
        }
        StringBuilder json = new StringBuilder();
        Utf8.wellFormed(storable(fields).toString()).chars().forEach(c -> {
            if (c < 0x80) {
                json.append((char) c);
            } else {
                json.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            }
        });
        draft.set(Field.EXTRA, json.toString());
    }

    /** AsterixDB refuses an integer past 64 bits, so its digits are kept as a string. */
    private static JsonNode storable(JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(storable(field.getValue())));
        } else if (value instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, storable(array.get(i)));
            }
        }
        return value.isBigInteger() ? JsonNodeFactory.instance.textNode(value.asText()) : value;
    }

    /** Adds the draft, if it has a text. */
    boolean add() {
        boolean hasText = draft.has(Field.TEXT);
        if (hasText) {
            out.add(position, draft);
        }
        return hasText;
    }

    void skip() {
        out.skip(position);
    }

    /** Rejects a record. Wrong bytes explain more than what they led to, so they are named first. */
    void reject(Cause cause, String message, byte[] raw, int from, int to) {
        if (to - from > ChunkBuilder.MAX_RECORD_BYTES || Utf8.isValid(raw, from, to)) {
            out.reject(position, cause, message, raw, from, to);
        } else {
            out.reject(position, Cause.NOT_UTF8, NOT_UTF8, raw, from, to);
        }
    }

    /** Rejects the next {@code length} bytes and moves past them. Past the size limit, the rest of the line goes too. */
    void rejectAndAdvance(Cause cause, String message, ByteWindow in, int length) throws IOException {
        boolean tooLarge = length > ChunkBuilder.MAX_RECORD_BYTES;
        reject(
                tooLarge ? Cause.TOO_LARGE : cause,
                tooLarge ? TOO_LARGE : message,
                in.bytes(),
                in.start(),
                in.start() + length);
        in.advance(length);
        if (tooLarge) {
            in.dropLine();
        }
    }

    void noticeOnce(String topic, String message) {
        if (noticed.add(topic)) {
            notices.accept(source() + ":" + position + ": " + message);
        }
    }
}
