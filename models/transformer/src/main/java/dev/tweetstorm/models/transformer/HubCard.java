package dev.tweetstorm.models.transformer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tweetstorm.tweets.Languages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A model's card, which is its README.md, and the header of that. Both are empty if it has none. */
record HubCard(String text, JsonNode header) {
    static final String FILE = "README.md";
    private static final Pattern HEADER = Pattern.compile("\\A\\s*---\\s*\\R(.*?)\\R---", Pattern.DOTALL);

    static HubCard in(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        Matcher header = HEADER.matcher(text);
        try {
            return new HubCard(text, new YAMLMapper().readTree(header.find() ? header.group(1) : "{}"));
        } catch (JsonProcessingException e) {
            return new HubCard(text, MissingNode.getInstance());
        }
    }

    boolean hasTag(String tag) {
        return listed("tags").anyMatch(tag::equalsIgnoreCase);
    }

    private Stream<String> listed(String key) {
        return (header.path(key).isArray() ? header.path(key).valueStream() : Stream.of(header.path(key)))
                .map(JsonNode::asText);
    }

    /**
     * Returns the card's two-letter language codes. The list is empty, which means any language, if the card has none or says
     * "multilingual".
     */
    List<String> languages() {
        List<String> codes = listed("language").map(Languages::codeOf).toList();
        return codes.stream().allMatch(code -> code.length() == 2) ? codes : List.of();
    }
}
