package dev.tweetstorm.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tweetstorm.tweets.read.files.Container;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Reads each visible sheet of a workbook as the CSV that it would be saved as, with its dates spelled out. */
final class Xlsx {
    /** The escape with which a workbook writes a character that XML cannot hold. */
    static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private static final String FORMAT = "a workbook";
    private static final Pattern OF_A_DATE = Pattern.compile("(?i)[dyh]|m.*s");

    private Xlsx() {}

    /** Refuses a part that is too large for the heap. Sheets are streamed, but shared strings and the rest are loaded whole. */
    static void requireRoom(String part, long bytes) throws IOException {
        long most = Runtime.getRuntime().maxMemory() / 4;
        if (bytes > most && !part.matches("xl/media/.*")) {
            throw new IOException("its " + part + " is past a quarter of the heap, which is " + (most >> 20)
                    + " MiB; save it as CSV, or raise the heap");
        }
    }

    static void read(Path file, Container.Contents out) throws IOException {
        boolean isOwn = isOwn(file);
        try (ReadableWorkbook workbook =
                Lines.guarded(FORMAT, () -> new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true)))) {
            List<Sheet> sheets = workbook.getSheets()
                    .filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE)
                    .toList();
            for (Sheet sheet : sheets) {
                try (Stream<Row> stream = Lines.guarded(FORMAT, sheet::openStream)) {
                    Iterator<Row> rows = stream.iterator();
                    List<String> header = isOwn && rows.hasNext()
                            ? rows.next().stream().map(Xlsx::text).toList()
                            : List.of();
                    Lines lines = new Lines(
                            FORMAT,
                            () -> !rows.hasNext() ? null : isOwn ? json(header, rows.next()) : line(rows.next()));
                    out.rows("xlsx", sheets.size() == 1 ? "" : sheet.getName(), out.limited(lines));
                }
            }
        }
    }

    /** Returns whether Tweetstorm wrote the workbook last. A spreadsheet program that saves it replaces the application's name. */
    private static boolean isOwn(Path file) throws IOException {
        try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(file.toFile())) {
            ZipEntry properties = zip.getEntry("docProps/app.xml");
            return properties != null
                    && new String(zip.getInputStream(properties).readNBytes(4_096), UTF_8)
                            .contains("<Application>" + XlsxTable.APPLICATION + "<");
        }
    }

    /** Our own workbooks have exact texts and times in UTC. Reading them as JSON avoids the guesses that CSV needs. */
    private static String json(List<String> header, Row row) {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        for (int column = 0; column < header.size(); column++) {
            Cell cell = row.getOptionalCell(column).orElse(null);
            fields.putNull(header.get(column));
            if (cell != null && cell.getValue() instanceof BigDecimal number) {
                fields.set(
                        header.get(column),
                        isDate(cell)
                                ? TextNode.valueOf(
                                        cell.asDate().toInstant(ZoneOffset.UTC).toString())
                                : DecimalNode.valueOf(new BigDecimal(
                                        number.stripTrailingZeros().toPlainString())));
            } else if (cell != null && cell.getValue() instanceof Boolean truth) {
                fields.put(header.get(column), truth);
            } else if (!text(cell).isEmpty()) {
                fields.put(header.get(column), text(cell));
            }
        }
        return fields.toString();
    }

    private static String line(Row row) {
        return row.stream()
                .map(Xlsx::text)
                .map(text -> text.isEmpty() ? "" : '"' + text.replace("\"", "\"\"") + '"')
                .collect(joining(","));
    }

    private static String text(@Nullable Cell cell) {
        if (cell == null || cell.getValue() == null || cell.getType() == CellType.ERROR) {
            return "";
        }
        if (!(cell.getValue() instanceof BigDecimal number)) {
            return ESCAPE.matcher(cell.getText())
                    .replaceAll(code ->
                            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(code.group(1)))));
        }
        if (isDate(cell) && number.signum() >= 0 && number.doubleValue() < 1e6) {
            LocalDateTime time = cell.asDate();
            return number.doubleValue() < 1
                    ? time.toLocalTime().toString()
                    : time.toLocalTime().equals(LocalTime.MIDNIGHT)
                            ? time.toLocalDate().toString()
                            : time.toString();
        }
        // A long number keeps its exponent, which shows that it has been rounded.
        return Math.abs(number.doubleValue()) < 1e15 && Math.abs(number.scale()) < 100
                ? number.stripTrailingZeros().toPlainString()
                : cell.getRawValue();
    }

    private static boolean isDate(Cell cell) {
        int id = requireNonNullElse(cell.getDataFormatId(), 0);
        return (id >= 14 && id <= 22)
                || (id > 22
                        && OF_A_DATE
                                .matcher(requireNonNullElse(cell.getDataFormatString(), "")
                                        .replaceAll("\"[^\"]*\"|\\[[^]]*]|\\\\.|General", ""))
                                .find());
    }
}
