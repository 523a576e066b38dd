package dev.tweetstorm.models;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Tweets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Words ranked by frequency. Id 0 is the padding, and id 1 the most frequent word. Any thread may read it. */
public final class Vocabulary {
    public static final int PADDING = 0;

    private static final long ID_BITS = (1 << 24) - 1;

    private final List<String> words;
    private final int shift;

    /** Open addressing. An entry is the top of a word's hash above its id, which keeps the table small enough to be cached. */
    private final long[] table;

    public Vocabulary(List<String> words) {
        this.words = List.copyOf(words);
        if (words.size() > ID_BITS) {
            throw new IllegalArgumentException("its vocabulary has more than " + ID_BITS + " words");
        }
        int slots = Integer.highestOneBit(words.size() * 3 / 2 + 1) * 2;
        shift = Long.SIZE - Integer.numberOfTrailingZeros(slots);
        table = new long[slots];
        int id = PADDING;
        for (String word : words) {
            long hash = Words.hashOf(word);
            int slot = slotOf(hash);
            if (table[slot] != 0) {
                throw new IllegalArgumentException("its vocabulary holds '" + word + "' twice");
            }
            table[slot] = (hash & ~ID_BITS) | ++id;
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
        return (int) (table[slotOf(hash)] & ID_BITS);
    }

    private int slotOf(long hash) {
        int slot = (int) ((Long.rotateLeft(hash, 32) * 0xD6E8FEB86659FD93L) >>> shift);
        while (((table[slot] ^ hash) & ~ID_BITS) != 0 && table[slot] != 0) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }
}
