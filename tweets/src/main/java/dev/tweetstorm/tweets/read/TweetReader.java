package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.PostIdentity;
import dev.tweetstorm.tweets.faults.Excerpt;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Reads the tweets of one source, in any format, into chunks. Only one thread may use it. */
public final class TweetReader {
    /** This says how long a part-filled chunk waits for a slow source. Each chunk becomes a record, which costs the database whatever its size. */
    public static final Duration LINGER = Duration.ofMillis(15);

    /** The size limit of a message, such as a batch of tweets in one Kafka record. */
    public static final int MAX_MESSAGE_BYTES = 64 << 20;

    private final ChunkBuilder chunks;
    private final Records records;
    private final JsonPosts posts;

    /** Warnings, such as about a date that was left out, go to {@code notices}, each kind once. */
    public TweetReader(ChunkBuilder chunks, ReadOptions options, Consumer<String> notices) {
        this(chunks, options, notices, new DetectedFormat(), Account.NONE);
    }

    /** The cause of the error for a file that is not a table of posts at all. */
    public static final class NoPosts extends Exception {}

    public TweetReader(
            ChunkBuilder chunks,
            ReadOptions options,
            Consumer<String> notices,
            DetectedFormat detected,
            Account account) {
        this.chunks = chunks;
        records = new Records(chunks, options, notices, detected, account);
        posts = new JsonPosts(records);
    }

    /** Reads JSON or a table to its end. {@link TweetFile} unpacks containers. */
    public void readFile(InputStream raw) throws IOException {
        readFile(raw, false);
    }

    /** @param mayBeSlow whether to judge the columns by the records that have arrived, and not to wait for a whole sample */
    public void readFile(InputStream raw, boolean mayBeSlow) throws IOException {
        try {
            ByteWindow in = new ByteWindow(asUtf8(raw));
            in.advance(afterScriptPrefix(in));
            Optional<CsvLayout> layout =
                    JsonReader.startsAt(in, 0) ? Optional.empty() : CsvLayout.find(in, records.options);
            if (layout.isPresent()) {
                readTable(in, layout.get(), mayBeSlow);
            } else {
                requireJson(in);
                readJson(in, mayBeSlow);
            }
        } catch (IOException e) {
            chunks.flush();
            throw e;
        }
        chunks.flush();
    }

    private void readTable(ByteWindow in, CsvLayout layout, boolean mayBeSlow) throws IOException {
        int limit = layout.dataStart() + CsvLayout.SAMPLE_BYTES;
        in.readAhead(mayBeSlow ? in.lineEnd(in.afterSpace(layout.dataStart(), limit), limit) : limit);
        records.follow(ColumnEvidence.of(layout.sample(in), layout.columns(), records));
        new CsvReader(in, layout.with(records.findings(), records.options), records).read();
    }

    private void readJson(ByteWindow in, boolean mayBeSlow) throws IOException {
        if (!mayBeSlow) {
            in.readAhead(JsonSampler.BYTES);
        } else if (in.peek(0) == '{') {
            // The sample needs the first record whole, which the reader would wait for too.
            new JsonScanner(in).scan(0);
        }
        Sample sample = JsonSampler.take(in, records.options);
        records.follow(ColumnEvidence.of(sample, new Columns(sample.names(), records.options), records));
        new JsonReader(in, records, posts, true).read();
    }

    /** Reads JSON from a connection until that ends. */
    public void readStream(InputStream connection) throws IOException {
        try {
            new JsonReader(new ByteWindow(new LingeringInput(connection, () -> chunks)), records, posts, true).read();
        } finally {
            chunks.flush();
        }
    }

    /** Reads the JSON in one message: a post, several, or a batch. One that holds nothing is skipped. The caller flushes. */
    public void readMessage(long position, byte[] message) {
        records.at(position);
        if (message.length > MAX_MESSAGE_BYTES) {
            posts.reject(
                    Cause.TOO_LARGE, "the message is past the limit of " + (MAX_MESSAGE_BYTES >> 20) + " MiB", message);
            return;
        }
        long before = chunks.recordsSeen();
        try {
            new JsonReader(new ByteWindow(message), records, posts, false).read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (chunks.recordsSeen() == before) {
            records.skip();
        }
    }

    /** Rejects a message that its source cannot convert to JSON. */
    public void rejectMessage(long position, String why, byte[] message) {
        Cause cause = Utf8.isValid(message, 0, message.length) ? Cause.MALFORMED : Cause.NOT_UTF8;
        chunks.reject(position, cause, why, PostIdentity.UNKNOWN, message, 0, message.length);
    }

    /** A Twitter archive's tweets.js is an array after an assignment. */
    private static int afterScriptPrefix(ByteWindow in) throws IOException {
        int at = 0;
        if (in.matches(0, "window.YTD.")) {
            while (at < 100 && in.peek(at) >= 0 && in.peek(at) != '[') {
                at++;
            }
        }
        return at;
    }

    private void requireJson(ByteWindow in) throws IOException {
        if (in.peek(in.afterSpace(0, ChunkBuilder.MAX_RECORD_BYTES)) < 0) {
            return;
        }
        for (int line = 0, at = CsvLayout.nextLine(in, -1);
                line <= CsvLayout.TITLE_LINES && at >= 0;
                line++, at = CsvLayout.nextLine(in, at)) {
            if (JsonReader.startsAt(in, at)) {
                return;
            }
        }
        if (in.matches(0, "\u00D0\u00CF\u0011\u00E0")) {
            throw new UserException(
                    records.source() + " is an old .xls workbook, or one with a password; save it as xlsx or CSV");
        }
        int end = in.lineEnd(0, 120);
        String first = new String(in.bytes(), in.start(), end, UTF_8)
                .replaceAll("\\p{Cntrl}", " ")
                .strip();
        String text = records.options.columns().getOrDefault(Role.TEXT, "text");
        throw new UserException(
                records.source() + ": expected JSON objects with \"" + text
                        + "\", Sentiment140 CSV, or a table with a column named " + text + " (name another with "
                        + Role.TEXT.flag() + ", and an encoding other than UTF-8 with --encoding), but it starts with "
                        + Excerpt.of(first),
                new NoPosts());
    }

    /** A byte-order mark names the encoding, whatever the options say. */
    private InputStream asUtf8(InputStream raw) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(raw)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset encoding = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : records.options.encoding();
        return encoding.equals(UTF_8)
                ? in
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(in, encoding))
                        .setCharset(UTF_8)
                        .get();
    }
}
