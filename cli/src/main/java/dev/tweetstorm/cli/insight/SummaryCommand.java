package dev.tweetstorm.cli.insight;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.CalendarUnit;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.summary.Grouping;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.store.StoredNames;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "summary",
        description =
                "Compare the topics: their posts, share of voice, sentiment and reach, and how those have changed.")
public final class SummaryCommand implements Runnable {
    /** A table for a terminal has only these, and of them only those that some row has a figure for. */
    private static final List<String> IN_TABLE = List.of(
            "posts",
            "shareOfVoice",
            "negative",
            "negativeLow",
            "negativeHigh",
            "neutral",
            "positive",
            "mood",
            "checked",
            "reach",
            "likes",
            "postsChange",
            "moodChange",
            "changeBasis",
            "significant",
            "leftOut");

    private static final Map<String, String> SPELLINGS = Map.of(
            "shareOfVoice",
            "%.1f%%",
            "negative",
            "%.1f%%",
            "negativeLow",
            "%.0f%%",
            "negativeHigh",
            "%.0f%%",
            "neutral",
            "%.1f%%",
            "positive",
            "%.1f%%",
            "mood",
            "%+.3f",
            "postsChange",
            "%+.1f%%",
            "moodChange",
            "%+.3f");

    @Option(names = "--topic", paramLabel = "NAME", description = "Only the rows of this topic, or of all.")
    @Nullable
    String topic;

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description =
                    "A row for each day, week, month, year, lang, author, theme, or value of a kept field or an annotation.")
    @Nullable
    String by;

    @Mixin
    Scope scope;

    @Mixin
    SettingFlags flags;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        boolean isTable = output.format() == OutputFlags.Format.TABLE;
        scope.use(flags.settings(), (figures, times) -> {
            String wanted = topic == null ? null : Scope.topicOf(figures.corpus(), topic);
            Summary summary = ask(Summary.Question.of(figures, times.zone(), times.from(), times.to()));
            List<SummaryRow> rows = summary.rows().stream()
                    .filter(row -> wanted == null || row.topic().equals(wanted))
                    .toList();
            ObjectNode blank = new SummaryRow(Topic.ALL, null, new Tally(), 0, null, false).json();
            String group = by == null ? null : blank.has(by) ? "extra." + by : by;
            Stream<String> figureNames =
                    isTable ? shownIn(rows) : blank.propertyStream().skip(1).map(Map.Entry::getKey);
            List<String> columns = Stream.concat(
                            Stream.concat(Stream.of("topic"), Stream.ofNullable(group)), figureNames)
                    .toList();
            output.print(
                    columns,
                    out -> rows.forEach(row -> {
                        ObjectNode json = isTable ? forPeople(row.json()) : row.json();
                        out.accept((group == null ? json : json.put(group, row.group())).retain(columns));
                    }));
            if (rows.stream().allMatch(row -> row.posts() == 0)) {
                Terminal.say("No post matches");
            }
            summary.notes().forEach(Terminal::say);
        });
    }

    private static Stream<String> shownIn(List<SummaryRow> rows) {
        Set<String> used = new HashSet<>();
        rows.forEach(row -> row.json().forEachEntry((name, cell) -> {
            if (!cell.isNull() && !(cell.isIntegralNumber() && cell.asLong() == 0)) {
                used.add(name);
            }
        }));
        return IN_TABLE.stream().filter(name -> name.equals("posts") || used.contains(name));
    }

    private static ObjectNode forPeople(ObjectNode row) {
        SPELLINGS.forEach((name, format) -> {
            if (row.hasNonNull(name)) {
                row.put(
                        name,
                        String.format(
                                Locale.ROOT, format, row.path(name).asDouble() * (format.endsWith("%%") ? 100 : 1)));
            }
        });
        return row;
    }

    private Summary ask(Summary.Question question) throws IOException {
        if (by == null) {
            return question.byTopic();
        }
        CalendarUnit unit = EnumUtils.getEnumIgnoreCase(CalendarUnit.class, by);
        if (unit != null) {
            return question.by(unit);
        }
        if (by.matches("(?i)lang|language|author")) {
            return question.by(by.equalsIgnoreCase("author") ? Grouping.byAuthor() : Grouping.byLanguage());
        }
        String name = by.replaceFirst("^extra\\.", "");
        StoredNames names =
                question.figures().store().namesIn(List.of(question.figures().corpus()));
        if (!names.isKept(name)) {
            throw new UsageException(
                    "--by takes day, week, month, year, lang, author, an annotation such as theme, or a field that was kept with --keep"
                            + (names.kept().isEmpty()
                                    ? ""
                                    : " (" + Utf8.shortened(String.join(", ", names.kept()), 300) + ")")
                            + ", not '" + by + "'");
        }
        return question.by(Grouping.byKept(name));
    }
}
