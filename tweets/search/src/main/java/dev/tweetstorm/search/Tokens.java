package dev.tweetstorm.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.text.HtmlEntities;
import dev.tweetstorm.tweets.text.Marks;
import dev.tweetstorm.tweets.text.Octets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A text as queries see it: its folded words and signs, with its HTML entities decoded and its links set aside. The store keeps hashes of these
 * tokens, so a change to them needs a new {@link #VERSION}. It is reused from text to text, and only one thread may use it.
 */
public final class Tokens {
    public static final int VERSION = 1;

    /** What lies between a token and the one before it. */
    enum Gap {
        NONE,
        SPACE,
        LINK
    }

    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final Gap[] GAPS = Gap.values();
    private static final Folding.Kind[] KINDS = Folding.Kind.values();
    private static final Folding.Kind[] ASCII_KINDS =
            IntStream.range(0, 0x80).mapToObj(c -> Folding.of(c).kinds()[0]).toArray(Folding.Kind[]::new);
    private static final int[] ASCII =
            IntStream.range(0, 0x80).map(c -> Folding.of(c).points()[0]).toArray();
    private static final int[] NO_POINTS = {};

    private int[] points = NO_POINTS;
    private int used;
    private int[] starts = new int[16];
    private long[] hashes = new long[16];

    /** These say where each token starts and ends in {@link #source}. */
    private int[] sourceStarts = new int[16];

    private int[] sourceEnds = new int[16];
    private byte[] source = {};
    private int sourceFrom;
    private int sourceTo;

    private byte[] gaps = new byte[16];
    private byte[] kinds = new byte[16];
    private int count;
    private final List<String> links = new ArrayList<>(0);
    private Gap gap = Gap.SPACE;

    public static Tokens of(String text) {
        return new Tokens().read(text);
    }

    /** Returns a text as it is compared, without its links. */
    public static String fold(String text) {
        Tokens tokens = of(text);
        return tokens.text(0, tokens.size());
    }

    /** Returns the parts of a text between its links, with their entities decoded. */
    public static List<String> betweenLinks(String text) {
        byte[] bytes = HtmlEntities.decode(text).getBytes(UTF_8);
        List<String> parts = new ArrayList<>();
        for (int at = 0, link; at < bytes.length; at = Links.end(bytes, link, bytes.length)) {
            link = Links.start(bytes, at, bytes.length);
            parts.add(new String(bytes, at, link - at, UTF_8));
        }
        return parts;
    }

    public Tokens read(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return read(bytes, 0, bytes.length);
    }

    /** Reads well-formed UTF-8. */
    public Tokens read(byte[] text, int from, int to) {
        int at = Octets.find(text, from, to, '&', '&');
        while (at < to && text[at] != '&') {
            at = Octets.find(text, at + 1, to, '&', '&');
        }
        if (at < to) {
            byte[] decoded = HtmlEntities.decode(new String(text, from, to - from, UTF_8))
                    .getBytes(UTF_8);
            split(decoded, 0, decoded.length);
        } else {
            split(text, from, to);
        }
        return this;
    }

    private void split(byte[] text, int from, int to) {
        source = text;
        sourceFrom = from;
        sourceTo = to;
        used = 0;
        count = 0;
        gap = Gap.SPACE;
        links.clear();
        for (int at = from; at < to; ) {
            int link = Links.start(text, at, to);
            addText(text, at, link);
            at = Links.end(text, link, to);
            if (link < to) {
                links.add(new String(text, link, at - link, ISO_8859_1));
                gap = Gap.LINK;
            }
        }
        starts[count] = used;
    }

    private void addText(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            int start = at;
            int point = text[at];
            if (point >= 0) {
                add(ASCII[point], ASCII_KINDS[point], start, at + 1);
                at = ASCII_KINDS[point] == Folding.Kind.LETTER ? addRestOfWord(text, at + 1, to) - 1 : at;
                continue;
            }
            int width = Integer.numberOfLeadingZeros(~point << 24);
            point &= 0x7F >> width;
            for (int i = 1; i < width; i++) {
                point = (point << 6) | (text[++at] & 0x3F);
            }
            Folding.Folded folded = Folding.of(point);
            for (int i = 0; i < folded.points().length; i++) {
                add(folded.points()[i], folded.kinds()[i], start, at + 1);
            }
        }
    }

    /** Adds the ASCII letters that follow one, which are most of most texts. Returns where they end. */
    private int addRestOfWord(byte[] text, int from, int to) {
        if (used + to - from > points.length) {
            points = Arrays.copyOf(points, 2 * (used + to - from));
        }
        long hash = hashes[count - 1];
        int at = from;
        for (; at < to && text[at] >= 0 && ASCII_KINDS[text[at]] == Folding.Kind.LETTER; at++) {
            points[used + at - from] = ASCII[text[at]];
            hash = (hash + ASCII[text[at]]) * MIX;
        }
        used += at - from;
        hashes[count - 1] = hash;
        sourceEnds[count - 1] = at;
        return at;
    }

    private void add(int point, Folding.Kind kind, int from, int to) {
        if (kind == Folding.Kind.SPACE) {
            gap = gap == Gap.NONE ? Gap.SPACE : gap;
            return;
        }
        boolean continues = gap == Gap.NONE
                && (kind == Folding.Kind.MARK
                        || (kinds[count - 1] == kind.ordinal()
                                && (kind == Folding.Kind.LETTER
                                        || (kind == Folding.Kind.HALF_FLAG && used - starts[count - 1] == 1))));
        if (!continues) {
            begin(kind);
            sourceStarts[count - 1] = from;
        }
        sourceEnds[count - 1] = to;
        if (used == points.length) {
            points = Arrays.copyOf(points, 2 * used + 16);
        }
        points[used++] = point;
        hashes[count - 1] = (hashes[count - 1] + point) * MIX;
    }

    private void begin(Folding.Kind kind) {
        if (count + 1 == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
            hashes = Arrays.copyOf(hashes, starts.length);
            sourceStarts = Arrays.copyOf(sourceStarts, starts.length);
            sourceEnds = Arrays.copyOf(sourceEnds, starts.length);
            gaps = Arrays.copyOf(gaps, starts.length);
            kinds = Arrays.copyOf(kinds, starts.length);
        }
        starts[count] = used;
        hashes[count] = 0;
        gaps[count] = (byte) gap.ordinal();
        kinds[count++] = (byte) kind.ordinal();
        gap = Gap.NONE;
    }

    public int size() {
        return count;
    }

    public long hash(int token) {
        return hashes[token];
    }

    /** Returns a hash of the first two characters of a token that has two. */
    long hashOfStart(int token) {
        return ~((points[starts[token]] * MIX + points[starts[token] + 1]) * MIX);
    }

    public int length(int token) {
        return starts[token + 1] - starts[token];
    }

    public String text(int token) {
        return new String(points, starts[token], length(token));
    }

    Gap gapBefore(int token) {
        return GAPS[gaps[token]];
    }

    Folding.Kind kind(int token) {
        return KINDS[kinds[token]];
    }

    /** Returns whether it is a sign of ASCII, which too many posts have for an index to list. */
    public boolean isPunctuation(int token) {
        return kind(token) == Folding.Kind.SIGN && points[starts[token]] < 0x80;
    }

    /** Returns whether it counts in the distance between words. The t of "can't" does not. */
    boolean startsWord(int token) {
        return kind(token) == Folding.Kind.SYLLABLE
                || (kind(token) == Folding.Kind.LETTER
                        && !(touches(token - 1, '\'') && touchesWord(token) && kind(token - 2) == Folding.Kind.LETTER));
    }

    /** Returns whether a token starts with all of another text's token. */
    boolean startsWith(int token, Tokens other, int theirs) {
        return length(token) >= other.length(theirs)
                && Arrays.equals(
                        points,
                        starts[token],
                        starts[token] + other.length(theirs),
                        other.points,
                        other.starts[theirs],
                        other.starts[theirs + 1]);
    }

    List<String> links() {
        return links;
    }

    boolean isSign(int token, char sign) {
        return token >= 0 && token < count && points[starts[token]] == sign;
    }

    private boolean touches(int token, char sign) {
        return isSign(token, sign) && gapBefore(token) == Gap.NONE;
    }

    private boolean touchesWord(int token) {
        return token < count && gapBefore(token) == Gap.NONE && kind(token) == Folding.Kind.LETTER;
    }

    /** Returns the token after a mention that starts here, or this one if none does. Bluesky's and Mastodon's names have several parts. */
    int afterMention(int token) {
        if (!isSign(token, '@')
                || !touchesWord(token + 1)
                || (gapBefore(token) == Gap.NONE && kind(token - 1) == Folding.Kind.LETTER)) {
            return token;
        }
        int end = token + 2;
        while ((touches(end, '.') || touches(end, '@') || touches(end, '-')) && touchesWord(end + 1)) {
            end += 2;
        }
        return end;
    }

    /** Returns the text as it was written, but for its entities, with {@link Marks} around each run of these tokens. */
    String marked(BitSet tokens) {
        StringBuilder text = new StringBuilder(sourceTo - sourceFrom + 8);
        int done = sourceFrom;
        for (int first = tokens.nextSetBit(0), end; first >= 0; first = tokens.nextSetBit(end)) {
            end = tokens.nextClearBit(first);
            // One character can fold into several tokens.
            int start = Math.max(done, sourceStarts[first]);
            text.append(written(done, start))
                    .append(Marks.OPEN)
                    .append(written(start, sourceEnds[end - 1]))
                    .append(Marks.CLOSE);
            done = sourceEnds[end - 1];
        }
        return text.append(written(done, sourceTo)).toString();
    }

    private String written(int from, int to) {
        return Marks.strip(new String(source, from, to - from, UTF_8));
    }

    /** Returns some tokens as one text, with one space for each gap. */
    String text(int from, int to) {
        StringBuilder text = new StringBuilder();
        for (int token = from; token < to; token++) {
            text.append(token == from || gapBefore(token) == Gap.NONE ? "" : " ")
                    .append(text(token));
        }
        return text.toString();
    }

    /**
     * Returns a hash that is equal for texts which differ only in their links, their mentions and an "RT @name:" at the start. It is 0 for a text
     * that has nothing else.
     */
    public long fingerprint() {
        int afterName = count > 2 && length(0) == 2 && text(0).equals("rt") ? afterMention(1) : 1;
        long hash = 0;
        for (int token = afterName > 1 && isSign(afterName, ':') ? afterName + 1 : 0; token < count; ) {
            int next = afterMention(token);
            if (next == token) {
                hash = (Long.rotateLeft(hash, 29) ^ hashes[next++]) * MIX;
            }
            token = next;
        }
        return hash;
    }
}
