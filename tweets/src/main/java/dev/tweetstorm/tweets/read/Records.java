package dev.tweetstorm.tweets.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.PostIdentity;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Collects the records that a reader finds, and applies the rules that hold for every format. */
final class Records {
    static final String TOO_LARGE = tooLarge(ChunkBuilder.MAX_RECORD_BYTES);
    static final String NOT_UTF8 =
            "the text is not UTF-8; name the file's encoding with --encoding, such as windows-1252 or UTF-16";

    private static final int POSTS_BEFORE_NOTICE = 1_000;

    final DetectedFormat detected;
    private final Account account;
    private Findings findings = Findings.NONE;

    /** The offset from UTC of the last time that a tweet's id has shown, in milliseconds. */
    private long offset;

    private @Nullable String dateFault;

    /** The ways in which R, pandas and databases write an empty cell. */
    static final Set<String> NO_VALUE = Set.of("NA", "NaN", "nan", "NaT", "None", "null", "NULL", "N/A");

    final ReadOptions options;
    final Draft draft = new Draft();

    private final ChunkBuilder out;
    private final Consumer<String> notices;
    private Dates dates;
    private final Set<String> noticed = new HashSet<>();
    private long position;
    private long posts;

    Records(ChunkBuilder out, ReadOptions options, Consumer<String> notices, DetectedFormat detected, Account account) {
        this.detected = detected;
        this.account = account;
        this.out = out;
        this.options = options;
        this.notices = notices;
        dates = new Dates(options.times().order(), options.times().zone().orElse(null));
    }

    static String tooLarge(int limit) {
        return "the record is past the limit of " + (limit >> 20) + " MiB";
    }

    /** Applies what a sample has shown to the records that follow. */
    void follow(Findings found) {
        findings = found;
        found.notices().forEach(notice -> notices.accept(source() + ": " + notice));
        found.clock().ifPresent(clock -> {
            offset = clock.offset();
            dates = new Dates(clock.order(), options.times().zone().orElse(null));
        });
    }

    Findings findings() {
        return findings;
    }

    /** Fills in the draft's id and author from the post's own address. */
    void address(String address) {
        PostAddress.parse(address).ifPresent(post -> {
            if (!draft.has(Field.ID) && !isTurnedOff(Role.ID)) {
                draft.set(Field.ID, post.id());
            }
            if ((!draft.has(Field.AUTHOR) || (findings.authorIsInAddress() && post.hasHandle()))
                    && !isTurnedOff(Role.AUTHOR)) {
                draft.set(Field.AUTHOR, post.author());
            }
        });
    }

    private boolean isTurnedOff(Role role) {
        return ReadOptions.NO_COLUMN.equalsIgnoreCase(options.columns().get(role));
    }

    /** Undoes the escaping of the draft's text, and drops the @ before an author whose column the sample has chosen. */
    void unescape() {
        if (findings.escaping() != TextEscaping.NONE) {
            draft.set(Field.TEXT, findings.escaping().undo(draft.get(Field.TEXT)));
        }
        if (findings.columns().containsKey(Role.AUTHOR)) {
            draft.set(Field.AUTHOR, StringUtils.stripStart(draft.get(Field.AUTHOR), "@"));
        }
    }

    /** Starts the next post. */
    Draft begin() {
        dateFault = null;
        return draft.clear();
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

    /** @param address the post's URL, or empty */
    void id(String id, String address) {
        if (DamagedIds.isRounded(id)) {
            damagedId(id, address);
        } else {
            draft.set(Field.ID, id);
        }
    }

    /** Recovers the id from the post's URL, or leaves it out so that the post gets a generated one. */
    void damagedId(String id, String address) {
        Optional<String> whole = id.length() > 40 ? Optional.empty() : DamagedIds.in(address, id);
        if (!whole.equals(Optional.of(id))) {
            noticeOnce(
                    "id" + whole.isPresent(),
                    "the id " + Utf8.shortened(id, 40)
                            + " was rounded by a spreadsheet, so such posts get ids from their "
                            + (whole.isPresent() ? "address" : "place and text"));
        }
        draft.set(Field.ID, whole.orElse(""));
    }

    /** Sets the draft's time. An unreadable date returns false if dates are required, and otherwise leaves the time unset. */
    boolean date(String date) {
        if (date.isEmpty() || NO_VALUE.contains(date)) {
            return true;
        }
        try {
            draft.createdAt(inUtc(dates.millis(date)));
            detected.dated();
            if (options.times().zone().isEmpty() && date.contains("CST")) {
                noticeOnce("CST", "CST is read as America's, UTC-6; if it is China's, give --zone Asia/Shanghai");
            }
        } catch (DateTimeException e) {
            detected.undated(source() + ":" + position, e);
            if (options.times().required()) {
                dateFault = e.getMessage();
            } else {
                noticeOnce("date", e.getMessage() + "; such tweets have no createdAt");
            }
        }
        return dateFault == null;
    }

    /** Corrects a time that names no zone by the offset that the ids of tweets show, unless the user has given a zone. */
    private long inUtc(long written) {
        if (findings.clock().isEmpty()
                || dates.precision() != Dates.Precision.LOCAL
                || options.times().zone().isPresent()) {
            return written;
        }
        long previous = offset;
        offset = findings.clock().get().offsetAt(written, draft.get(Field.ID), previous);
        if (offset != 0 && (posts == 0 || offset != previous)) {
            String zone = TweetClock.describe(offset);
            noticeOnce(
                    zone,
                    "the times name no zone; the tweets' ids show that they are " + zone + ", and they are read so");
        }
        return written - offset;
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

    /** Adds the draft, if it has a text and no fault. */
    boolean add() {
        boolean isFit = draft.has(Field.TEXT) && dateFault == null;
        if (isFit) {
            if (!account.longTexts().isEmpty() && draft.createdAt() != Tweets.NO_TIME) {
                draft.set(Field.TEXT, account.whole(draft.get(Field.TEXT), draft.createdAt()));
            }
            out.add(position, withOwner());
            noteKeptFields();
        }
        return isFit;
    }

    private Draft withOwner() {
        return account.owner().isEmpty() || draft.has(Field.AUTHOR) ? draft : draft.set(Field.AUTHOR, account.owner());
    }

    /** A stream has no end at which to refuse a name, so it gets a notice. */
    private void noteKeptFields() {
        if (++posts == POSTS_BEFORE_NOTICE && !options.times().required()) {
            detected.unseen(options)
                    .forEach(name -> noticeOnce(
                            "unseen " + name,
                            "none of the first " + POSTS_BEFORE_NOTICE + " posts has the field '" + name + "'"));
        }
    }

    PostIdentity identity() {
        return PostIdentity.of(draft.get(Field.ID), withOwner().get(Field.AUTHOR));
    }

    /** Rejects the record of a draft that {@link #add} has not taken. */
    void rejectDraft(String noText, byte[] raw) {
        boolean hasText = draft.has(Field.TEXT);
        reject(hasText ? Cause.BAD_DATE : Cause.NO_TEXT, hasText ? requireNonNull(dateFault) : noText, identity(), raw);
    }

    void skip() {
        out.skip(position);
    }

    /** Rejects a record. Invalid UTF-8 is reported in place of the given cause, as it is the likely root. */
    void reject(Cause cause, String message, PostIdentity post, byte[] raw) {
        if (raw.length > ChunkBuilder.MAX_RECORD_BYTES || Utf8.isValid(raw, 0, raw.length)) {
            out.reject(position, cause, message, post, raw, 0, raw.length);
        } else {
            out.reject(position, Cause.NOT_UTF8, NOT_UTF8, post, raw, 0, raw.length);
        }
    }

    /** Rejects the next {@code length} bytes and moves past them. Past the size limit, the rest of the line goes too. */
    void rejectAndAdvance(Cause cause, String message, PostIdentity post, ByteWindow in, int length)
            throws IOException {
        boolean tooLarge = length > ChunkBuilder.MAX_RECORD_BYTES;
        reject(tooLarge ? Cause.TOO_LARGE : cause, tooLarge ? TOO_LARGE : message, post, in.copy(length));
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
