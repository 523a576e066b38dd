package dev.tweetstorm.tweets;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Arrays;
import java.util.Locale;

/** Writes a scored tweet as the JSON object that is both stored and printed. The generator must write to bytes. */
public final class TweetJson {
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final SerializedString ID = new SerializedString("id");
    private static final SerializedString TEXT = new SerializedString("text");
    private static final SerializedString SENTIMENT = new SerializedString("sentiment");
    private static final SerializedString SCORE = new SerializedString("score");
    private static final SerializedString CREATED_AT = new SerializedString("createdAt");
    private static final SerializedString LANG = new SerializedString("lang");
    private static final SerializedString AUTHOR = new SerializedString("author");
    private static final SerializedString RETWEET_OF = new SerializedString("retweetOf");
    private static final SerializedString EXTRA = new SerializedString("extra");
    private static final SerializedString[] LABELS = Arrays.stream(Sentiment.values())
            .map(each -> new SerializedString(each.label()))
            .toArray(SerializedString[]::new);

    private final JsonGenerator json;
    private final char[] digits = new char[7];

    public TweetJson(JsonGenerator json) {
        this.json = json;
    }

    /** A time as {@code 2026-01-31T09:30:00.000Z}. */
    public static String time(long millis) {
        return TIME.format(Instant.ofEpochMilli(millis));
    }

    /** A number from −1 to 1 with four decimals. */
    public static String decimal(float value) {
        char[] text = new char[7];
        return new String(text, 0, decimal(value, text));
    }

    private static int decimal(float value, char[] text) {
        int units = Math.round(Math.abs(value) * 10_000);
        int point = 1;
        if (value < 0 && units > 0) {
            text[0] = '-';
            point++;
        }
        for (int i = point + 4; i > point; i--, units /= 10) {
            text[i] = (char) ('0' + units % 10);
        }
        text[point] = '.';
        text[point - 1] = (char) ('0' + units);
        return point + 5;
    }

    /** Writes the fields; the caller opens and closes the object. */
    public void writeFields(Tweets tweets, Scores scores, int row) throws IOException {
        writeId(tweets, row);
        writeText(tweets, row);
        json.writeFieldName(SENTIMENT);
        json.writeString(LABELS[scores.sentiments()[row]]);
        json.writeFieldName(SCORE);
        json.writeNumber(digits, 0, decimal(scores.scores()[row], digits));
        writeOptional(tweets, row);
    }

    public void writeId(Tweets tweets, int row) throws IOException {
        writeText(ID, tweets.column(Field.ID), row);
    }

    public void writeText(Tweets tweets, int row) throws IOException {
        writeText(TEXT, tweets.column(Field.TEXT), row);
    }

    /** Writes the fields that not every tweet has. */
    public void writeOptional(Tweets tweets, int row) throws IOException {
        if (tweets.createdAt()[row] != Tweets.NO_TIME) {
            json.writeFieldName(CREATED_AT);
            json.writeString(time(tweets.createdAt()[row]));
        }
        writeText(LANG, tweets.column(Field.LANG), row);
        writeText(AUTHOR, tweets.column(Field.AUTHOR), row);
        writeText(RETWEET_OF, tweets.column(Field.RETWEET_OF), row);
        if (tweets.column(Field.EXTRA).length(row) > 0) {
            json.writeFieldName(EXTRA);
            json.writeRawValue(tweets.get(Field.EXTRA, row));
        }
    }

    private void writeText(SerializedString name, TextColumn column, int row) throws IOException {
        int start = column.start(row);
        int end = column.end(row);
        if (start == end) {
            return;
        }
        json.writeFieldName(name);
        // Bytes pass through as they are, so a generator that escapes what is not ASCII needs characters.
        if (json.getHighestEscapedChar() == 0 || Utf8.isAscii(column.bytes(), start, end)) {
            json.writeUTF8String(column.bytes(), start, end - start);
        } else {
            json.writeString(column.get(row));
        }
    }
}
