package dev.tweetstorm.insights.why;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.text.Styled;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Splits a post into the runs of words from which terms are made. */
public final class Words {
    private static final Set<String> FILLER = Uncheck.get(
                    () -> IOUtils.toString(requireNonNull(Words.class.getResource("filler.txt")), UTF_8))
            .lines()
            .filter(line -> !line.startsWith("#"))
            .flatMap(line -> Stream.of(line.split(" ")))
            .collect(toSet());

    private static final Set<String> OPENERS = Set.of("no", "not", "on", "never", "without");
    private static final Pattern ENDING = Pattern.compile("(?<=...)(ing|ed|es|s|e|['’]s)$");
    private static final Pattern DOUBLED = Pattern.compile("(.)\\1$");

    /** The marker between two words that no phrase may span. */
    public static final String BREAK = "";

    private Words() {}

    public static boolean isFiller(String word) {
        String plain = StringUtils.replaceChars(word, "'’#", "");
        return plain.length() < 2 || FILLER.contains(plain);
    }

    /** Returns whether a word means something only at the start of a phrase, as in "no refund" and "on hold". */
    public static boolean isOpener(String word) {
        return OPENERS.contains(word);
    }

    /** Returns the words in lower case. A hashtag keeps its sign; links, mentions and punctuation become {@link #BREAK}. */
    public static List<String> of(String post) {
        String text = Styled.plain(String.join(".", Tokens.betweenLinks(post))).toLowerCase(Locale.ROOT);
        List<String> words = new ArrayList<>();
        for (int at = 0; at < text.length(); ) {
            char first = text.charAt(at);
            int end = at + 1;
            if (isInWord(first) || first == '#' || first == '@') {
                while (end < text.length() && (isInWord(text.charAt(end)) || joins(text, end))) {
                    end++;
                }
                words.add(first == '@' || (first == '#' && end == at + 1) ? BREAK : text.substring(at, end));
            } else if (!Character.isWhitespace(first)) {
                words.add(BREAK);
            }
            at = end;
        }
        return words;
    }

    private static boolean isInWord(char c) {
        return Character.isLetterOrDigit(c)
                || c == '_'
                || (c >= 0x300
                        && c < 0xFE00
                        && (Character.getType(c) == Character.NON_SPACING_MARK
                                || Character.getType(c) == Character.COMBINING_SPACING_MARK));
    }

    /** Returns whether the character joins two parts of a word, as in can't and check-in. */
    private static boolean joins(String text, int at) {
        return "'’-".indexOf(text.charAt(at)) >= 0 && at + 1 < text.length() && Character.isLetter(text.charAt(at + 1));
    }

    /** Returns a stem that is equal for the common English forms of one word, and for its hashtag. */
    public static String stem(String word) {
        return DOUBLED.matcher(ENDING.matcher(Strings.CS.removeStart(word, "#")).replaceFirst(""))
                .replaceFirst("$1");
    }
}
