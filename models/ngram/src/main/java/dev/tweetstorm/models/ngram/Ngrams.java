package dev.tweetstorm.models.ngram;

import dev.tweetstorm.models.text.SocialWords;
import dev.tweetstorm.tweets.text.TextColumn;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A text's n-grams: a constant, runs of one to three tokens, and runs of three to five characters within a word. Their hashes are
 * part of the file format. Only one thread may use it.
 */
final class Ngrams {

    private static final int LONGEST_RUN = 3;
    private static final int FEWEST_LETTERS = 3;
    private static final int MOST_LETTERS = 5;

    /** The hash is FNV-1a over UTF-16 units. */
    private static final long BASIS = 0xCBF29CE484222325L;

    private static final long PRIME = 0x100000001B3L;

    private final SocialWords tokens = new SocialWords();

    long[] hashes = new long[256];
    int count;

    /** This marks the n-grams that are an informative token or a part of one. */
    private final BitSet informative = new BitSet();

    /** This holds the text of each n-gram, if names were requested. A ~ marks where a word continues. */
    final List<String> names = new ArrayList<>();

    /** Returns whether an informative token, or a part of one, passes a test. The first word usually does, so it is tried alone first. */
    boolean hasInformative(TextColumn texts, int row, LongPredicate test) {
        for (int most : new int[] {2, Integer.MAX_VALUE}) {
            read(texts, row, false, most);
            if (informative.stream().anyMatch(place -> test.test(hashes[place]))) {
                return true;
            }
        }
        return false;
    }

    void read(TextColumn texts, int row, boolean named) {
        read(texts, row, named, Integer.MAX_VALUE);
    }

    private void read(TextColumn texts, int row, boolean named, int mostTokens) {
        count = 0;
        informative.clear();
        names.clear();
        add(BASIS, false, named ? "" : null);
        tokens.reset(texts, row);
        List<String> words = new ArrayList<>();
        // These are the hashes of the runs that end at the last token, the shortest first.
        long[] runs = new long[LONGEST_RUN];
        while (words.size() < mostTokens && tokens.next()) {
            String word = tokens.word();
            words.add(word);
            for (int n = Math.min(LONGEST_RUN, words.size()); n >= 1; n--) {
                runs[n - 1] = mix(n == 1 ? BASIS : runs[n - 2], word);
                add(
                        runs[n - 1],
                        n == 1 && tokens.isInformative(),
                        named ? String.join(" ", words.subList(words.size() - n, words.size())) : null);
            }
            if (tokens.isInformative() && word.length() >= FEWEST_LETTERS && Character.isLetter(word.charAt(0))) {
                addLetters("<" + word + ">", named);
            }
        }
    }

    private static long mix(long start, String word) {
        long hash = (start ^ ' ') * PRIME;
        for (int i = 0; i < word.length(); i++) {
            hash = (hash ^ word.charAt(i)) * PRIME;
        }
        return hash;
    }

    private void addLetters(String word, boolean named) {
        for (int from = 0; from <= word.length() - FEWEST_LETTERS; from++) {
            long hash = BASIS;
            for (int to = from + 1; to <= Math.min(word.length(), from + MOST_LETTERS); to++) {
                hash = (hash ^ word.charAt(to - 1)) * PRIME;
                if (to - from >= FEWEST_LETTERS && to - from < word.length()) {
                    add(
                            hash,
                            true,
                            named
                                    ? Utf8.wellFormed(("~" + word.substring(from, to) + "~")
                                            .replace("~<", "")
                                            .replace(">~", ""))
                                    : null);
                }
            }
        }
    }

    private void add(long hash, boolean isInformative, @Nullable String name) {
        if (count == hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * count);
        }
        if (isInformative) {
            informative.set(count);
        }
        if (name != null) {
            names.add(name);
        }
        // The last step spreads FNV's weak low bits, and zero is kept for an empty place in a table.
        long spread = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
        hashes[count++] = (spread ^ (spread >>> 29)) | Long.MIN_VALUE;
    }
}
