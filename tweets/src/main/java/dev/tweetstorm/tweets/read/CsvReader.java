package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.PostIdentity;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.FormulaGuard;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Reads the rows of a table. A row that cannot be split costs its first line only. */
final class CsvReader {
    private static final int LOOKED_AT_BYTES = 1 << 16;

    private final ByteWindow in;
    private final CsvLayout layout;
    private final Columns columns;
    private final Records out;
    private final CsvRow row;
    private final int text;
    private final int retweetOf;
    private final Role[] copied;
    private final KeptCells types;
    private final UnaryOperator<String> cells;
    private final DamagedIds ids = new DamagedIds();

    /** This says whether the header is one that our own commands write, and no text has shown that the formulas are not guarded. */
    private boolean mayBeGuarded;

    private final boolean isOwn;

    CsvReader(ByteWindow in, CsvLayout layout, Records out) {
        this.in = in;
        this.layout = layout;
        this.out = out;
        columns = layout.columns();
        row = new CsvRow(in, layout.separator());
        text = columns.of(Role.TEXT);
        retweetOf = columns.names().indexOf("retweetOf");
        copied = Role.COPIED.stream()
                .filter(role -> role != Role.AUTHOR && columns.of(role) != Columns.NONE)
                .toArray(Role[]::new);
        types = new KeptCells(layout.separator() == ';');
        cells = name -> row.get(columns.place(name));
        isOwn = columns.names().containsAll(List.of("text", "sentiment", "score"));
        mayBeGuarded = isOwn
                || TableFormat.hasOnlyOwnNames(
                        columns.names().stream().map(Role::normal).toList());
    }

    void read() throws IOException {
        checkHeader();
        int width = columns.names().size();
        lookAhead(width);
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
        List<String> missing =
                out.options.named().stream().filter(name -> !columns.has(name)).toList();
        out.detected.unseen(out.options).forEach(out.detected::found);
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
        int length = in.lineEnd(0, ChunkBuilder.MAX_RECORD_BYTES);
        List<String> certain = RaggedRow.certainCells(new String(in.bytes(), in.start(), length, UTF_8), row, columns);
        out.rejectAndAdvance(Cause.MALFORMED, message, identify(certain), in, length);
    }

    private void rejectRow(Cause cause, String message) throws IOException {
        List<String> all = IntStream.range(0, row.count()).mapToObj(row::get).toList();
        out.rejectAndAdvance(cause, message, identify(all), in, row.end());
    }

    /** Finds the id and the author of a row that is rejected, from as many of its first cells as are known. */
    private PostIdentity identify(List<String> known) {
        IntFunction<String> cell = place ->
                place < 0 || place >= known.size() ? "" : known.get(place).strip();
        UnaryOperator<String> plain = value -> mayBeGuarded ? FormulaGuard.remove(value) : value;
        Draft draft = out.begin().set(Field.AUTHOR, plain.apply(cell.apply(columns.of(Role.AUTHOR))));
        setId(plain.apply(cell.apply(columns.of(Role.ID))), cell.apply(columns.of(Role.URL)));
        out.address(cell.apply(columns.address()));
        columns.format().fixup().apply(draft, name -> cell.apply(columns.place(name)));
        return known.size() == columns.names().size()
                ? out.identity()
                : out.identity().inPart();
    }

    private void readRow() throws IOException {
        if (!Utf8.isValid(in.bytes(), in.start(), in.start() + row.end())) {
            rejectRow(Cause.NOT_UTF8, Records.NOT_UTF8);
            return;
        }
        if (row.isBlank(text) && row.filled() > 0) {
            rejectRow(
                    Cause.NO_TEXT,
                    "the row has nothing in column '" + columns.names().get(text) + "'");
            return;
        }
        if (!row.isBlank(text) && !repeatsHeader()) {
            detectFormat();
            if (!fillDraft(out.begin())) {
                out.skip();
            } else if (!out.add()) {
                out.rejectDraft("the row has no text", in.copy(row.end()));
            }
        }
        if (row.isMultiline()) {
            in.advance(row.end());
        } else {
            in.advanceInLine(row.end());
        }
    }

    private void detectFormat() {
        if (out.detected.wantsMore()) {
            String tool = columns.format().name();
            out.detected.saw(
                    tool.isEmpty() ? "a table" : "a table of " + tool,
                    columns.used(),
                    columns.unusedCandidates(),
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

    /** Returns false if the row is to be skipped. */
    private boolean fillDraft(Draft draft) {
        if (mayBeGuarded && row.first(text) < 'A') {
            mayBeGuarded = !FormulaGuard.isMissing(row.get(text));
            draft.set(Field.TEXT, unguarded(text));
        } else {
            row.copy(text, draft, Field.TEXT);
        }
        int id = columns.of(Role.ID);
        if (!row.isBlank(id)) {
            if (row.isDigits(id) && row.last(id) != '0') {
                ids.passWhole();
                row.copy(id, draft, Field.ID);
            } else {
                setId(unguarded(id).strip(), row.get(columns.of(Role.URL)));
            }
        }
        if (!row.isBlank(columns.of(Role.AUTHOR))) {
            draft.set(Field.AUTHOR, unguarded(columns.of(Role.AUTHOR)).strip());
        }
        if (columns.address() != Columns.NONE) {
            out.address(row.get(columns.address()).strip());
        }
        if (!row.isBlank(retweetOf)) {
            draft.set(Field.RETWEET_OF, unguarded(retweetOf).strip());
        }
        if (!row.isBlank(columns.of(Role.DATE))) {
            out.date(columns.date(row::get));
        }
        for (Role role : copied) {
            if (!row.isBlank(columns.of(role))) {
                draft.set(role.field(), role.clean(unguarded(columns.of(role)).strip()));
            }
        }

        if (columns.kept().length > 0) {
            ObjectNode kept = JsonNodeFactory.instance.objectNode();
            for (int cell : columns.kept()) {

                types.put(kept, columns.keptName(cell), unguarded(cell));
            }
            out.keep(kept);
        }
        out.unescape();
        return columns.format().fixup().apply(draft, cells);
    }

    private void setId(String cell, String address) {
        String id = isOwn ? cell : DamagedIds.unquoted(cell);
        if (id.length() >= DamagedIds.LONG_ID && StringUtils.isNumeric(id)) {
            boolean isDamaged = ids.isZeroed(id, out.draft.get(Field.TEXT))
                    || (DamagedIds.endsInZeros(id) && DamagedIds.in(address, id).isPresent());
            if (isDamaged) {
                out.damagedId(id, address);
            } else {
                out.draft.set(Field.ID, id);
            }
        } else {
            // pandas writes whole numbers as 12.0 in a column that has a gap.
            out.id(id.endsWith(".0") && id.matches("\\d{1,15}\\.0") ? id.substring(0, id.length() - 2) : id, address);
        }
    }

    /** We quote every cell that we guard. A file with our scores is ours even after a spreadsheet has dropped the quotes. */
    private String unguarded(int cell) {
        return mayBeGuarded && (isOwn || row.isQuoted(cell)) ? FormulaGuard.remove(row.get(cell)) : row.get(cell);
    }

    /** Judges the columns by the rows that have been read in already, as a pipe may be slow. */
    private void lookAhead(int width) throws IOException {
        int last = Math.min(in.end() - in.start(), LOOKED_AT_BYTES) - 1;
        while (last > 0 && !ByteWindow.isLineEnd(in.peek(last))) {
            last--;
        }
        for (int at = 0; at < last; at = row.end() + 1) {
            if (row.split(at, width) != CsvRow.Outcome.OK) {
                return;
            }
            for (int cell : columns.kept()) {
                types.look(columns.keptName(cell), row.get(cell));
            }
            String id = row.get(columns.of(Role.ID)).strip();
            if (id.length() >= DamagedIds.LONG_ID && StringUtils.isNumeric(id)) {
                ids.look(id, row.get(text));
            }
            mayBeGuarded = mayBeGuarded && !FormulaGuard.isMissing(row.get(text));
        }
    }
}
