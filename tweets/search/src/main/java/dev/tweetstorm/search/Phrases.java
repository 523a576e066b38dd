package dev.tweetstorm.search;

import dev.tweetstorm.tweets.text.Utf8;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads the words of a query. Each method throws {@link IllegalArgumentException} with what to write instead. */
final class Phrases {
    private static final Pattern IN_QUOTES = Pattern.compile("(?U)\\S+");
    private static final Pattern ENDS_IN_STAR = Pattern.compile("(?U).*[\\p{L}\\p{M}\\d]\\*");

    private static final String USE_AND = "for words that must all be there, write AND";
    private static final String USE_MINUS = "to leave a word out, put a minus just before it";

    /** Each entry is a spelling that other tools have, and what to write here. */
    private static final List<Map.Entry<Pattern, String>> ADVICE = List.of(
            advice("\\*|.*\\*.+|.*\\w\\?\\w.*", "the only wildcard is a * at the end of a word, as in iphon*"),
            advice(".*\\|.*", "for alternatives, write OR"),
            advice("&&|\\+\\p{L}.*", USE_AND),
            advice("!\\p{L}.*", USE_MINUS),
            advice(".*\\w~\\d*", "there is no fuzzy match, so list the spellings with OR"),
            advice("['‘].+", "a phrase takes double quotes"),
            advice("(?!<3+$)\\w*[<>]=?\\d*", "a comparison needs a colon and no space, as in likes:>100"),
            advice("[!=]?=|\\w+!?=.*", "a field's value follows a colon, as in lang:en or -lang:en"));

    private Phrases() {}

    private static Map.Entry<Pattern, String> advice(String spelling, String instead) {
        return Map.entry(Pattern.compile(spelling, Pattern.UNICODE_CHARACTER_CLASS), instead);
    }

    static String unescaped(String quoted) {
        return quoted.replaceAll("(?s)\\\\(.)", "$1");
    }

    /** In quotes every sign is itself, but for a * at the end of a word. */
    static Query.Phrase quoted(String text) {
        return of(IN_QUOTES
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .map(word -> ENDS_IN_STAR.matcher(word).matches()
                        ? prefix(unescaped(StringUtils.chop(word)))
                        : new Query.Word(unescaped(word), false))
                .toList());
    }

    /** Refuses the operators of other tools, which would match nothing here. */
    static Query.Word bare(String word, boolean isInPhrase) {
        String stem = word.endsWith("*") ? StringUtils.chop(word) : word;
        String advice = !isInPhrase && word.equals("&")
                ? USE_AND
                : !isInPhrase && word.matches("[-–−]")
                        ? USE_MINUS
                        : ADVICE.stream()
                                .filter(each -> each.getKey().matcher(word).matches())
                                .map(Map.Entry::getValue)
                                .findFirst()
                                .orElse("");
        if (!advice.isEmpty() && !isLink(word)) {
            throw new IllegalArgumentException(
                    advice + "; to find " + Utf8.shortened(word, 40) + " itself, put it in double quotes");
        }
        return stem.length() < word.length() ? prefix(stem) : new Query.Word(word, false);
    }

    private static boolean isLink(String word) {
        return !Tokens.of(word).links().isEmpty();
    }

    private static Query.Word prefix(String stem) {
        Tokens tokens = Tokens.of(stem);
        int last = tokens.size() - 1;
        // In a script with no spaces, every word is a prefix already.
        if (!tokens.links().isEmpty() || (last >= 0 && tokens.kind(last) == Folding.Kind.SYLLABLE)) {
            return new Query.Word(stem, false);
        }
        if (last < 0 || tokens.kind(last) != Folding.Kind.LETTER || tokens.length(last) < 2) {
            throw new IllegalArgumentException(
                    "a * needs two letters or more before it; to find the sign itself, write \\* inside double quotes");
        }
        return new Query.Word(stem, true);
    }

    static Query.Phrase of(List<Query.Word> words) {
        for (Query.Word word : words) {
            if (isLink(word.text())) {
                throw new IllegalArgumentException(
                        "words are not looked for in links; did you mean url:" + Utf8.shortened(word.text(), 60) + "?");
            }
        }
        List<Query.Word> visible =
                words.stream().filter(word -> Tokens.of(word.text()).size() > 0).toList();
        if (visible.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to look for here");
        }
        return new Query.Phrase(visible);
    }
}
