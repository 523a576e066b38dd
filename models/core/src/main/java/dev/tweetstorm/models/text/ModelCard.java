package dev.tweetstorm.models.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.Sentiment;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What a model file says of itself.
 *
 * @param languages the ISO 639 codes of the languages it was trained on; empty for any
 * @param maxLength tweets are cut after this many tokens, and padded on the left up to it
 * @param training how it was trained, as free text
 */
public record ModelCard(
        String name,
        List<Sentiment> labels,
        List<String> languages,
        TokenRules tokenizer,
        int maxLength,
        String training) {
    /** Twitter's and ISO's codes for a post whose language is not known, or that has only mentions, tags or emoji. */
    private static final Set<String> NO_LANGUAGE =
            Set.of("", "und", "zxx", "mul", "art", "qam", "qct", "qht", "qme", "qst", "nan");

    public ModelCard withTraining(String how) {
        return new ModelCard(name, labels, languages, tokenizer, maxLength, how);
    }

    public ObjectNode describe(ObjectNode info) {
        languages.forEach(info.putArray("languages")::add);
        return info.put("training", training).put("tokenizer", tokenizer.word()).put("maxLength", maxLength);
    }

    /** False only for a tag that clearly names another language, such as {@code pt-BR}. */
    public boolean covers(String languageTag) {
        int end = 0;
        while (end < languageTag.length() && Character.isLetter(languageTag.charAt(end))) {
            end++;
        }
        String code = languageTag.substring(0, end).toLowerCase(Locale.ROOT);
        return languages.isEmpty()
                || languages.contains(code)
                || NO_LANGUAGE.contains(code)
                || languages.stream().anyMatch(known -> isOtherNameOf(code, Locale.forLanguageTag(known)));
    }

    private static boolean isOtherNameOf(String name, Locale language) {
        return name.length() > 2
                && language.getDisplayLanguage(Locale.ENGLISH)
                        .toLowerCase(Locale.ROOT)
                        .startsWith(name);
    }
}
