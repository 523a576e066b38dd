package dev.tweetstorm.models.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Styled;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The metadata of a model file, which also decides how the model's texts are tokenized.
 *
 * @param languages the ISO 639 codes of the languages it was trained on; empty for any
 * @param maxLength how many tokens the network reads at once, padded on the left, or 0 if the model has no such limit
 * @param training how it was trained, as free text
 */
public record ModelCard(
        String name,
        List<Sentiment> labels,
        List<String> languages,
        TokenRules tokenizer,
        int maxLength,
        String training) {
    /** Real texts have a few more bytes for each token, so the array of ids seldom has to grow. */
    private static final int BYTES_PER_TOKEN = 4;

    private static final int ROOM_FOR_A_TWEET = 300;

    public ModelCard withTraining(String how) {
        return new ModelCard(name, labels, languages, tokenizer, maxLength, how);
    }

    public ObjectNode describe(ObjectNode info) {
        languages.forEach(info.putArray("languages")::add);
        info.put("training", training).put("tokenizer", tokenizer.word());
        return maxLength == 0 ? info : info.put("maxLength", maxLength);
    }

    public boolean covers(String languageTag) {
        return Languages.covers(languages, languageTag);
    }

    /** Gives the language of each post in turn, and may look at its tokens for that. */
    public interface LanguageSource {
        String languageOf(int row, TokenRun tokens);
    }

    /** Turns texts into token ids. Only the thesis's rules cut a tweet after the maximum length. */
    public TokenIds encode(Vocabulary vocabulary, Tweets tweets) {
        TextColumn texts = tweets.plainTexts();
        TextColumn given = tweets.column(Field.LANG);
        return encode(
                vocabulary,
                tokenizer == TokenRules.THESIS ? texts : Styled.plain(texts, tweets.size()),
                tweets.size(),
                (row, tokens) -> given.length(row) == 0 ? "" : given.get(row));
    }

    /** The texts must already be plain, if the rules need that. */
    public TokenIds encode(Vocabulary vocabulary, TextColumn texts, int rows, LanguageSource source) {
        Map<String, Boolean> covered = new HashMap<>();
        int[] ids = new int[texts.bytes().length / BYTES_PER_TOKEN + ROOM_FOR_A_TWEET];
        int[] offsets = new int[rows + 1];
        TokenRun tokens = new TokenRun(tokenizer, vocabulary);
        for (int row = 0; row < rows; row++) {
            int start = offsets[row];
            int limit = start + (tokenizer == TokenRules.THESIS ? maxLength : Math.max(maxLength, texts.length(row)));
            ids = limit > ids.length ? Arrays.copyOf(ids, Math.max(limit, 2 * ids.length)) : ids;
            tokens.reset(texts, row);
            String language = source.languageOf(row, tokens);
            offsets[row + 1] = language.isEmpty()
                            || languages.contains(language)
                            || covered.computeIfAbsent(language, this::covers)
                    ? tokens.append(ids, start, limit)
                    : start;
        }
        return new TokenIds(Arrays.copyOf(ids, offsets[rows]), offsets);
    }
}
