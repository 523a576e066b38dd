package dev.tweetstorm.insights.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.insights.summary.ThemeTable;
import dev.tweetstorm.insights.why.Reasons;
import dev.tweetstorm.tweets.text.Utf8;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the findings as tables, for a workbook. A cell is text, a number, a truth value, a time in the report's zone, or null. */
public record Sheets(Findings findings) {
    /** A table, whose rows have a cell for each column. */
    public record Sheet(String name, List<String> columns, List<List<@Nullable Object>> rows) {}

    public List<Sheet> all() {
        Summary.Question asked = findings.question();
        Stream<String> scope = Stream.of("Corpus " + asked.figures().corpus().id() + ". Days and times are in "
                + asked.zone() + "."
                + (asked.figures().query() == null
                        ? ""
                        : " Only the posts that match " + asked.figures().query() + " count."));
        return Stream.of(
                        sheet("Summary", findings.summary().rows().stream().map(SummaryRow::json)),
                        sheet(
                                "Findings",
                                Stream.of(
                                                Stream.of(findings.headline()),
                                                scope,
                                                findings.summary().notes().stream(),
                                                Stream.of(findings.allEvents())
                                                        .filter(all -> all
                                                                > findings.events()
                                                                        .size())
                                                        .map(all -> "The sheet Events has the first "
                                                                + findings.events()
                                                                        .size() + " of " + Wording.count(all, "event")
                                                                + "."),
                                                asked.figures().corpus().topics().stream()
                                                        .map(topic -> "The topic " + Wording.name(topic.name()) + " is "
                                                                + Utf8.shortened(
                                                                        topic.parsed()
                                                                                .toString(),
                                                                        30_000)))
                                        .flatMap(lines -> lines)
                                        .map(line -> row().put("text", line))),
                        sheet(
                                "Days",
                                findings.shownDays().entrySet().stream()
                                        .flatMap(topic -> topic.getValue().entrySet().stream()
                                                .map(day -> day(topic.getKey(), day.getKey(), day.getValue())))),
                        sheet("Events", findings.events().stream().map(each -> each.event()
                                .json()
                                .put("partlyOutside", each.event().exceeds(asked.from(), asked.to())))),
                        sheet("Themes", findings.themes().stream().flatMap(ThemeTable::cells)),
                        sheet("Complaints", terms(findings.complaints())),
                        sheet("Praise", terms(findings.praise())),
                        sheet("Top posts", findings.topPosts().posts().stream().map(post -> Reasons.json(
                                        post.shortened(30_000))
                                .put(findings.topPosts().order().column, post.ranking()))),
                        sheet("Authors", findings.authors().stream().map(author -> row().put("author", author.name())
                                .put("posts", author.posts())
                                .put("mood", author.mood()))))
                .filter(sheet -> !sheet.rows.isEmpty())
                .toList();
    }

    private static ObjectNode row() {
        return JsonNodeFactory.instance.objectNode();
    }

    private static ObjectNode day(String topic, LocalDate day, Tally posts) {
        return row().put("topic", topic)
                .put("day", day.toString())
                .<ObjectNode>setAll(new SummaryRow(topic, null, posts, 0, null, false).json())
                .retain(
                        "topic",
                        "day",
                        "posts",
                        "negative",
                        "neutral",
                        "positive",
                        "mood",
                        "moodLow",
                        "moodHigh",
                        "basis",
                        "reach",
                        "unlabelled",
                        "leftOut");
    }

    private static Stream<ObjectNode> terms(Map<String, Reasons> byTopic) {
        return byTopic.entrySet().stream()
                .flatMap(topic -> topic.getValue().terms().stream().map(term -> row().put("topic", topic.getKey())
                        .<ObjectNode>setAll(term.json())
                        .<ObjectNode>without("examples")));
    }

    private Sheet sheet(String name, Stream<ObjectNode> rows) {
        List<ObjectNode> all = rows.toList();
        List<String> columns = all.stream()
                .flatMap(ObjectNode::propertyStream)
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
        List<List<@Nullable Object>> table = new ArrayList<>();
        for (ObjectNode row : all) {
            List<@Nullable Object> cells = new ArrayList<>();
            columns.forEach(column -> cells.add(cell(column, row.path(column))));
            table.add(cells);
        }
        return new Sheet(name, columns, table);
    }

    private @Nullable Object cell(String column, JsonNode value) {
        if (value.isTextual()) {
            return column.matches("start|end|createdAt")
                    ? Instant.parse(value.asText())
                            .atZone(findings.question().zone())
                            .toOffsetDateTime()
                    : value.asText();
        }
        return value.isBoolean() ? (Object) value.booleanValue() : value.numberValue();
    }
}
