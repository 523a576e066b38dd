package dev.tweetstorm.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** How a command prints its rows. */
public final class OutputFlags {
    public enum Format {
        JSONL,
        CSV,
        TABLE
    }

    @Option(
            names = "--format",
            paramLabel = "jsonl|csv|table",
            description = "How to print the results (default: jsonl).")
    public Format format = Format.JSONL;

    @Option(
            names = "--no-formula-escape",
            description = "In CSV, leave out the ' before text that starts with = + - or @.")
    boolean rawCells;

    public interface Query {
        void run(Consumer<JsonNode> results) throws IOException;
    }

    /** Prints nothing unless the query succeeds. These columns come first. */
    public void print(List<String> columns, Query query) throws IOException {
        try (Rows rows = format == Format.JSONL ? new HeldRows() : rows(columns, false)) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            query.run(value -> {
                ObjectNode ordered = Terminal.object();
                columns.stream().filter(value::has).forEach(column -> ordered.set(column, value.get(column)));
                lines.writeBytes(((value instanceof ObjectNode row ? ordered.<ObjectNode>setAll(row) : value) + "\n")
                        .getBytes(UTF_8));
                if (lines.size() > 1 << 16) {
                    rows.add(lines.toByteArray());
                    lines.reset();
                }
            });
            rows.add(lines.toByteArray());
            rows.finish();
        }
    }

    /** Prints rows with the given columns first. If those are all there can be, CSV is printed as it comes. */
    public Rows rows(List<String> columns, boolean complete) {
        return switch (format) {
            case JSONL -> Terminal::write;
            case CSV -> new Grid(new CsvStyle(!rawCells), columns, complete);
            case TABLE -> new Grid(new TableStyle(), columns, false);
        };
    }
}
