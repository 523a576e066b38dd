package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.TextColumn;
import dev.tweetstorm.tweets.Tweets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Turns texts into token ids. Unknown words are left out, and a tweet is cut after the model's maximum length. */
public final class Tokenizer {
    private Tokenizer() {}

    public static TokenIds encode(ModelCard card, Vocabulary vocabulary, Tweets tweets) {
        TextColumn texts = tweets.column(Field.TEXT);
        TextColumn languages = tweets.column(Field.LANG);
        Map<String, Boolean> covered = new HashMap<>();
        int[] ids = new int[Math.min(tweets.size() * card.maxLength(), texts.bytes().length)];
        int[] offsets = new int[tweets.size() + 1];
        Words words = new Words();
        for (int row = 0; row < tweets.size(); row++) {
            int start = offsets[row];
            if (languages.length(row) > 0 && !covered.computeIfAbsent(languages.get(row), card::covers)) {
                offsets[row + 1] = start;
            } else {
                words.reset(texts, row);
                offsets[row + 1] = append(words, vocabulary, ids, start, start + card.maxLength());
            }
        }
        return new TokenIds(Arrays.copyOf(ids, offsets[tweets.size()]), offsets);
    }

    /** Returns where the tweet's ids end, which is {@code start} if it has only links and mentions. */
    private static int append(Words words, Vocabulary vocabulary, int[] ids, int start, int limit) {
        int end = start;
        boolean judgeable = false;
        while (end < limit && words.next()) {
            int id = vocabulary.idOf(words.hash());
            if (id != Vocabulary.PADDING) {
                ids[end++] = id;
                judgeable |= !words.isPlaceholder();
            }
        }
        return judgeable ? end : start;
    }
}
