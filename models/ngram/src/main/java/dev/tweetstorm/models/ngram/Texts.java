package dev.tweetstorm.models.ngram;

import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.TextColumn;

/**
 * An n-gram model's features: the chunk's own texts. Their slots would take five times the memory for as long as a window waits, so the
 * engine works them out when it needs them.
 */
public record Texts(TextColumn column, boolean[] judged) implements Features {
    @Override
    public int size() {
        return judged.length;
    }

    @Override
    public boolean judgeable(int row) {
        return judged[row];
    }
}
