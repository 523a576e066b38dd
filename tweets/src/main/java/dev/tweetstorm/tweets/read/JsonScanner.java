package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.ChunkBuilder;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Finds where a JSON value ends, by its quotes and brackets alone, without consuming it. */
final class JsonScanner {
    static final int MAX_DEPTH = 64;

    /** A page of Twitter's API must be held whole, because its authors and retweets follow its tweets. */
    static final int MAX_PAGE_BYTES = 8 << 20;

    /** The names of arrays of posts, which are read an element at a time. */
    static final List<String> LISTS = List.of("tweets", "statuses", "posts", "feed", "records", "orderedItems");

    private static final int SEARCHED_BYTES = 64 << 10;

    enum Outcome {
        WHOLE,
        /** It is a batch, and the scan has stopped just inside its array of tweets. */
        BATCH,
        BROKEN,
        /** It is past the limit, and {@link #dropRest} will move past it. */
        TOO_LARGE
    }

    private final ByteWindow in;
    private int end;
    private int depth;
    private int limit;
    private int previous;
    private boolean inString;
    private boolean multiline;
    private int keyStart;
    private boolean hasText;
    private boolean dropping;
    private @Nullable JsonPosts searcher;

    JsonScanner(ByteWindow in) {
        this.in = in;
    }

    int end() {
        return end;
    }

    /** Returns the size limit that applied to the last value. */
    int limit() {
        return limit;
    }

    boolean isMultiline() {
        return multiline;
    }

    /** Scans a value, or at depth 1 the rest of an object. */
    Outcome scan(int startDepth) throws IOException {
        return scan(startDepth, null);
    }

    /** Returns the depth at which the scan stopped. */
    int depth() {
        return depth;
    }

    /** @param posts if given, the scan stops in the first array of posts, at any depth and under any name */
    Outcome scan(int startDepth, @Nullable JsonPosts posts) throws IOException {
        searcher = posts;
        depth = startDepth;
        limit = ChunkBuilder.MAX_RECORD_BYTES;
        previous = ',';
        inString = false;
        multiline = false;
        hasText = startDepth > 0;
        dropping = false;
        return resume();
    }

    void dropRest() throws IOException {
        dropping = true;
        do {
            in.advance(end);
        } while (resume() == Outcome.TOO_LARGE);
        in.advance(end);
    }

    private Outcome resume() throws IOException {
        for (end = 0; end <= limit; ) {
            if (inString && !passString()) {
                return end > limit ? Outcome.TOO_LARGE : Outcome.BROKEN;
            }
            int b = in.peek(end);
            if (depth == 0 && end > 0 && (b < 0 || b == ',' || b == ']' || ByteWindow.isLineEnd(b))) {
                return Outcome.WHOLE;
            }
            if (b < 0 || isLost(b)) {
                return Outcome.BROKEN;
            }
            end++;
            if (b == '"') {
                inString = true;
                keyStart = end;
            } else if (b == ':' && depth == 1 && !dropping) {
                hasText |= in.matches(keyStart, "text\"");
            } else if (b == '{' || b == '[') {
                depth++;
                if (previous == ':' && ((depth == 2 && opensBatch(b == '[')) || (b == '[' && opensPosts()))) {
                    return Outcome.BATCH;
                }
            } else if ((b == '}' || b == ']') && --depth <= 0) {
                return end > limit ? Outcome.TOO_LARGE : Outcome.WHOLE;
            }
            multiline |= ByteWindow.isLineEnd(b);
            previous = ByteWindow.isSpace(b) ? previous : b;
        }
        return Outcome.TOO_LARGE;
    }

    /** Returns whether this byte shows that the value was cut off, and that the scan has run into the next record. */
    private boolean isLost(int b) {
        if (dropping && (depth == 0 || (!multiline && ByteWindow.isLineEnd(b)))) {
            return true;
        }
        return multiline && (depth > MAX_DEPTH || (b == '{' && previous != ':' && previous != ',' && previous != '['));
    }

    private boolean opensBatch(boolean isArray) throws IOException {
        if (dropping || hasText) {
            return false;
        }
        if (in.matches(keyStart, "data\"")) {
            limit = MAX_PAGE_BYTES;
        }
        for (int i = 0; isArray && i < LISTS.size(); i++) {
            // The later names are common, so they count only if an object follows.
            if (in.matches(keyStart, LISTS.get(i) + "\"")) {
                return i < 2 || in.peek(in.afterSpace(end, limit)) == '{';
            }
        }
        return false;
    }

    private boolean opensPosts() throws IOException {
        if (searcher == null || dropping || in.peek(in.afterSpace(end, limit)) != '{') {
            return false;
        }
        in.readAhead(end + SEARCHED_BYTES);
        String key = new String(in.bytes(), in.start() + keyStart, end - keyStart, UTF_8);
        int from = in.start() + end - 1;
        return searcher.startsWithPosts(
                StringUtils.substringBefore(key, '"'), in.bytes(), from, Math.min(in.end(), from + SEARCHED_BYTES));
    }

    /** Returns whether the last value, which was too large, may be a document that has posts in it, and is not a post or a page. */
    boolean mayHoldPosts() {
        return !hasText && limit == ChunkBuilder.MAX_RECORD_BYTES;
    }

    private boolean passString() throws IOException {
        int i = in.pass(end, '"', '\\');
        for (int b; i <= limit && (b = in.peek(i)) >= 0 && !ByteWindow.isLineEnd(b); i = in.pass(i + 1, '"', '\\')) {
            if (b == '"') {
                end = i + 1;
                inString = false;
                return true;
            }
            if (b == '\\' && in.peek(i + 1) >= ' ') {
                i++;
            }
        }
        end = i;
        return false;
    }
}
