package dev.tweetstorm.tweets;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.text.Digest;
import dev.tweetstorm.tweets.text.TextColumn;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Cuts the records of one source into chunks. Where it cuts depends only on the records, unless {@link #flush} is
 * called, so a file read twice gives the same chunks. One thread at a time may use it.
 */
public final class ChunkBuilder {
    /** The most bytes that one record may take in its source. */
    public static final int MAX_RECORD_BYTES = 1 << 20;

    private static final int MAX_CHUNK_BYTES = 1 << 20;
    private static final int CUT_BYTES = 64 << 10;

    private final String source;
    private final InstantSource clock;
    private final Consumer<Chunk> out;
    private final TextColumn.Builder[] columns = new TextColumn.Builder[Field.ALL.size()];
    private final long[] createdAt = new long[Chunk.MAX_RECORDS];
    private final long[] positions = new long[Chunk.MAX_RECORDS];
    private final List<DeadLetter> rejected = new ArrayList<>();
    private final Digest digest = new Digest();
    private int size;
    private int skipped;
    private long bytes;
    private long arrivedAt;

    private long last = -1;
    private int item;
    private long seen;
    private String header = "";
    private LongSupplier identity = () -> last;

    public ChunkBuilder(String source, InstantSource clock, Consumer<Chunk> out) {
        this.source = source;
        this.clock = clock;
        this.out = out;
        Arrays.setAll(columns, i -> new TextColumn.Builder(Chunk.MAX_RECORDS));
    }

    /** A chunk of one text, for trying a model. */
    public static Chunk of(String text) {
        List<Chunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder("text", InstantSource.system(), chunks::add);
        builder.add(1, new Draft().set(Field.TEXT, text));
        builder.flush();
        return chunks.get(0);
    }

    public String source() {
        return source;
    }

    public long recordsSeen() {
        return seen;
    }

    /** Sets what stands for the position in the id of a tweet that has none. A source whose order can change needs this. */
    public void identifyBy(LongSupplier identity) {
        this.identity = identity;
    }

    /** For a table: its header's line, without which a rejected row could not be read again. */
    public void under(String header) {
        this.header = header;
    }

    /** Adds a tweet. One with no id gets one from its source, position and text. */
    public void add(long position, Draft tweet) {
        enter(position);
        if (!tweet.has(Field.ID)) {
            int text = Field.TEXT.ordinal();
            digest.add(source)
                    .add(identity.getAsLong())
                    .add(item)
                    .add(tweet.arrays[text], tweet.offsets[text], tweet.lengths[text]);
            tweet.set(Field.ID, digest.finish());
        }
        for (int field = 0; field < columns.length; field++) {
            columns[field].put(size, tweet.arrays[field], tweet.offsets[field], tweet.lengths[field]);
            bytes += tweet.lengths[field];
        }
        createdAt[size] = tweet.createdAt;
        positions[size++] = position;
        flushIfFull();
    }

    /** Adds a dead letter, which keeps the whole record up to the size limit and its start beyond that. */
    public void reject(long position, Cause cause, String message, PostIdentity post, byte[] raw, int from, int to) {
        enter(position);
        boolean cut = to - from > MAX_RECORD_BYTES;
        int length = cut ? CUT_BYTES : to - from;
        // ISO-8859-1 maps each byte to one character, so the bytes of another encoding can be had back.
        String text = new String(raw, from, length, cause == Cause.NOT_UTF8 ? ISO_8859_1 : UTF_8);
        rejected.add(new DeadLetter(source, position, item, cause, message, header, text, cut, post));
        bytes += length + header.length();
        flushIfFull();
    }

    /** Counts a record that is not a post. */
    public void skip(long position) {
        enter(position);
        skipped++;
        flushIfFull();
    }

    /** Returns whether a part-filled chunk is waiting. */
    public boolean isHolding() {
        return records() > 0;
    }

    /** Sends the part-filled chunk if its first record has waited this long. */
    public void flushIfOlderThan(Duration age) {
        if (clock.millis() - arrivedAt >= age.toMillis()) {
            flush();
        }
    }

    public void flush() {
        if (!isHolding()) {
            return;
        }
        List<TextColumn> taken =
                Arrays.stream(columns).map(column -> column.take(size)).toList();
        Tweets tweets = new Tweets(taken, Arrays.copyOf(createdAt, size), Arrays.copyOf(positions, size));
        Chunk chunk = new Chunk(0, new Origin(source), arrivedAt, 0, tweets, List.copyOf(rejected), skipped);
        size = 0;
        skipped = 0;
        bytes = 0;
        rejected.clear();
        out.accept(chunk);
    }

    private int records() {
        return size + rejected.size() + skipped;
    }

    private void enter(long position) {
        if (!isHolding()) {

            arrivedAt = clock.millis();
        }
        item = position == last ? item + 1 : 0;
        last = position;
        seen++;
    }

    private void flushIfFull() {
        if (records() == Chunk.MAX_RECORDS || bytes >= MAX_CHUNK_BYTES) {
            flush();
        }
    }
}
