package dev.tweetstorm.search;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** Finds any number of phrases in one pass over a text's tokens. Each is looked up by its longest token. Only one thread may use it. */
final class PhraseFinder {
    private static final int FILTER_BITS = 16;

    /** A phrase, and where it starts in the text that was last searched. */
    static final class Sought {
        /** These are the numbers of the queries that have the phrase. */
        final BitSet queries = new BitSet();

        private final Tokens tokens;
        private final BitSet prefixes = new BitSet();
        private final int anchor;
        private int[] starts = new int[1];
        private int count;

        private Sought(Query.Phrase phrase) {
            int end = 0;
            for (Query.Word word : phrase.words()) {
                end += Tokens.of(word.text()).size();
                prefixes.set(Math.max(0, end - 1), word.isPrefix());
            }
            tokens = Tokens.of(phrase.words().stream().map(Query.Word::text).collect(joining(" ")));
            anchor = IntStream.range(0, tokens.size())
                    .boxed()
                    .max(Comparator.comparing(token -> tokens.isPunctuation(token) ? 0 : tokens.length(token)))
                    .orElse(0);
        }

        boolean isFound() {
            return count > 0;
        }

        /** Sets the bit of each token at which it was found. */
        void addPlacesTo(BitSet places) {
            for (int i = 0; i < count; i++) {
                places.set(starts[i], starts[i] + tokens.size());
            }
        }

        private boolean isAt(Tokens text, int start) {
            if (start < 0 || start + tokens.size() > text.size()) {
                return false;
            }
            for (int i = 0; i < tokens.size(); i++) {
                if (!text.startsWith(start + i, tokens, i)
                        || (!prefixes.get(i) && text.length(start + i) != tokens.length(i))
                        || (i > 0 && text.gapBefore(start + i) != tokens.gapBefore(i))) {
                    return false;
                }
            }
            return true;
        }
    }

    private final Map<Query.Phrase, Sought> phrases = new HashMap<>();
    private final Map<Long, List<Sought>> byAnchor = new HashMap<>();

    /** This has a bit for each anchor, so that most tokens need no look-up. */
    private final BitSet anchors = new BitSet();

    private final List<Sought> found = new ArrayList<>();
    private boolean hasPrefixes;

    /** For each token, this has the number of words before it. It is empty until a distance is asked for. */
    private int[] wordsBefore = {};

    Sought add(Query.Phrase phrase) {
        return phrases.computeIfAbsent(phrase, any -> {
            Sought sought = new Sought(phrase);
            boolean isPrefix = sought.prefixes.get(sought.anchor);
            long key = isPrefix ? sought.tokens.hashOfStart(sought.anchor) : sought.tokens.hash(sought.anchor);
            hasPrefixes |= isPrefix;
            anchors.set((int) (key >>> -FILTER_BITS));
            byAnchor.computeIfAbsent(key, first -> new ArrayList<>()).add(sought);
            return sought;
        });
    }

    /** Searches a text, and adds to {@code queries} those that have a phrase which is in it. */
    void search(Tokens text, BitSet queries) {
        found.forEach(sought -> sought.count = 0);
        found.clear();
        wordsBefore = ArrayUtils.EMPTY_INT_ARRAY;
        for (int token = 0; token < text.size(); token++) {
            lookUp(text.hash(token), text, token);
            if (hasPrefixes && text.length(token) > 1) {
                lookUp(text.hashOfStart(token), text, token);
            }
        }
        found.forEach(sought -> queries.or(sought.queries));
    }

    private void lookUp(long key, Tokens text, int token) {
        if (!anchors.get((int) (key >>> -FILTER_BITS))) {
            return;
        }
        for (Sought sought : byAnchor.getOrDefault(key, List.of())) {
            if (sought.isAt(text, token - sought.anchor)) {
                if (sought.count == 0) {
                    found.add(sought);
                } else if (sought.count == sought.starts.length) {
                    sought.starts = Arrays.copyOf(sought.starts, 2 * sought.count);
                }
                sought.starts[sought.count++] = token - sought.anchor;
            }
        }
    }

    /** Returns whether one phrase comes after another, with at most so many words between them. */
    boolean follows(Tokens text, Sought first, Sought second, int words) {
        for (int i = 0, j = 0; i < first.count; i++) {
            int end = first.starts[i] + first.tokens.size();
            while (j < second.count && second.starts[j] < end) {
                j++;
            }
            if (j < second.count && wordsBefore(text)[second.starts[j]] - wordsBefore(text)[end] <= words) {
                return true;
            }
        }
        return false;
    }

    private int[] wordsBefore(Tokens text) {
        if (wordsBefore.length == 0) {
            wordsBefore = new int[text.size() + 1];
            for (int token = 0; token < text.size(); token++) {
                wordsBefore[token + 1] = wordsBefore[token] + (text.startsWord(token) ? 1 : 0);
            }
        }
        return wordsBefore;
    }
}
