package dev.tweetstorm.models.text;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.text.Marks;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/**
 * A cursor that applies the {@code social} rules, which keep emoji, emoticons, punctuation and digits. docs/model-file.md defines
 * them. Only one thread may use it.
 */
public final class SocialWords extends Words {
    /** Letters past these are dropped, which bounds the work on an unknown word. */
    private static final int LONGEST_WORD = 48;

    private final StringBuilder letters = new StringBuilder();

    /** This holds the current token, or null if that is a word. */
    private @Nullable String symbol;

    private final boolean readsMarks;

    public SocialWords() {
        this(false);
    }

    SocialWords(boolean readsMarks) {
        this.readsMarks = readsMarks;
    }

    @Override
    public boolean next() {
        while (at < end && text[at] >= 0 && text[at] <= ' ') {
            at++;
        }
        symbol = null;
        if (readPlainWord()) {
            return true;
        }
        for (; at < end; at += width(text[at])) {
            wordStart = at;
            if (readAnything(codePoint(at))) {
                return true;
            }
        }
        return false;
    }

    private boolean readAnything(int c) {
        if (readLink() || readMention()) {
            symbol = hash == LINK_HASH ? LINK : MENTION;
        } else if (Character.isLetterOrDigit(c) && !Symbols.isEmoji(c)) {
            readWord();
        } else if (Symbols.isEmoji(c)) {
            at += width(text[at]);
            setSymbol(Character.toString(c), true);
        } else if (c == Marks.OPEN && readsMarks) {
            while (at < end && codePoint(at) != Marks.CLOSE) {
                at += width(text[at]);
            }
            setSymbol(TokenRules.TARGET, true);
        } else {
            return readEmoticon(c) || readPunctuation(c);
        }
        return true;
    }

    private void readWord() {
        boolean ascii = true;
        boolean informative = false;
        for (; at < end; at += width(text[at])) {
            int c = codePoint(at);
            if (isHandle(c)) {
                hasher.add(isAsciiLetter(c) ? c | 0x20 : c);
                informative |= isAsciiLetter(c);
            } else if (c >= 0x80
                    && !Symbols.isApostrophe(c)
                    && (Character.isLetterOrDigit(c) || Symbols.isMark(c))
                    && !Symbols.isEmoji(c)) {
                ascii = false;
                informative = true;
            } else if (!Symbols.isApostrophe(c)) {
                break;
            }
        }
        hash = hasher.finish();
        kind = (informative ? INFORMATIVE | WORD : 0) | (ascii ? 0 : NOT_ASCII);
        if (!ascii) {
            hash = WordHash.of(word());
        }
    }

    private boolean readEmoticon(int c) {
        for (Symbols.Spelling spelling : Symbols.startingWith(c)) {
            if (!startsWith(spelling.text())) {
                continue;
            }
            int after = at + spelling.text().length();
            while (spelling.isEmoticon() && after < end && text[after] == text[after - 1]) {
                after++;
            }
            boolean joined = (after < end && isHandle(text[after]))
                    || ((c == '(' || c == ')') && at > start && text[at - 1] > ' ');
            if (!joined || !spelling.isEmoticon()) {
                at = after;
                setSymbol(spelling.token(), spelling.isEmoticon());
                return true;
            }
        }
        return false;
    }

    private boolean readPunctuation(int c) {
        String mark = Symbols.punctuation(c, false);
        if (mark == null) {
            return false;
        }
        int width = width(text[at]);
        do {
            at += width;
        } while (at < end && codePoint(at) == c);
        setSymbol(at - wordStart > width ? requireNonNull(Symbols.punctuation(c, true)) : mark, false);
        return true;
    }

    @Override
    boolean isApostrophe(int c) {
        return Symbols.isApostrophe(c);
    }

    public boolean isInformative() {
        return (kind & INFORMATIVE) != 0;
    }

    private void setSymbol(String token, boolean isInformative) {
        symbol = token;
        kind = isInformative ? INFORMATIVE : 0;
        hash = WordHash.of(token);
    }

    @Override
    public String word() {
        if (symbol != null) {
            return symbol;
        }
        String source = source();
        String plain = source.length() == at - wordStart ? source : Normalizer.normalize(source, Normalizer.Form.NFKC);
        letters.setLength(0);
        for (int i = 0, last = 0, run = 0; i < plain.length() && letters.length() < LONGEST_WORD; ) {
            int c = plain.codePointAt(i);
            i += Character.charCount(c);
            c = Character.toLowerCase(c);
            if (!Symbols.isApostrophe(c) && c > ' ') {
                run = c == last ? run + 1 : 1;
                last = c;
                if (run <= FallbackTokens.LONGEST_RUN) {
                    letters.appendCodePoint(c);
                }
            }
        }
        return letters.toString();
    }

    @Override
    int substitute(int from, Vocabulary vocabulary, int[] ids, int first, int limit) {
        int resume = at;
        at = from;
        next();
        String word = word();
        at = resume;
        int id = vocabulary.idOf(word);
        int parts = id == Vocabulary.PADDING && isHashtag() ? Hashtags.split(word, vocabulary, ids, first, limit) : 0;
        if (parts > 0) {
            return parts;
        }
        ids[first] = id == Vocabulary.PADDING ? FallbackTokens.of(word, vocabulary) : id;
        return ids[first] == Vocabulary.PADDING ? 0 : 1;
    }

    @Override
    int placeholder(Vocabulary vocabulary) {
        return symbol == null
                ? vocabulary.idOf(isInformative() ? FallbackTokens.UNKNOWN : FallbackTokens.NUMBER)
                : Vocabulary.PADDING;
    }

    /** Moves to the next token that has letters, and returns whether there is one. */
    public boolean nextWord() {
        while (next()) {
            if (isWord()) {
                return true;
            }
        }
        return false;
    }

    /** Returns the token's id, or the padding id, without making a string. */
    public int idIn(Vocabulary vocabulary) {
        return vocabulary.idOf(hash);
    }

    private boolean isWord() {
        return (kind & WORD) != 0;
    }

    public boolean isHashtag() {
        return isWord() && followsHash(wordStart);
    }
}
