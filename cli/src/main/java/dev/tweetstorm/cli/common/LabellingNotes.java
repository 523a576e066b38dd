package dev.tweetstorm.cli.common;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.tweets.Labelling;
import dev.tweetstorm.tweets.Languages;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Reports the posts that are unlabelled because the model lacks their language, and how many each model labelled. */
public record LabellingNotes(Labelling counts, Model model) {
    private static final int SHOWN = 8;
    private static final String MULTILINGUAL = "lxyuan/distilbert-base-multilingual-cased-sentiments-student";

    /** These are the languages on that model's card which the default model lacks. */
    private static final Set<String> ITS_LANGUAGES = Set.of("id", "ja", "ms", "zh");

    private Map<String, Long> lacking() {
        Map<String, Long> lacking = new LinkedHashMap<>();
        counts.unknownByLanguage.entrySet().stream()
                .filter(entry -> !Languages.covers(model.languages(), entry.getKey()))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .forEach(entry -> lacking.put(entry.getKey(), entry.getValue()));
        return lacking;
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        Map<String, Long> lacking = lacking();
        if (!lacking.isEmpty()) {
            lines.add(Terminal.oneLine("Unknown, as the model lacks their language: "
                    + lacking.entrySet().stream()
                            .limit(SHOWN)
                            .map(entry -> Terminal.format("%,d %s", entry.getValue(), nameOf(entry.getKey())))
                            .collect(joining(", "))
                    + (lacking.size() > SHOWN ? " and others" : "") + ". " + advice(lacking.keySet())));
        }
        if (!counts.byModel.isEmpty()) {
            lines.add(Terminal.oneLine(counts.byModel.entrySet().stream()
                    .map(entry -> Terminal.format("%,d by %s", entry.getValue(), entry.getKey()))
                    .collect(joining(", ", "Labelled: ", ""))));
        }
        return lines;
    }

    private static String nameOf(String code) {
        String name = Locale.forLanguageTag(code).getDisplayLanguage(Locale.ENGLISH);
        return name.isEmpty() || name.equals(code) ? code : name + " (" + code + ")";
    }

    /** Names a model only for the languages that it has. */
    private static String advice(Set<String> lacking) {
        try (InputStream bundled = Models.open("default")) {
            List<String> known = ModelFile.readCard(bundled).languages();
            for (String language : lacking) {
                if (known.contains(language) || ITS_LANGUAGES.contains(language)) {
                    Predicate<String> has = known.contains(language) ? known::contains : ITS_LANGUAGES::contains;
                    return (lacking.stream().allMatch(has)
                                    ? "Try"
                                    : lacking.stream()
                                            .filter(has)
                                            .map(LabellingNotes::nameOf)
                                            .collect(joining(", ", "For ", ", try")))
                            + " --model " + (known.contains(language) ? "default" : "hf:" + MULTILINGUAL);
                }
            }
            return "They need a model whose card lists their language, or one of your own; see docs/transformers.md";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void addTo(ObjectNode result) {
        lacking().forEach((language, posts) -> result.withObjectProperty("lackingLanguages")
                .put(language, posts));
        counts.byModel.forEach(
                (id, posts) -> result.withObjectProperty("labelledBy").put(id, posts));
    }
}
