package dev.tweetstorm.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Flags;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that say how a command prints its rows. */
public final class OutputFlags {
    public enum Format {
        JSONL,
        CSV,
        TABLE,
        PARQUET,
        XLSX
    }

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "jsonl, csv, table, parquet or xlsx (default: as --out is named, or jsonl).")
    @Nullable
    Format format;

    @Option(names = "--out", paramLabel = "FILE", description = "Write the results there, and not to standard output.")
    public @Nullable Path out;

    @Option(
            names = "--no-formula-escape",
            description = "In CSV, leave out the ' before text that starts with = + - or @.")
    boolean rawCells;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** These fields hold times, which are in UTC until they are shown. */
    private static final List<String> TIMES = List.of("createdAt", "storedAt", "start", "end");

    private @Nullable ZoneId zone;

    /** Makes {@link #print} show times with this zone's offset. */
    public void showTimesIn(Optional<ZoneId> given) {
        zone = given.filter(each -> !each.normalized().equals(ZoneOffset.UTC)).orElse(null);
    }

    private static void shift(JsonNode row, ZoneId zone) {
        for (String name : TIMES) {
            if (row.path(name).isTextual()) {
                ((ObjectNode) row)
                        .put(
                                name,
                                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                        Instant.parse(row.path(name).asText()).atZone(zone)));
            }
        }
        row.path("examples").forEach(example -> shift(example, zone));
    }

    /** @throws UsageException if the flags contradict each other or the file's name */
    public Format format() {
        String ending = out == null
                ? ""
                : FilenameUtils.getExtension(String.valueOf(out.getFileName())).toLowerCase(Locale.ROOT);
        Format named = ending.matches("json|ndjson") ? Format.JSONL : EnumUtils.getEnumIgnoreCase(Format.class, ending);
        if (format != null && named != null && format != named) {
            throw new UsageException(
                    "--format is " + format.name().toLowerCase(Locale.ROOT) + ", and --out is named ." + ending);
        }
        if (format == null && named == null && !ending.matches("|txt|out|log")) {
            throw new UsageException("no format is named ." + ending
                    + "; name the file .jsonl, .csv, .parquet or .xlsx, or give --format");
        }
        Format chosen = requireNonNullElse(format, requireNonNullElse(named, Format.JSONL));
        if (chosen != Format.CSV) {
            Flags.refuse(command, "is for CSV", "--no-formula-escape");
        }
        if (chosen != Format.JSONL && out == null) {
            Flags.refuse(command, "contradicts --format", "--json");
        }
        return chosen;
    }

    /** Prints nothing unless the query succeeds. These columns come first. */
    public void print(List<String> columns, IOConsumer<Consumer<JsonNode>> query) throws IOException {
        try (Rows rows = open(columns, true)) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            query.accept(value -> {
                Optional.ofNullable(zone).ifPresent(given -> shift(value, given));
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
        return open(columns, format() != Format.JSONL && !(format() == Format.CSV && complete));
    }

    private Rows open(List<String> columns, boolean holds) {
        if ((format() == Format.PARQUET || format() == Format.XLSX)
                && out == null
                && Boolean.getBoolean("tweetstorm.output-is-terminal")) {
            throw new UsageException("that format is not for a terminal; give --out FILE");
        }
        Rows.Printer printer =
                switch (format()) {
                    case JSONL -> InputStream::transferTo;
                    case CSV -> new Table(new CsvStyle(!rawCells), columns);
                    case TABLE -> new Table(new TableStyle(), columns);
                    case PARQUET, XLSX -> new Table(new TypedStyle(format() == Format.XLSX), columns);
                };
        return new Rows(printer, new Destination(out), holds);
    }
}
