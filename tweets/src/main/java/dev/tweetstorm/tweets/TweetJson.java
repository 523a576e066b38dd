package dev.tweetstorm.tweets;

import static dev.tweetstorm.tweets.JsonBytes.ascii;

import java.util.Arrays;

/** Writes a scored tweet as the JSON object that is both stored and printed. */
public final class TweetJson {
    private static final byte[] ID = ascii("{\"id\":");
    private static final byte[] TEXT = ascii(",\"text\":");
    private static final byte[] CREATED_AT = ascii(",\"createdAt\":");
    private static final byte[] LANG = ascii(",\"lang\":");
    private static final byte[] AUTHOR = ascii(",\"author\":");
    private static final byte[] RETWEET_OF = ascii(",\"retweetOf\":");
    private static final byte[] TOPICS = ascii(",\"topics\":");
    private static final byte[] EXTRA = ascii(",\"extra\":");
    private static final byte[][] VERDICTS = Arrays.stream(Sentiment.values())
            .map(each -> ascii(",\"sentiment\":\"" + each.label() + "\",\"score\":"))
            .toArray(byte[][]::new);

    private final JsonBytes json;
    private final long[] createdAt;
    private final TextColumn ids;
    private final TextColumn texts;
    private final TextColumn languages;
    private final TextColumn authors;
    private final TextColumn originals;
    private final TextColumn extras;
    private final TextColumn topics;

    public TweetJson(Tweets tweets, JsonBytes json) {
        this.json = json;
        createdAt = tweets.createdAt();
        ids = tweets.column(Field.ID);
        texts = tweets.column(Field.TEXT);
        languages = tweets.column(Field.LANG);
        authors = tweets.column(Field.AUTHOR);
        originals = tweets.column(Field.RETWEET_OF);
        extras = tweets.column(Field.EXTRA);
        topics = tweets.column(Field.TOPICS);
    }

    /** Opens the object and writes its fields. The caller may add more, and closes it. */
    public void open(Scores scores, int row) {
        openWithId(row);
        writeText(row);
        json.raw(VERDICTS[scores.sentiments()[row]]).decimal(scores.scores()[row]);
        writeOptional(row);
    }

    public void openWithId(int row) {
        write(ID, ids, row);
    }

    public void writeText(int row) {
        write(TEXT, texts, row);
    }

    /** Writes the fields that not every tweet has. */
    public void writeOptional(int row) {
        if (createdAt[row] != Tweets.NO_TIME) {
            json.raw(CREATED_AT).time(createdAt[row]);
        }
        writeIfFilled(LANG, languages, row);
        writeIfFilled(AUTHOR, authors, row);
        writeIfFilled(RETWEET_OF, originals, row);
        writeJsonIfFilled(TOPICS, topics, row);
        writeJsonIfFilled(EXTRA, extras, row);
    }

    private void writeJsonIfFilled(byte[] name, TextColumn column, int row) {
        if (column.length(row) > 0) {
            json.raw(name).raw(column.bytes(), column.start(row), column.end(row));
        }
    }

    private void writeIfFilled(byte[] name, TextColumn column, int row) {
        if (!column.isBlank() && column.length(row) > 0) {
            write(name, column, row);
        }
    }

    private void write(byte[] name, TextColumn column, int row) {
        json.raw(name).string(column.bytes(), column.start(row), column.end(row));
    }
}
