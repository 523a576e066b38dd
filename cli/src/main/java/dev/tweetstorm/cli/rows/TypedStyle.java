package dev.tweetstorm.cli.rows;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.containers.ParquetTable;
import dev.tweetstorm.containers.TableWriter;
import dev.tweetstorm.containers.TableWriter.Kind;
import dev.tweetstorm.containers.XlsxTable;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parquet or xlsx. A column has the type that all of its cells have, and is otherwise text, as ids always are. */
final class TypedStyle implements Table.Style {
    private static final Pattern TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,3})?(Z|[+-]\\d\\d:\\d\\d(:\\d\\d)?)");
    private static final Pattern OF_TEXT = Pattern.compile("(.*\\.)?(id|.*_id|.*[a-z]Id|retweetOf|text|author)");

    private final boolean isWorkbook;
    private final Map<String, Kind> kinds = new HashMap<>();
    private List<TableWriter.Column> columns = List.of();
    private @Nullable TableWriter writer;

    TypedStyle(boolean isWorkbook) {
        this.isWorkbook = isWorkbook;
    }

    @Override
    public void measure(String column, JsonNode cell) {
        if (isWorkbook && Table.text(cell).length() > XlsxTable.MOST_CHARACTERS) {
            throw new UserException(Terminal.format(
                    "a value of %s is past the %,d characters that a workbook's cell holds; use Parquet or CSV",
                    column, XlsxTable.MOST_CHARACTERS));
        }
        if (!cell.isNull()) {
            kinds.merge(
                    column,
                    !isWorkbook && cell.isArray() && cell.valueStream().allMatch(JsonNode::isTextual)
                            ? Kind.LIST
                            : kindOf(column, cell),
                    TypedStyle::kindOfBoth);
        }
    }

    private static Kind kindOfBoth(Kind one, Kind other) {
        boolean areNumbers = EnumSet.of(one, other).equals(EnumSet.of(Kind.WHOLE, Kind.NUMBER));
        return one == other ? one : areNumbers ? Kind.NUMBER : Kind.TEXT;
    }

    private static Kind kindOf(String column, JsonNode cell) {
        if (cell.isNumber()) {
            return !cell.isIntegralNumber() ? Kind.NUMBER : cell.canConvertToLong() ? Kind.WHOLE : Kind.TEXT;
        }
        // A kept text with an offset stays text, as a time would lose that offset.
        return cell.isBoolean()
                ? Kind.TRUTH
                : timeIn(cell.asText()).isPresent() && (cell.asText().endsWith("Z") || !column.startsWith("extra."))
                        ? Kind.TIME
                        : Kind.TEXT;
    }

    private static Optional<OffsetDateTime> timeIn(String text) {
        try {
            return Optional.of(text).filter(TIME.asMatchPredicate()).map(OffsetDateTime::parse);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    @Override
    public void begin(Collection<String> names, long rows, OutputStream out) throws IOException {
        if (isWorkbook && rows > XlsxTable.MOST_ROWS) {
            throw new UserException(Terminal.format(
                    "there are %,d rows, and a workbook holds %,d; use Parquet or CSV", rows, XlsxTable.MOST_ROWS));
        }
        Collection<String> shown = names.isEmpty() ? List.of("value") : names;
        columns = shown.stream().map(this::column).toList();
        writer = isWorkbook ? new XlsxTable(columns, out) : new ParquetTable(columns, out);
    }

    private TableWriter.Column column(String name) {
        Kind measured = kinds.getOrDefault(name, name.equals("createdAt") ? Kind.TIME : Kind.TEXT);
        return new TableWriter.Column(name, OF_TEXT.matcher(name).matches() ? Kind.TEXT : measured);
    }

    @Override
    public void row(Collection<String> names, Function<String, JsonNode> cells, OutputStream out) throws IOException {
        List<@Nullable Object> row = new ArrayList<>();
        for (TableWriter.Column column : columns) {
            JsonNode cell = cells.apply(column.name());
            row.add(
                    cell.isNull()
                            ? null
                            : switch (column.kind()) {
                                case TEXT -> Table.text(cell);
                                case WHOLE -> Long.valueOf(cell.longValue());
                                case NUMBER -> Double.valueOf(cell.doubleValue());
                                case TRUTH -> Boolean.valueOf(cell.booleanValue());
                                case TIME -> OffsetDateTime.parse(cell.asText());
                                case LIST ->
                                    cell.valueStream().map(JsonNode::asText).toList();
                            });
        }
        requireNonNull(writer).write(row);
    }

    @Override
    public void end() throws IOException {
        requireNonNull(writer).close();
    }
}
