package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.ChunkBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How a table is laid out: its separator, its columns, and the offsets of its first row and its header. */
record CsvLayout(int separator, Columns columns, int dataStart, int headerStart) {
    /** A header may have this many lines of title above it. */
    static final int TITLE_LINES = 20;

    /** The sample of a table's rows is taken from this many bytes. */
    static final int SAMPLE_BYTES = 256 << 10;

    private static final int[] SEPARATORS = {',', '\t', ';', '|'};

    /** Returns the offset of the next line that is not empty, or -1. It reads no further, as a pipe may be slow. */
    static int nextLine(ByteWindow in, int previous) throws IOException {
        int limit = 2 * ChunkBuilder.MAX_RECORD_BYTES;
        int at = previous < 0 ? 0 : in.lineEnd(previous, limit);
        while (at < limit && ByteWindow.isLineEnd(in.peek(at))) {
            at++;
        }
        return at >= limit || in.peek(at) < 0 ? -1 : at;
    }

    /** Finds the first line that is a header with a text column, or that a tool's format knows. */
    static Optional<CsvLayout> find(ByteWindow in, ReadOptions options) throws IOException {
        CsvLayout oneColumn = null;
        int firstWide = -1;
        for (int line = 0, at = nextLine(in, -1); line <= TITLE_LINES && at >= 0; line++, at = nextLine(in, at)) {
            CsvRow row = widest(in, at);
            List<String> cells = cellsOf(row);

            firstWide = firstWide < 0 && row.filled() > 2 ? at : firstWide;
            if (Sentiment140.isRow(cells)) {
                return Optional.of(new CsvLayout(
                        row.separator(),
                        new Columns(Sentiment140.COLUMNS, TableFormat.SENTIMENT140, options, Findings.NONE),
                        firstWide < 0 ? at : firstWide,
                        0));
            }
            Columns columns = new Columns(cells, options);
            if (columns.of(Role.TEXT) == Columns.NONE) {
                continue;
            }
            if (row.filled() > 1 && (oneColumn == null || columns.of(Role.ID) != Columns.NONE || isTitle(oneColumn))) {
                return Optional.of(new CsvLayout(row.separator(), columns, row.end(), at));
            }
            // A lone "Tweets" is the header only if no better one follows.
            if (oneColumn == null || isTitle(oneColumn)) {
                oneColumn =
                        new CsvLayout(row.count() == 1 ? CsvRow.NO_SEPARATOR : row.separator(), columns, row.end(), at);
            }
        }
        return Optional.ofNullable(oneColumn);
    }

    /** Returns the first rows that can be split, from the bytes that have been read in. */
    Sample sample(ByteWindow window) throws IOException {
        int length = Math.min(window.end() - window.start(), dataStart + SAMPLE_BYTES);
        boolean isWhole = window.hasEnded() && length == window.end() - window.start();
        ByteWindow in = new ByteWindow(window.copy(length));
        CsvRow row = new CsvRow(in, separator);
        int width = columns.names().size();
        List<List<String>> rows = new ArrayList<>();
        for (int at = dataStart, tried = 0;
                at < length && tried < 2 * Sample.MOST_ROWS && rows.size() < Sample.MOST_ROWS; ) {
            if (ByteWindow.isLineEnd(in.peek(at))) {
                at++;
                continue;
            }
            tried++;
            if (row.split(at, width) != CsvRow.Outcome.OK) {
                at = in.lineEnd(at, length);
                continue;
            }
            List<String> cells = IntStream.range(0, width)
                    .mapToObj(cell -> row.get(cell).strip())
                    .toList();
            if ((isWhole || row.end() < length) && row.filled() > 0 && !cells.equals(columns.names())) {
                rows.add(cells);
            }
            at = row.end();
        }
        return new Sample(columns.names(), rows);
    }

    CsvLayout with(Findings findings, ReadOptions options) {
        return new CsvLayout(
                separator, new Columns(columns.names(), columns.format(), options, findings), dataStart, headerStart);
    }

    private static boolean isTitle(CsvLayout layout) {
        String name = layout.columns.names().get(layout.columns.of(Role.TEXT));
        return name.equalsIgnoreCase("tweets") || (Role.TEXT.rank(Role.normal(name)) < 0 && Role.TEXT.fit(name) >= 0);
    }

    /** Splits a line with the separator that makes it a Sentiment140 row, or else with the one that gives the most cells. */
    private static CsvRow widest(ByteWindow in, int at) throws IOException {
        CsvRow widest = new CsvRow(in, CsvRow.NO_SEPARATOR);

        for (int separator : SEPARATORS) {
            CsvRow row = new CsvRow(in, separator);
            if (row.split(at, CsvRow.MAX_CELLS) == CsvRow.Outcome.OK) {
                if (Sentiment140.isRow(cellsOf(row))) {
                    return row;
                }
                widest = row.count() > widest.count() ? row : widest;
            }
        }
        return widest;
    }

    private static List<String> cellsOf(CsvRow row) {
        return IntStream.range(0, row.count())
                .mapToObj(cell -> row.get(cell).strip())
                .toList();
    }
}
