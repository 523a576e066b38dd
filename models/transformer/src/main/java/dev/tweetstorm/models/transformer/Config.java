package dev.tweetstorm.models.transformer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model's config.json. {@code origin} names the model in errors. */
record Config(String origin, JsonNode json) {
    static final String FILE = "config.json";
    static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_TOKENS = 512;

    static Config read(String origin, Path file) throws IOException {
        return new Config(origin, parse(origin, file));
    }

    static JsonNode parse(String origin, Path file) throws IOException {
        try {
            return JSON.readTree(file.toFile());
        } catch (JsonProcessingException e) {
            throw new UserException(
                    "model " + origin + " is damaged: its " + file.getFileName() + " is not valid JSON", e);
        }
    }

    UserException refusal(String why) {
        return new UserException("model " + origin + " " + why);
    }

    String type() {
        return json.path("model_type").asText();
    }

    /** Returns the value of the first of these keys that is present, because DistilBERT names them differently. */
    int size(String... keys) {
        return Stream.of(keys)
                .map(json::path)
                .filter(value -> value.asInt() > 0)
                .findFirst()
                .orElseThrow(() -> refusal("is damaged: its config.json has no " + keys[0]))
                .asInt();
    }

    void requireClassifier() {
        String kind = json.path("architectures").path(0).asText("ForSequenceClassification");
        if (!kind.endsWith("ForSequenceClassification")) {
            throw refusal("is a " + kind + ", and not a classifier of texts"
                    + (json.has("id2label") ? ". Its labels are " + LabelMap.listed(labels()) : ""));
        }
        if (json.path("problem_type").asText().equals("regression")) {
            throw refusal("predicts numbers, and not the classes of texts");
        }
    }

    boolean isMultiLabel() {
        return json.path("problem_type").asText().equals("multi_label_classification");
    }

    boolean isRoberta() {
        return List.of("roberta", "xlm-roberta", "camembert").contains(type());
    }

    int padding() {
        return json.path("pad_token_id").asInt(isRoberta() ? 1 : 0);
    }

    /** RoBERTa's positions start after its padding id. */
    int firstPosition() {
        return isRoberta() ? padding() + 1 : 0;
    }

    int mostTokens() {
        return Math.min(MOST_TOKENS, json.path("max_position_embeddings").asInt(2 * MOST_TOKENS) - firstPosition());
    }

    /** Returns the labels in the order of the outputs. The library omits them when they are its default two. */
    List<String> labels() {
        JsonNode names = json.path("id2label");
        return IntStream.range(0, names.isEmpty() ? 2 : names.size())
                .mapToObj(i -> names.path(Integer.toString(i)).asText("LABEL_" + i))
                .toList();
    }
}
