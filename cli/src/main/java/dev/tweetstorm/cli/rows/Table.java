package dev.tweetstorm.cli.rows;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prints JSON values as rows and columns; a nested object's fields become columns such as {@code extra.city}. Columns
 * that are not known beforehand are found by measuring the rows.
 */
final class Table implements Rows.Printer {
    private static final ObjectReader JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build()
            .readerFor(JsonNode.class);

    interface Style {
        /** Sees every cell before any line is printed, unless the columns were known. */
        default void measure(String column, JsonNode cell) {}

        /** @param rows how many will come, or 0 if that is not known */
        void begin(Collection<String> columns, long rows, OutputStream out) throws IOException;

        void row(Collection<String> columns, Function<String, JsonNode> cells, OutputStream out) throws IOException;

        default void end() throws IOException {}
    }

    private final Style style;
    private final List<String> first;
    private final Set<String> seen = new LinkedHashSet<>();
    private final Set<String> columns = new LinkedHashSet<>();
    private long rows;

    Table(Style style, List<String> first) {
        this.style = style;
        this.first = first;
    }

    /** Returns a cell as text: empty for null, and JSON for an array. */
    static String text(JsonNode cell) {
        return cell.isBigDecimal()
                ? cell.decimalValue().toPlainString()
                : cell.isContainerNode() ? cell.toString() : cell.isNull() ? "" : cell.asText();
    }

    @Override
    public void measure(byte[] jsonLines) throws IOException {
        JSON.<JsonNode>readValues(JSON.createParser(jsonLines)).forEachRemaining(row -> {
            rows++;
            cells(row).forEach((column, cell) -> {
                seen.add(column);
                style.measure(column, cell);
            });
        });
    }

    @Override
    public void begin(OutputStream out) throws IOException {
        // An object's fields take the place of its column.
        for (String column : first) {
            List<String> parts = seen.stream()
                    .filter(each -> each.equals(column) || each.startsWith(column + "."))
                    .toList();
            columns.addAll(parts.isEmpty() ? List.of(column) : parts);
        }
        columns.addAll(seen);
        style.begin(columns, rows, out);
    }

    @Override
    public void end() throws IOException {
        style.end();
    }

    @Override
    public void print(InputStream jsonLines, OutputStream out) throws IOException {
        for (Iterator<JsonNode> all = JSON.readValues(JSON.createParser(jsonLines)); all.hasNext(); ) {
            Map<String, JsonNode> cells = cells(all.next());
            style.row(columns, column -> cells.getOrDefault(column, NullNode.instance), out);
        }
    }

    private static Map<String, JsonNode> cells(@Nullable JsonNode row) {
        Map<String, JsonNode> cells = new LinkedHashMap<>();
        if (row == null || !row.isObject()) {
            return Map.of("value", requireNonNullElse(row, NullNode.instance));
        }
        for (Map.Entry<String, JsonNode> field : row.properties()) {
            if (field.getValue().isObject()) {
                field.getValue()
                        .properties()
                        .forEach(inner -> cells.put(field.getKey() + "." + inner.getKey(), inner.getValue()));
            } else {
                cells.put(field.getKey(), field.getValue());
            }
        }
        // A post has an object for each of its topics.
        row.path(Field.TOWARDS.key).forEachEntry((topic, verdict) -> {
            String column = Field.TOWARDS.key + "." + topic;
            verdict.forEachEntry((name, value) -> {
                cells.remove(column);
                cells.put(column + "." + name, value);
            });
        });
        return cells;
    }
}
