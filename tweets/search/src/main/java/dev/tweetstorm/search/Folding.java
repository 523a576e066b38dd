package dev.tweetstorm.search;

import dev.tweetstorm.tweets.text.Styled;
import java.text.Normalizer;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.jspecify.annotations.Nullable;

/**
 * Maps each character to what a query compares. Unicode's decomposition and Lucene's table do the folding. Marks are dropped only in the scripts
 * in which writers leave them out: in Japanese, Thai or Hindi, they tell words apart. Any thread may call it.
 */
final class Folding {
    /** How a character takes part in tokens. */
    enum Kind {
        SPACE,
        /** A run of these is a word. */
        LETTER,
        /** A letter of a script with no spaces between its words is a token by itself. */
        SYLLABLE,
        /** This belongs to the token before it. */
        MARK,
        /** Two of these make a country's flag. */
        HALF_FLAG,
        SIGN
    }

    /** What one character becomes, which may be nothing or several. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Folded(int[] points, Kind[] kinds) {}

    private static final Set<Character.UnicodeScript> UNSPACED = EnumSet.of(
            Character.UnicodeScript.HAN,
            Character.UnicodeScript.HIRAGANA,
            Character.UnicodeScript.KATAKANA,
            Character.UnicodeScript.HANGUL,
            Character.UnicodeScript.THAI,
            Character.UnicodeScript.LAO,
            Character.UnicodeScript.KHMER,
            Character.UnicodeScript.MYANMAR);

    /** These are invisible characters, accents, the marks of Hebrew and Arabic, the tatweel, and the choice of an emoji's style. */
    private static final Pattern DROPPED =
            Pattern.compile("[\\p{Cf}\\u0300-\\u036F\\u0640\\uFE00-\\uFE0F]|[\\p{Mn}&&[\\p{InHebrew}\\p{InArabic}]]");

    private static final String APOSTROPHES = "`´ʼ";
    private static final int KATAKANA_LONG_VOWEL = 0x30FC;
    private static final @Nullable Folded[] KNOWN = new Folded[0x20000];

    private Folding() {}

    static Folded of(int point) {
        Folded folded = point < KNOWN.length ? KNOWN[point] : null;
        if (folded == null) {
            int[] points = fold(point);
            folded = new Folded(
                    points, IntStream.of(points).mapToObj(Folding::kindOf).toArray(Kind[]::new));
            if (point < KNOWN.length) {
                KNOWN[point] = folded;
            }
        }
        return folded;
    }

    private static int[] fold(int styled) {
        int point = APOSTROPHES.indexOf(styled) >= 0 ? '\'' : Styled.plain(styled);
        String text = Character.toString(point);
        // A sign such as ™ must not become letters of the word before it, nor a Korean emoticon such as ㅠㅠ its vowels.
        if (point >= 0x80
                && (isLetter(point) || isMark(point) || isPunctuation(point))
                && !Character.UnicodeBlock.HANGUL_COMPATIBILITY_JAMO.equals(Character.UnicodeBlock.of(point))) {
            char[] decomposed = Normalizer.normalize(text, Normalizer.Form.NFKD).toCharArray();
            char[] ascii = new char[4 * decomposed.length];
            text = new String(ascii, 0, ASCIIFoldingFilter.foldToASCII(decomposed, 0, ascii, 0, decomposed.length));
        }
        return (point < 0x80 ? text : DROPPED.matcher(text).replaceAll("").replace('ٱ', 'ا'))
                .codePoints()
                .map(each -> Character.toLowerCase(Character.toUpperCase(each)))
                .toArray();
    }

    /** The letter ℹ is an emoji. */
    private static boolean isLetter(int point) {
        return Character.isLetterOrDigit(point) && point != 0x2139;
    }

    private static boolean isMark(int point) {
        return Character.getType(point) == Character.NON_SPACING_MARK
                || Character.getType(point) == Character.COMBINING_SPACING_MARK;
    }

    private static boolean isPunctuation(int point) {
        return switch (Character.getType(point)) {
            case Character.DASH_PUNCTUATION,
                    Character.INITIAL_QUOTE_PUNCTUATION,
                    Character.FINAL_QUOTE_PUNCTUATION,
                    Character.START_PUNCTUATION,
                    Character.END_PUNCTUATION,
                    Character.OTHER_PUNCTUATION -> true;
            default -> false;
        };
    }

    static boolean isSpace(int point) {
        return Character.isWhitespace(point) || Character.isSpaceChar(point) || Character.isISOControl(point);
    }

    private static Kind kindOf(int point) {
        if (isSpace(point)) {
            return Kind.SPACE;
        }
        // A decomposed Korean syllable has its vowel and its last consonant in this range.
        if (isMark(point) || (point >= 0x1160 && point <= 0x11FF)) {
            return Kind.MARK;
        }
        if (point == '_' || isLetter(point)) {
            return point >= 0x80
                            && (point == KATAKANA_LONG_VOWEL || UNSPACED.contains(Character.UnicodeScript.of(point)))
                    ? Kind.SYLLABLE
                    : Kind.LETTER;
        }
        return point >= 0x1F1E6 && point <= 0x1F1FF ? Kind.HALF_FLAG : Kind.SIGN;
    }
}
