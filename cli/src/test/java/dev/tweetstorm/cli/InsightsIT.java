package dev.tweetstorm.cli;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a CSV to events, reasons and a report, each checked against a count of what {@code classify} prints. */
class InsightsIT {
    @TempDir
    Path folder;

    private static Instant timeOf(JsonNode post) {
        return Instant.parse(post.path("createdAt").asText());
    }

    private static long count(List<JsonNode> posts, String field, String part) {
        return posts.stream()
                .filter(post -> post.path(field).asText().contains(part))
                .count();
    }

    @Test
    void aReportSaysWhichTopicFaredWorstOnWhichDayAndWhy() throws Exception {
        User user = new User(folder);
        String week = Week.write(folder).toString();
        user.ok("run", week, "--track", "redline", "--track", "blueline");
        List<JsonNode> red = Launch.run(folder, "classify", week, "--track", "redline").json().stream()
                .filter(post -> post.path("text").asText().contains("redline"))
                .<JsonNode>map(post -> ((ObjectNode) post).setAll((ObjectNode) post.at("/towards/redline")))
                .toList();

        assertThat(user.launch("report", "--out", "r.html", "--zone", Week.ZONE.getId())
                        .out())
                .contains("“redline” (redline) fared worst", "Sunday 10 March 2024", "engine fire");
        String html = Files.readString(folder.resolve("r.html"));
        assertThat(html)
                .contains("default@", "that people labelled")
                .doesNotContain("<script", "<img", "<u>", "http://", "https://");
        String days = StringUtils.substringBetween(html, "data-topic='redline'", "</table>");
        assertThat(red.stream().collect(groupingBy(post -> LocalDate.ofInstant(timeOf(post), Week.ZONE))))
                .hasSize(7)
                .allSatisfy((day, posts) -> assertThat(days)
                        .contains(String.format(
                                Locale.ROOT,
                                "%s<td>%,d<td>%,d<td>%,d<td>%,d<td>",
                                day,
                                posts.size(),
                                count(posts, "sentiment", "negative"),
                                count(posts, "sentiment", "neutral"),
                                count(posts, "sentiment", "positive"))));

        List<JsonNode> events = user.ok("events").json();
        assertThat(events).hasSize(1);
        JsonNode event = events.get(0);
        assertThat(event.path("id").asText()).startsWith("redline/mood-down/");
        Instant start = Instant.parse(event.path("start").asText());
        Instant end = Instant.parse(event.path("end").asText());
        assertThat(start)
                .isCloseTo(Week.BAD_DAY.atTime(9, 0).atZone(Week.ZONE).toInstant(), within(30, ChronoUnit.MINUTES));
        assertThat(end)
                .isCloseTo(Week.BAD_DAY.atTime(15, 0).atZone(Week.ZONE).toInstant(), within(30, ChronoUnit.MINUTES));
        List<JsonNode> during = red.stream()
                .filter(post -> !timeOf(post).isBefore(start) && timeOf(post).isBefore(end))
                .toList();
        assertThat(during).hasSize(event.path("posts").asInt());
        assertThat(during.stream()
                        .mapToDouble(post -> post.path("score").asDouble())
                        .average()
                        .orElseThrow())
                .isCloseTo(event.path("mood").asDouble(), within(0.002));

        List<JsonNode> terms =
                user.ok("why", "--event", event.path("id").asText()).json();
        assertThat(terms)
                .extracting(term -> term.path("term").asText())
                .startsWith("engine fire")
                .doesNotContain("engine", "fire", "redline", "the");
        assertThat(terms.get(0).path("count").asLong())
                .isEqualTo(count(
                        during.stream()
                                .filter(post -> post.path("sentiment").asText().equals("negative"))
                                .toList(),
                        "text",
                        "engine fire"));
        assertThat(terms.get(0).path("examples").findValuesAsText("text"))
                .isNotEmpty()
                .allMatch(text -> text.contains("engine fire"));
        assertThat(user.ok("why", "--topic", "redline", "--from", "10 Mar 2024", "--to", "2024-03-11")
                        .out())
                .contains("engine fire");
        assertThat(user.run("why", "--topic", "greenline").err()).contains("greenline", "blueline");
        assertThat(user.run("report", "--out", week).err()).contains("the report is HTML");
        assertThat(Path.of(week)).content().startsWith("id,created_at,author,text");
    }
}
