package dev.tweetstorm.models.text;

import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rules that turn a text into tokens. A model file names its rules, and they never change under that name. */
public enum TokenRules {
    THESIS,
    SOCIAL,
    /** These are the social rules, with {@link #TARGET} in place of whatever is {@linkplain Marks marked}. */
    TARGETS;

    public static final String TARGET = "TARGET";

    /** Both sets of rules replace a link with this token. */
    public static final String LINK = Words.LINK;

    /** Returns, for each id, the id that would replace it if it were unknown, or the padding id. */
    public int[] fallbacks(Vocabulary vocabulary) {
        return IntStream.range(0, vocabulary.size())
                .map(id -> this == THESIS || id == Vocabulary.PADDING
                        ? Vocabulary.PADDING
                        : FallbackTokens.of(vocabulary.word(id), vocabulary))
                .toArray();
    }

    /** Returns the id that replaces a token which the vocabulary lacks, or the padding id if the token is dropped. */
    public int fallback(String token, Vocabulary vocabulary) {
        if (this == THESIS) {
            return Vocabulary.PADDING;
        }
        int id = FallbackTokens.of(token, vocabulary);
        return id == Vocabulary.PADDING ? vocabulary.idOf(FallbackTokens.UNKNOWN) : id;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    Words cursor() {
        return this == THESIS ? new ThesisWords() : new SocialWords(this == TARGETS);
    }

    /** Returns the tokens that the texts hold at least {@code minCount} times, the most frequent first; ties go alphabetically. */
    public List<String> count(List<Tweets> corpus, int minCount) {
        Map<String, Integer> counts = new HashMap<>();
        Words cursor = cursor();
        for (Tweets tweets : corpus) {
            TextColumn texts = tweets.plainTexts();
            for (int row = 0; row < tweets.size(); row++) {
                cursor.reset(texts, row);
                while (cursor.next()) {
                    counts.merge(cursor.word(), 1, Integer::sum);
                }
            }
        }
        List<String> tokens = ranked(counts, minCount);
        if (this != THESIS) {
            tokens.addAll(List.of(FallbackTokens.UNKNOWN, FallbackTokens.NUMBER));
            tokens.addAll(stems(counts, minCount));
        }
        return tokens;
    }

    /** A stem that only one word begins with would learn nothing that the word does not. */
    private static List<String> stems(Map<String, Integer> words, int minCount) {
        Map<String, Integer> counts = new HashMap<>();
        words.forEach((word, count) -> FallbackTokens.stems(word)
                .forEach(stem -> counts.merge(stem, Math.min(count, minCount), Integer::sum)));
        return ranked(counts, minCount + 1);
    }

    private static List<String> ranked(Map<String, Integer> counts, int minCount) {
        return counts.entrySet().stream()
                .filter(entry -> entry.getValue() >= minCount)
                .sorted(Map.Entry.<String, Integer>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(ArrayList::new));
    }
}
