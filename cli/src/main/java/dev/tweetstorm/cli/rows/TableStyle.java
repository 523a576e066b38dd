package dev.tweetstorm.cli.rows;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Aligned columns for a terminal, with long text cut short. */
final class TableStyle implements LineStyle {
    private static final int MAX_WIDTH = 80;

    private static final Pattern FIGURE = Pattern.compile("[-+]?\\d+(\\.\\d+%?|\\+)");

    private final Map<String, Integer> widths = new HashMap<>();

    @Override
    public void measure(String column, JsonNode cell) {
        widths.merge(column, shown(cell).length(), Math::max);
    }

    @Override
    public String line(Collection<String> columns, Function<String, JsonNode> cells) {
        StringJoiner line = new StringJoiner("  ");
        for (String column : columns) {
            JsonNode cell = cells.apply(column);
            int width = Math.max(column.length(), widths.getOrDefault(column, 0));
            line.add(
                    cell.isNumber() || FIGURE.matcher(cell.asText()).matches()
                            ? StringUtils.leftPad(shown(cell), width)
                            : StringUtils.rightPad(shown(cell), width));
        }
        return line.toString().stripTrailing();
    }

    private static String shown(JsonNode cell) {
        return Utf8.wellFormed(StringUtils.abbreviate(Terminal.oneLine(Table.text(cell)), "…", MAX_WIDTH));
    }
}
