package dev.tweetstorm.cli.data;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Rejects;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.read.DetectedFormat;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.Role;
import dev.tweetstorm.tweets.read.files.TweetFile;
import dev.tweetstorm.tweets.text.Utf8;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Say how a file is understood: its format, its fields, its dates and a few posts.")
public final class InspectCommand implements Runnable {
    private static final int EXAMPLES = 3;

    /** The roles that are shown. Only training and evaluation read a label. */
    private static final List<Role> ROLES = Stream.of(Role.values())
            .filter(role -> role != Role.LABEL && role != Role.TARGET)
            .toList();

    /** The optional fields that an example shows, which are those that have a role of the same name. */
    private static final List<Field> FIELDS = ROLES.stream()
            .flatMap(
                    role -> Field.OPTIONAL.stream().filter(field -> field.name().equals(role.name())))
            .toList();

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Files, folders, or - for standard input.")
    List<String> names;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Input input;

    @Override
    public void run() {
        ReadOptions options = flags.settings().readOptions();
        for (TweetFile file : TweetFile.expand(names)) {
            ObjectNode found = inspect(file, options);
            Terminal.result(flags.json ? found.toString() : text(found));
        }
    }

    private static ObjectNode inspect(TweetFile file, ReadOptions options) {
        ObjectNode found = Terminal.object().put("file", file.name());
        ArrayNode examples = found.arrayNode();
        LongSummaryStatistics times = new LongSummaryStatistics();
        long[] counts = new long[3];
        DetectedFormat detected;
        try (Rejects rejects = new Rejects(null)) {
            detected = file.read(options, Terminal::say, chunk -> {
                rejects.add(chunk);
                counts[0] += chunk.size();
                counts[1] += chunk.rejected().size();
                counts[2] += chunk.skipped();
                Arrays.stream(chunk.tweets().createdAt())
                        .filter(time -> time != Tweets.NO_TIME)
                        .forEach(times);
                for (int row = 0; row < chunk.size() && examples.size() < EXAMPLES; row++) {
                    examples.add(post(chunk.tweets(), row));
                }
            });
        }
        detected.containers().forEach(found.putArray("containers")::add);
        ObjectNode fields = found.put("format", detected.format()).putObject("fields");
        detected.fields().forEach((role, field) -> fields.put(DetectedFormat.word(role), field));
        detected.leftOver().forEach(found.putArray("leftOver")::add);
        found.put("posts", counts[0])
                .put("rejected", counts[1])
                .put("skipped", counts[2])
                .put("undated", counts[0] - times.getCount());
        if (times.getCount() > 0) {
            found.put("earliest", Instant.ofEpochMilli(times.getMin()).toString())
                    .put("latest", Instant.ofEpochMilli(times.getMax()).toString());
        }
        detected.dateProblem(file.name()).ifPresent(why -> found.put("stopsARun", why));
        return found.set("examples", examples);
    }

    private static ObjectNode post(Tweets tweets, int row) {
        long time = tweets.createdAt()[row];
        ObjectNode post = Terminal.object().put(Field.ID.key, tweets.get(Field.ID, row));
        post.put(
                "createdAt",
                time == Tweets.NO_TIME ? "" : Instant.ofEpochMilli(time).toString());
        FIELDS.forEach(field -> post.put(field.key, tweets.get(field, row)));
        return post.put(Field.TEXT.key, Utf8.shortened(tweets.get(Field.TEXT, row), 300));
    }

    private static String text(JsonNode found) {
        StringJoiner lines = new StringJoiner("\n");
        BiConsumer<String, String> line = (name, value) ->
                lines.add(Terminal.format("%-11s%s", name, value.isEmpty() ? "none" : Terminal.oneLine(value)));
        line.accept("file", found.path("file").asText());
        line.accept("container", joined(found.path("containers"), ", "));
        line.accept("format", found.path("format").asText());
        for (Role role : ROLES) {
            String word = DetectedFormat.word(role);
            line.accept(word, found.path("fields").path(word).asText());
        }
        line.accept("left over", joined(found.path("leftOver"), ", "));
        line.accept(
                "records",
                count(found, "posts") + " posts, " + count(found, "rejected") + " rejected, " + count(found, "skipped")
                        + " skipped");
        String span =
                found.path("earliest").asText() + " to " + found.path("latest").asText();
        String undated = found.path("undated").asLong() == 0 ? "" : "; " + count(found, "undated") + " posts have none";
        line.accept("dates", found.has("earliest") ? span + undated : "");
        found.path("examples").forEach(post -> line.accept("post", joined(post, "  ")));
        if (found.has("stopsARun")) {
            line.accept("stops run", found.path("stopsARun").asText());
        }
        return lines.toString();
    }

    private static String count(JsonNode found, String name) {
        return Terminal.format("%,d", found.path(name).asLong());
    }

    private static String joined(JsonNode values, String between) {
        return values.valueStream()
                .map(JsonNode::asText)
                .filter(text -> !text.isEmpty())
                .collect(joining(between));
    }
}
