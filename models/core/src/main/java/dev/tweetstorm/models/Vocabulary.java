package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Tweets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Words ranked by frequency. Id 0 is the padding, and id 1 the most frequent word. Any thread may read it. */
public final class Vocabulary {
    public static final int PADDING = 0;

    private final List<String> words;
    private final int shift;

    /** Open addressing over pairs of hash and id, so that a look-up touches one cache line. */
    private final long[] table;

    public Vocabulary(List<String> words) {
        this.words = List.copyOf(words);
        int slots = Integer.highestOneBit(Math.max(1, words.size())) * 4;
        shift = Long.SIZE - Integer.numberOfTrailingZeros(slots);
        table = new long[2 * slots];
        int id = PADDING;
        for (String word : words) {
            long hash = Words.hashOf(word);
            int slot = slotOf(hash);
            if (table[slot + 1] != PADDING) {
                throw new IllegalArgumentException("its vocabulary holds '" + word + "' twice");
            }
            table[slot] = hash;
            table[slot + 1] = ++id;
        }
    }

    /** Ranks the words that the texts hold at least {@code minCount} times; ties go alphabetically. */
    public static Vocabulary count(List<Tweets> corpus, int minCount) {
        Map<String, Integer> counts = new HashMap<>();
        Words cursor = new Words();
        for (Tweets tweets : corpus) {
            for (int row = 0; row < tweets.size(); row++) {
                cursor.reset(tweets.column(Field.TEXT), row);
                while (cursor.next()) {
                    counts.merge(cursor.word(), 1, Integer::sum);
                }
            }
        }
        return new Vocabulary(counts.entrySet().stream()
                .filter(entry -> entry.getValue() >= minCount)
                .sorted(Map.Entry.<String, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .toList());
    }

    /** The words, from id 1 on. */
    public List<String> words() {
        return words;
    }

    /** The number of ids, the padding included. */
    public int size() {
        return words.size() + 1;
    }

    /** The id of the word with this hash, or {@link #PADDING} if it is unknown. */
    int idOf(long hash) {
        return (int) table[slotOf(hash) + 1];
    }

    private int slotOf(long hash) {
        int slot = 2 * (int) (hash >>> shift);
        while (table[slot] != hash && table[slot + 1] != PADDING) {
            slot = (slot + 2) & (table.length - 1);
        }
        return slot;
    }
}
