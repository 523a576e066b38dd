package dev.tweetstorm.cli.insight;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.cli.common.Outputs;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.containers.XlsxTable;
import dev.tweetstorm.insights.report.Findings;
import dev.tweetstorm.insights.report.Page;
import dev.tweetstorm.insights.report.Sheets;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description =
                "Write one HTML file that says how each topic fared, on which days, and why; or its tables as a workbook.")
public final class ReportCommand implements Runnable {
    @Option(
            names = "--out",
            paramLabel = "FILE",
            required = true,
            description = "The file to write, such as report.html or report.xlsx.")
    Path out = Path.of("");

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "Make it about this topic, against its rivals and the period before --from.")
    @Nullable
    String topic;

    @Mixin
    Scope scope;

    @Mixin
    SettingFlags flags;

    @Override
    public void run() {
        Settings settings = flags.settings();

        Outputs.requireNotInput(out, List.of());
        String ending = FilenameUtils.getExtension(String.valueOf(out.getFileName()));
        if (!ending.matches("(?i)html?|xlsx") && (!ending.isEmpty() || Files.isRegularFile(out))) {
            throw new UsageException("the report is HTML or a workbook, so name --out .html or .xlsx, not " + out
                    + (ending.equalsIgnoreCase("pdf") ? "; a browser can print it as a PDF" : ""));
        }
        scope.use(settings, (figures, times) -> {
            String own = topic == null || topic.equals(Topic.ALL) ? null : Scope.topicOf(figures.corpus(), topic);
            Findings findings = Findings.gather(figures, own, times.zone(), times.from(), times.to());
            byte[] content = ending.equalsIgnoreCase("xlsx")
                    ? workbook(new Sheets(findings).all())
                    : new Page(findings).html().getBytes(UTF_8);
            UserException.tryTo("write " + out, () -> Files.write(out, content));
            figures.leftOut(Topic.ALL, times.from(), times.to()).ifPresent(Terminal::say);
            Terminal.result(
                    flags.json,
                    Terminal.object().put("out", out.toString()).put("headline", findings.headline()),
                    "%s%nWrote %s",
                    Terminal.oneLine(findings.headline()),
                    out);
        });
    }

    private static byte[] workbook(List<Sheets.Sheet> sheets) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (XlsxTable table = new XlsxTable(sheets.get(0).name(), sheets.get(0).columns(), bytes)) {
            for (int i = 0; i < sheets.size(); i++) {
                if (i > 0) {
                    table.nextSheet(sheets.get(i).name(), sheets.get(i).columns());
                }
                for (List<@Nullable Object> row : sheets.get(i).rows()) {
                    table.write(row);
                }
            }
        }
        return bytes.toByteArray();
    }
}
