package dev.tweetstorm.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** How {@code classify} and {@code query} print their rows. */
final class OutputFlags {
    enum Format {
        JSONL,
        CSV,
        TABLE
    }

    @Option(
            names = "--format",
            paramLabel = "jsonl|csv|table",
            description = "How to print the results (default: jsonl).")
    Format format = Format.JSONL;

    @Option(
            names = "--no-formula-escape",
            description = "In CSV, leave out the ' before text that starts with = + - or @.")
    boolean rawCells;

    /** Prints rows with the given columns first. If those are all there can be, CSV is printed as it comes. */
    Rows rows(List<String> columns, boolean complete) {
        return switch (format) {
            case JSONL -> Terminal::write;
            case CSV -> new Grid(new CsvStyle(!rawCells), columns, complete);
            case TABLE -> new Grid(new TableStyle(), columns, false);
        };
    }
}
