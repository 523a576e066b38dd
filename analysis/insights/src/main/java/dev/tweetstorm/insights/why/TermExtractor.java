package dev.tweetstorm.insights.why;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.search.Tokens;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.apache.commons.lang3.StringUtils;

/** Numbers the words of posts, and extracts their terms: n-grams of one to three words. Only one thread may use it. */
final class TermExtractor {
    private static final int LONGEST = 3;
    private static final int BITS = 21;
    private static final int MOST_WORDS = (1 << BITS) - 1;

    private enum Role {
        CONTENT,
        OPENER,
        STOP_WORD,
        BARRED
    }

    private final Map<String, Integer> numbers = new HashMap<>(Map.of(Words.BREAK, 0));
    private final List<String> words = new ArrayList<>(List.of(Words.BREAK));
    private final List<Role> roles = new ArrayList<>(List.of(Role.BARRED));
    private final Set<String> barred;
    private final List<String> barredPrefixes;

    /** No term holds a word of these keywords. One that ends in * stands for all that start so. */
    TermExtractor(List<String> keywords) {
        barred = keywords.stream()
                .flatMap(keyword -> Words.of(keyword.replaceAll("[#@]", "")).stream())
                .map(Tokens::fold)
                .collect(toSet());
        barredPrefixes = keywords.stream()
                .filter(keyword -> keyword.endsWith("*"))
                .map(keyword -> Tokens.fold(keyword.replaceAll("[#@*]", "")))
                .toList();
    }

    int[] read(String text) {
        return Words.of(text).stream().mapToInt(this::numberOf).toArray();
    }

    private int numberOf(String word) {
        Integer known = numbers.get(word);
        if (known != null || words.size() == MOST_WORDS) {
            return requireNonNullElse(known, 0);
        }
        String plain = StringUtils.replaceChars(word, "'’#", "");
        String folded = barred.isEmpty() ? plain : Tokens.fold(plain);
        boolean isOwn = barred.contains(folded)
                || (folded.endsWith("s") && barred.contains(StringUtils.chop(folded)))
                || barredPrefixes.stream().anyMatch(folded::startsWith);
        roles.add(
                isOwn || word.chars().noneMatch(Character::isLetter) || word.length() > 40
                        ? Role.BARRED
                        : Words.isOpener(word) ? Role.OPENER : Words.isFiller(word) ? Role.STOP_WORD : Role.CONTENT);
        numbers.put(word, words.size());
        words.add(word);
        return words.size() - 1;
    }

    /** Returns a hash that is equal for copies of one text, whatever their links, mentions and numbers. */
    long fingerprint(int[] read) {
        long hash = 0;
        for (int word : read) {
            hash = roles.get(word) == Role.BARRED || words.get(word).equals("rt")
                    ? hash
                    : (hash + word) * 0x9E3779B97F4A7C15L;
        }
        return hash;
    }

    /** Passes on each term of a post, once for each occurrence. */
    void forEachTerm(int[] read, LongConsumer out) {
        for (int first = 0; first < read.length; first++) {
            Role opening = roles.get(read[first]);
            long term = 0;
            for (int at = first;
                    (opening == Role.CONTENT || opening == Role.OPENER) && at < Math.min(read.length, first + LONGEST);
                    at++) {
                Role role = roles.get(read[at]);
                if (role == Role.BARRED || (at > first && (isTag(read[at]) || isTag(read[first])))) {
                    break;
                }
                term = (term << BITS) | read[at];
                if (role == Role.CONTENT) {
                    out.accept(term);
                }
            }
        }
    }

    private boolean isTag(int word) {
        return words.get(word).charAt(0) == '#';
    }

    List<String> wordsOf(long term) {
        Deque<String> own = new ArrayDeque<>();
        for (long rest = term; rest != 0; rest >>>= BITS) {
            own.addFirst(words.get((int) (rest & MOST_WORDS)));
        }
        return List.copyOf(own);
    }

    /** Returns the stems of the term's words, without its stop words. */
    Set<String> stemsOf(long term) {
        return wordsOf(term).stream()
                .filter(word -> roles.get(numberOf(word)) == Role.CONTENT)
                .map(Words::stem)
                .collect(toSet());
    }
}
