package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.Utf8;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Reads the rows of a table. A row that cannot be split costs its first line only. */
final class CsvReader {
    private final ByteWindow in;
    private final CsvLayout layout;
    private final Columns columns;
    private final Records out;
    private final CsvRow row;
    private final int text;
    private final KeptCells types;
    private final UnaryOperator<String> cells;
    private final DamagedIds ids = new DamagedIds();

    CsvReader(ByteWindow in, CsvLayout layout, Records out) {
        this.in = in;
        this.layout = layout;
        this.out = out;
        columns = layout.columns();
        row = new CsvRow(in, layout.separator());
        text = columns.of(Role.TEXT);
        types = new KeptCells(layout.separator() == ';');
        cells = name -> row.get(columns.place(name));
    }

    void read() throws IOException {
        checkHeader();
        int width = columns.names().size();
        if (columns.kept().length > 0) {
            lookAhead(width);
        }
        while (in.peek(0) >= 0) {
            if (ByteWindow.isLineEnd(in.peek(0))) {
                in.advance(1);
                continue;
            }
            out.at(in.line());
            switch (row.split(0, width)) {
                case OK -> readRow();
                case BAD_QUOTE -> {
                    if (row.splitLoosely(width, text)) {
                        out.noticeOnce(
                                "quotes",
                                "the quotes inside a quoted text are not doubled; they are taken as part of it");
                        readRow();
                    } else {
                        rejectLine("a quote is not closed, or one inside a quoted cell is not doubled");
                    }
                }
                case TOO_MANY_CELLS ->
                    rejectLine(
                            "the row has more than " + width + " cells; a cell that holds the separator needs quotes");
                case TOO_LARGE -> rejectLine(Records.TOO_LARGE);
            }
        }
    }

    private void checkHeader() {
        List<String> missing = columns.missing(out.options);
        if (!missing.isEmpty()) {
            throw new UserException(out.source() + " has no column '" + missing.get(0) + "'; it has "
                    + String.join(", ", columns.names()));
        }
        if (columns.ambiguity() != null) {
            throw new UserException(out.source() + ": " + columns.ambiguity());
        }
        in.advance(layout.headerStart());
        if (in.line() > 1) {
            out.at(in.line());
            out.noticeOnce("header", "taking this line as the header, and passing over those above it");
        }
        int length = layout.dataStart() - layout.headerStart();
        String header = columns.format().equals(TableFormat.SENTIMENT140)
                ? ""
                : new String(in.bytes(), in.start(), length, UTF_8);
        out.under(header);
        row.follow(header);
        in.advance(length);
    }

    private void rejectLine(String message) throws IOException {
        out.rejectAndAdvance(Cause.MALFORMED, message, in, in.lineEnd(0, ChunkBuilder.MAX_RECORD_BYTES));
    }

    private void readRow() throws IOException {
        if (!Utf8.isValid(in.bytes(), in.start(), in.start() + row.end())) {
            out.rejectAndAdvance(Cause.NOT_UTF8, Records.NOT_UTF8, in, row.end());
            return;
        }
        if (row.isBlank(text) && row.filled() > 0) {
            out.rejectAndAdvance(
                    Cause.NO_TEXT,
                    "the row has nothing in column '" + columns.names().get(text) + "'",
                    in,
                    row.end());
            return;
        }
        if (!row.isBlank(text) && !repeatsHeader()) {
            survey();
            if (!fillDraft(out.begin())) {
                out.skip();
            } else if (!out.add()) {
                out.rejectDraft("the row has no text", in.bytes(), in.start(), in.start() + row.end());
            }
        }
        if (row.isMultiline()) {
            in.advance(row.end());
        } else {
            in.advanceInLine(row.end());
        }
    }

    private void survey() {
        if (out.survey.wantsMore()) {
            String tool = columns.format().name();
            out.survey.saw(
                    tool.isEmpty() ? "a table" : "a table of " + tool,
                    columns.used(),
                    columns.names(),
                    name -> cells.apply(Role.normal(name)),
                    out.options);
        }
    }

    /** Files that were joined end to end have a header at each seam. */
    private boolean repeatsHeader() {
        int id = columns.of(Role.ID);
        if (columns.names().size() == 1 || (!row.isBlank(id) && row.isDigits(id))) {
            return false;
        }
        return IntStream.range(0, columns.names().size()).allMatch(cell -> row.get(cell)
                .replace("\uFEFF", "")
                .strip()
                .equals(columns.names().get(cell)));
    }

    /** False if the row is to be skipped. */
    private boolean fillDraft(Draft draft) {
        row.copy(text, draft, Field.TEXT);
        int id = columns.of(Role.ID);
        if (!row.isBlank(id)) {
            if (row.isDigits(id)) {
                row.copy(id, draft, Field.ID);
                if (row.isZeroed(id, ids)) {
                    out.damagedId(row.get(id), row.get(columns.address()));
                }
            } else {
                // pandas writes whole numbers as 12.0 in a column that has a gap.
                String value = row.get(id).strip();
                out.id(
                        value.endsWith(".0") && value.matches("\\d{1,15}\\.0")
                                ? value.substring(0, value.length() - 2)
                                : value,
                        row.get(columns.address()));
            }
        }
        if (!row.isBlank(columns.of(Role.DATE))) {
            out.date(columns.date(row::get));
        }
        setIfFilled(draft, Field.AUTHOR, Role.AUTHOR);
        setIfFilled(draft, Field.LANG, Role.LANG);
        setIfFilled(draft, Field.LABEL, Role.LABEL);

        if (columns.kept().length > 0) {
            ObjectNode kept = JsonNodeFactory.instance.objectNode();
            for (int cell : columns.kept()) {

                types.put(kept, keptName(cell), row.get(cell));
            }
            out.keep(kept);
        }
        return columns.format().mend().apply(draft, cells);
    }

    private String keptName(int cell) {
        String name = columns.names().get(cell);
        return name.isEmpty() || columns.names().indexOf(name) < cell ? "column" + (cell + 1) : name;
    }

    /** Only at the rows that have been read in already, as a pipe may be slow. */
    private void lookAhead(int width) throws IOException {
        int last = in.end() - in.start() - 1;
        while (last > 0 && !ByteWindow.isLineEnd(in.peek(last))) {
            last--;
        }
        for (int at = 0; at < last && row.split(at, width) == CsvRow.Outcome.OK; at = row.end() + 1) {
            for (int cell : columns.kept()) {
                types.look(keptName(cell), row.get(cell));
            }
        }
    }

    private void setIfFilled(Draft draft, Field field, Role role) {
        if (!row.isBlank(columns.of(role))) {
            draft.set(field, cell(role));
        }
    }

    private String cell(Role role) {
        return row.get(columns.of(role)).strip();
    }
}
