package dev.tweetstorm.models.text;

import dev.tweetstorm.tweets.TextColumn;
import org.jspecify.annotations.Nullable;

/** A cursor over a text's tokens by the {@code social} rules, for models that have no vocabulary. For one thread. */
public final class SocialTokens {
    private final SocialWords words = new SocialWords();

    public void reset(TextColumn texts, int row) {
        words.reset(texts, row);
    }

    /** Null at the end. */
    public @Nullable String next() {
        return words.next() ? words.word() : null;
    }

    /** Moves to the next token that has letters, and says whether there is one. */
    public boolean nextWord() {
        while (words.next()) {
            if (words.isWord()) {
                return true;
            }
        }
        return false;
    }

    public String word() {
        return words.word();
    }

    /** The word's id, or the padding. It makes no string. */
    public int idIn(Vocabulary vocabulary) {
        return vocabulary.idOf(words.hash);
    }

    public boolean isHashtag() {
        return words.isHashtag();
    }

    /** Whether the token could carry a sentiment, as punctuation, a number, a link or a mention alone does not. */
    public boolean isTelling() {
        return words.isTelling();
    }
}
