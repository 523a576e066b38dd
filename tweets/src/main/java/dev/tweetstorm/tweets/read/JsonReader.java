package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.PostIdentity;
import java.io.IOException;

/**
 * Reads JSON objects, be they one to a line, pretty-printed, in an array or in a {@code {"tweets": [...]}} batch. Arrays
 * and batches are read an element at a time, so their length costs no memory.
 */
final class JsonReader {
    private static final int LIMIT = ChunkBuilder.MAX_RECORD_BYTES;
    private static final long CLOSED = -1;

    private final ByteWindow in;
    private final Records out;
    private final JsonPosts posts;
    private final JsonScanner scanner;
    private final boolean positionsAreLines;
    private long arrayOpenedOn = CLOSED;
    private long batchOpenedOn = CLOSED;
    private boolean expectsElement;
    private int indent;

    /** The depth of the object around the open batch, if that was found by searching a document too large to hold, or else 0. */
    private int foundAtDepth;

    JsonReader(ByteWindow in, Records out, JsonPosts posts, boolean positionsAreLines) {
        this.in = in;
        this.out = out;
        this.posts = posts;
        this.positionsAreLines = positionsAreLines;
        scanner = new JsonScanner(in);
    }

    /** Returns whether an object, or an array of objects, starts at this offset. */
    static boolean startsAt(ByteWindow in, int offset) throws IOException {
        int at = in.afterSpace(offset, offset + LIMIT);
        int next = in.peek(at) == '[' ? in.peek(in.afterSpace(at + 1, at + LIMIT)) : -1;
        return in.peek(at) == '{' || next == '{' || next == ']';
    }

    void read() throws IOException {
        for (int b; (b = in.peek(0)) >= 0; ) {
            boolean contained = arrayOpenedOn != CLOSED || batchOpenedOn != CLOSED;
            if (ByteWindow.isSpace(b) || b == ',' || b == ';') {
                indent = ByteWindow.isLineEnd(b) ? 0 : indent + 1;
                expectsElement |= b == ',';
                in.advance(1);
                continue;
            }
            if (positionsAreLines) {
                out.at(in.line());
            }
            if (b == 0xEF && in.matches(1, "\u00BB\u00BF")) {
                // Files that were joined end to end have a byte-order mark at each seam.
                in.advanceInLine(3);
            } else if (b == ']' && contained) {
                close();
            } else if (b == '[' && !contained && startsAt(in, 0)) {
                arrayOpenedOn = in.line();
                in.advanceInLine(1);
            } else if (b == '{' || contained) {
                readValue();
            } else {
                rejectAndAdvance(JsonPosts.NOT_AN_OBJECT, in.lineEnd(0, LIMIT));
            }
        }
        batchOpenedOn = reportIfOpen(batchOpenedOn);
        arrayOpenedOn = reportIfOpen(arrayOpenedOn);
    }

    private void readValue() throws IOException {
        if (!expectsElement) {
            batchOpenedOn = reportIfOpen(batchOpenedOn);
        }
        expectsElement = false;
        int end = posts.readIfFlat(in.bytes(), in.start(), in.end());
        if (end >= 0) {
            in.advanceInLine(end - in.start());
            return;
        }
        JsonScanner.Outcome outcome = scanner.scan(0);
        boolean isSearched =
                outcome == JsonScanner.Outcome.TOO_LARGE && batchOpenedOn == CLOSED && scanner.mayHoldPosts();
        switch (isSearched ? scanner.scan(0, posts) : outcome) {
            case WHOLE -> {
                posts.read(
                        in.bytes(),
                        in.start(),
                        in.start() + scanner.end(),
                        batchOpenedOn != CLOSED && foundAtDepth > 0);
                if (scanner.isMultiline()) {
                    in.advance(scanner.end());
                } else {
                    in.advanceInLine(scanner.end());
                }
            }
            case BATCH -> {
                batchOpenedOn = reportIfOpen(batchOpenedOn);
                openBatch(isSearched);
            }
            case TOO_LARGE -> {
                posts.reject(Cause.TOO_LARGE, Records.tooLarge(scanner.limit()), in.copy(scanner.end()));
                scanner.dropRest();
            }
            case BROKEN -> rejectBroken();
        }
    }

    private void openBatch(boolean isSearched) {
        in.advance(scanner.end());
        batchOpenedOn = in.line();
        expectsElement = true;
        foundAtDepth = isSearched ? scanner.depth() - 1 : 0;
    }

    private void close() throws IOException {
        in.advanceInLine(1);
        if (batchOpenedOn == CLOSED) {
            arrayOpenedOn = CLOSED;
            return;
        }
        batchOpenedOn = CLOSED;
        JsonScanner.Outcome rest = foundAtDepth > 0 ? scanner.scan(foundAtDepth, posts) : scanner.scan(1);
        if (rest == JsonScanner.Outcome.WHOLE) {
            in.advance(scanner.end());
        } else if (rest == JsonScanner.Outcome.BATCH) {
            openBatch(true);
        } else {
            rejectBroken();
        }
    }

    /** Rejects the line or, for a pretty-printed object, all lines up to the next object. */
    private void rejectBroken() throws IOException {
        int end = in.lineEnd(0, LIMIT);
        boolean pretty = in.peek(0) == '{' && in.afterSpace(1, end) == end;
        while (pretty && end <= LIMIT && in.peek(end) >= 0) {
            int next = end + 1;
            int first = next;
            while (first <= LIMIT && (in.peek(first) == ' ' || in.peek(first) == '\t')) {
                first++;
            }
            if (in.peek(first) == '{' ? first - next <= indent : in.peek(first) == ']' && first - next < indent) {
                break;
            }
            end = in.lineEnd(first, LIMIT);
        }
        // What was opened on this line would have closed on it.
        arrayOpenedOn = arrayOpenedOn == in.line() && !pretty ? CLOSED : arrayOpenedOn;
        batchOpenedOn = batchOpenedOn == in.line() && !pretty ? CLOSED : batchOpenedOn;
        rejectAndAdvance("the JSON is cut short, or a quote or a bracket in it is not closed", end);
    }

    private void rejectAndAdvance(String message, int length) throws IOException {
        out.rejectAndAdvance(Cause.MALFORMED, message, posts.identify(in.copy(length)), in, length);
    }

    private long reportIfOpen(long openedOn) {
        if (openedOn != CLOSED) {
            String which = positionsAreLines ? "that starts on line " + openedOn : "in this message";
            String message = "the array " + which + " is never closed, so its end may be missing";
            out.reject(Cause.MALFORMED, message, PostIdentity.UNKNOWN, new byte[0]);
        }
        return CLOSED;
    }
}
