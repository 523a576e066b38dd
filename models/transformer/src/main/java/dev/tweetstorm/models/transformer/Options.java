package dev.tweetstorm.models.transformer;

import dev.tweetstorm.models.hub.Repository;
import dev.tweetstorm.tweets.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's options for a model. They are sent with the model's files, so that a worker opens the same model.
 *
 * @param mask whether mentions become {@code @user} and links {@code http}, as Cardiff NLP's Twitter models expect
 * @param aspects whether it takes a pair of a text and an aspect
 */
record Options(String name, List<String> labels, boolean int8, boolean mask, boolean aspects) {
    static final String FILE = "tweetstorm.json";

    static Options of(ModelSpec spec, Path folder, Config config) throws IOException {
        if (Files.exists(folder.resolve(FILE))) {
            return Config.JSON.readValue(folder.resolve(FILE).toFile(), Options.class);
        }
        Path named = spec.name().startsWith(ModelSpec.HUB)
                ? Path.of(Repository.named(spec.name()).id())
                : folder.toAbsolutePath().normalize();
        HubCard card = HubCard.in(folder);
        boolean cardiff = Stream.of(
                        spec.name(), config.json().path("_name_or_path").asText())
                .anyMatch(name -> name.matches("(hf:)?cardiffnlp/.*|.*/TweetEval_models/.*"));
        return new Options(
                String.valueOf(named.getFileName()),
                spec.labels(),
                spec.int8(),
                cardiff
                        || config.json().path("finetuning_task").asText().equals("tweeteval")
                        || card.text().contains("'@user' if "),
                card.hasTag("aspect-based-sentiment-analysis")
                        || card.hasTag("absa")
                        || String.valueOf(named.getFileName()).matches("(?i)(.*[^a-z])?absa([^a-z].*)?"));
    }
}
