package dev.tweetstorm.containers;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** Writes sheets, with each time as the clock of its offset shows it. Text is written as strings, so no spreadsheet takes it for a formula or a number. */
public final class XlsxTable implements TableWriter {
    static final String APPLICATION = "Tweetstorm";
    private static final Pattern NOT_IN_XML = Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]");

    public static final int MOST_ROWS = Worksheet.MAX_ROWS - 1;
    public static final int MOST_CHARACTERS = 32_767;

    private static final long EXACT = 999_999_999_999_999L;
    private static final Instant EARLIEST = Instant.parse("1900-03-01T00:00:00Z");
    private static final int HELD_ROWS = 1_000;

    private final Workbook workbook;
    private Worksheet sheet;
    private int row;

    public XlsxTable(List<Column> columns, OutputStream out) throws IOException {
        this("posts", columns.stream().map(Column::name).toList(), out);
    }

    public XlsxTable(String name, List<String> columns, OutputStream out) throws IOException {
        workbook = new Workbook(out, APPLICATION, null);
        sheet = begin(name, columns);
        write(new ArrayList<>(columns));
    }

    /** Ends the sheet, and starts another. */
    public void nextSheet(String name, List<String> columns) throws IOException {
        sheet.finish();
        sheet = begin(name, columns);
        row = 0;
        write(new ArrayList<>(columns));
    }

    private Worksheet begin(String name, List<String> columns) {
        Worksheet next = workbook.newWorksheet(name);
        next.freezePane(0, 1);
        for (int i = 0; i < columns.size(); i++) {
            next.width(i, columns.get(i).equals("text") ? 80 : 20);
        }
        return next;
    }

    @Override
    public void write(List<@Nullable Object> cells) throws IOException {
        for (int column = 0; column < cells.size(); column++) {
            Object value = cells.get(column);
            if (value instanceof OffsetDateTime time && time.toInstant().isAfter(EARLIEST)) {
                sheet.value(row, column, time.toLocalDateTime());
                sheet.style(row, column).format("yyyy-mm-dd hh:mm:ss").set();
            } else if (value instanceof Boolean truth) {
                sheet.value(row, column, truth);
            } else if (value instanceof Number number
                    && !(value instanceof Long whole && (whole > EXACT || whole < -EXACT))) {
                sheet.value(row, column, number);
            } else if (value != null) {
                writeText(column, value.toString());
            }
        }
        if (++row % HELD_ROWS == 0) {
            sheet.flush();
        }
    }

    /** Only a shared string is marked to keep its white space. Those are held until the end, so the other texts are written inline. */
    private void writeText(int column, String text) {
        String escaped = NOT_IN_XML
                .matcher(Xlsx.ESCAPE.matcher(text).replaceAll("_x005F$0"))
                .replaceAll(sign -> "_x"
                        + HexFormat.of()
                                .withUpperCase()
                                .toHexDigits(sign.group().charAt(0)) + "_");
        if (text.strip().length() < text.length()) {
            sheet.value(row, column, escaped);
        } else {
            sheet.inlineString(row, column, escaped);
        }
    }

    @Override
    public void close() throws IOException {
        workbook.finish();
    }
}
