package dev.tweetstorm.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.models.transformer.TinyModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows themes and other annotations to stored and new posts, queries and the report. The posts are model-written. */
class ThemesIT {
    private static final List<String> TEXTS = List.of(
            "you lost my bag and my luggage, awful",
            "delayed on the runway for hours, terrible",
            "the stale sandwich meal was horrible");

    @TempDir
    Path folder;

    private User user;

    @BeforeEach
    void load() throws IOException {
        user = new User(folder);
        user.ok("run", write("posts.csv", 0), "--track", "zorvia", "--keep", "reason");
    }

    private String write(String name, int first) throws IOException {
        Files.write(
                folder.resolve(name),
                Stream.concat(
                                Stream.of("id,created_at,reason,text"),
                                IntStream.range(first, first + 300).mapToObj(i -> "%d,%s,Reason %d,\"Zorvia %s %d\""
                                        .formatted(
                                                i,
                                                Instant.parse("2026-03-02T00:00:00Z")
                                                        .plusSeconds(600L * i),
                                                i % 3,
                                                TEXTS.get(i % 3),
                                                i)))
                        .toList());
        return name;
    }

    private Map<String, Integer> counts(String annotation) {
        return user.ok("summary", "--topic", "all", "--by", annotation).json().stream()
                .collect(toMap(row -> row.path(annotation).asText(), row -> row.path("posts")
                        .asInt()));
    }

    private String count(String query) {
        return user.ok("search", query, "--count").out().strip();
    }

    @Test
    void foundThemesReachEveryPostAndEveryFigure() throws IOException {
        List<JsonNode> found = user.ok("themes", "find", "--count", "3").json();
        assertThat(user.run("search", "theme:x").err()).contains("there is no operator");
        assertThat(user.ok("themes", "find", "--count", "3", "--keep").json())
                .isEqualTo(found)
                .hasSize(3)
                .allMatch(row -> row.path("posts").asInt() == 100);
        String bags = found.stream()
                .filter(row -> row.at("/examples/0").asText().contains("bag"))
                .findAny()
                .orElseThrow()
                .path("theme")
                .asText();
        user.ok("themes", "rename", bags, "bags");
        user.ok("themes", "define", "food=sandwich,coffee");
        user.ok("run", write("later.csv", 300), "--track", "luggage=theme:bags");

        assertThat(counts("theme")).hasSize(3).containsEntry("bags", 200).containsEntry("food", 200);
        assertThat(List.of(count("theme:bags luggage"), count("topic:luggage"), count("theme:food bag")))
                .containsExactly("200", "200", "0");
        assertThat(user.ok("why", "--topic", "luggage").err())
                .contains("By theme, more of them are “bags” (100% against 0%)");
        assertThat(user.ok("report", "--out", "r.html").out()).contains("most often about", "“bags” (33%)");
        assertThat(Files.readString(folder.resolve("r.html"))).contains("What the complaints are about");

        user.ok("themes", "merge", "trip", "bags", "food");
        assertThat(counts("theme")).containsEntry("trip", 400);
        assertThat(count("topic:luggage")).isEqualTo("0");
        user.ok("themes", "remove", "all");
        assertThat(user.db().query("SELECT VALUE t.id FROM Tweets t WHERE t.annotations IS KNOWN"))
                .isEmpty();
        assertThat(user.db().query("SELECT VALUE n.id FROM CorpusNotes n")).isEmpty();
    }

    @Test
    void labelsCanBeTrainedOrComeFromAnyClassifier() throws IOException {
        assertThat(user.ok("themes", "train", "--label-column", "reason").err()).contains("100.0%");
        assertThat(count("theme:\"Reason 1\" runway")).isEqualTo("100");

        new TinyModel(folder.resolve("tiny"), "bert", "F32", "joy", "anger", "fear", "surprise");
        String emotion = "emotion=" + folder.resolve("tiny");
        user.ok("run", write("later.csv", 300), "--annotate", emotion);
        assertThat(counts("emotion"))
                .isEqualTo(user.ok("classify", "posts.csv", "later.csv", "--annotate", emotion).json().stream()
                        .collect(toMap(post -> post.at("/annotations/emotion").asText(), post -> 1, Integer::sum)));
        assertThat(counts("emotion").keySet()).isSubsetOf("joy", "anger", "fear", "surprise");

        user.ok("corpora", "--annotate", "emotion=off");
        assertThat(user.db().query("SELECT DISTINCT VALUE object_names(t.annotations)[0] FROM Tweets t"))
                .extracting(JsonNode::asText)
                .containsExactly("theme");
        assertThat(user.ok("themes", "find", "--encoder", folder.resolve("tiny").toString(), "--count", "3", "--keep")
                        .json())
                .isEqualTo(user.ok("themes", "list").json());
    }
}
