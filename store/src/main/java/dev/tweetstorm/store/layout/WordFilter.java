package dev.tweetstorm.store.layout;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Tokens;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Bloom filter of the words and topics of some posts, as a string whose characters hold six bits each. SQL++ can test it, so a search passes over
 * most records without reading them. It is stored, so a change to its hashes needs a new {@link Tokens#VERSION}. Only one thread may use it.
 */
final class WordFilter {
    /** A word sets two bits in each of this many characters. */
    private static final int PROBES = 4;

    /** A search tests no more words than this for each alternative, as each makes its statement slower to compile. */
    private static final int MOST_TESTED = 4;

    private static final int MOST_ALTERNATIVES = 12;

    private static final int[] MASKS =
            IntStream.range(0, 64).filter(bits -> Integer.bitCount(bits) == 2).toArray();
    private static final long MIX = 0x9E3779B97F4A7C15L;

    /** A word's hash, with a guess at how rare it is. */
    private record Word(long hash, int length) {}

    private long[] words = new long[2_048];
    private int count;

    void addText(Tokens text) {
        makeRoom(text.size());
        for (int token = 0; token < text.size(); token++) {
            words[count] = text.hash(token);
            count += text.isPunctuation(token) ? 0 : 1;
        }
    }

    void addTopic(String name) {
        makeRoom(1);
        words[count++] = hashOfTopic(name);
    }

    private static long hashOfTopic(String name) {
        return PostKey.Bytes.of(name).hash(2);
    }

    private void makeRoom(int more) {
        words = count + more <= words.length ? words : Arrays.copyOf(words, 2 * (count + more));
    }

    private static long probe(long word, int number) {
        long mixed = (word + number) * MIX;
        return (mixed ^ (mixed >>> 29)) * MIX;
    }

    /** Returns where a probe lies, as a share of the filter's length times 2^24. */
    private static long place(long probe) {
        return probe >>> 40;
    }

    private static int mask(long probe) {
        return MASKS[(int) ((((probe >>> 24) & 0xFFFF) * MASKS.length) >>> 16)];
    }

    /** Returns the filter. About half of a record's words are repeats, so a different word has about twelve bits. */
    String text() {
        byte[] bits = new byte[Math.max(count, Math.min(2 * count, 400)) + 8];
        for (int i = 0; i < count; i++) {
            for (int number = 0; number < PROBES; number++) {
                long probe = probe(words[i], number);
                bits[(int) ((place(probe) * bits.length) >>> 24)] |= (byte) mask(probe);
            }
        }
        // The seventh bit turns a control character into a letter.
        for (int i = 0; i < bits.length; i++) {
            bits[i] |= (byte) ((~bits[i] & 0x20) << 1);
        }
        return new String(bits, ISO_8859_1);
    }

    /** Returns a condition that holds for every slice {@code x} that has a post which matches, and for few others. It is empty or starts with AND. */
    static String condition(Query query) {
        return query.<List<List<Word>>>required(WordFilter::wordsOf, WordFilter::together, each -> each.stream()
                        .flatMap(List::stream)
                        .toList())
                .filter(alternatives -> alternatives.size() <= MOST_ALTERNATIVES)
                .map(alternatives ->
                        alternatives.stream().map(WordFilter::hasAll).collect(joining(" OR ", " AND (", ")")))
                .orElse("");
    }

    /** Returns alternatives, of which a post must have all the words of one. */
    private static Optional<List<List<Word>>> wordsOf(Query term) {
        List<Word> words = List.of();
        if (term instanceof Query.Phrase phrase) {
            Tokens tokens = phrase.wholeTokens();
            words = IntStream.range(0, tokens.size())
                    .filter(token -> !tokens.isPunctuation(token))
                    .mapToObj(token -> new Word(tokens.hash(token), tokens.length(token)))
                    .toList();
        } else if (term instanceof Query.Attribute topic
                && topic.key() == Query.Key.TOPIC
                && !topic.value().equals(Topic.ALL)) {
            words = List.of(new Word(hashOfTopic(topic.value()), Integer.MAX_VALUE));
        }
        return words.isEmpty() ? Optional.empty() : Optional.of(List.of(words));
    }

    /** Of the parts that have several alternatives, only the one with the fewest is tested. */
    private static List<List<Word>> together(List<List<List<Word>>> parts) {
        List<Word> common = parts.stream()
                .filter(part -> part.size() == 1)
                .flatMap(part -> part.get(0).stream())
                .toList();
        return parts.stream()
                .filter(part -> part.size() > 1 && part.size() <= MOST_ALTERNATIVES)
                .min(Comparator.comparing(List::size))
                .orElse(common.isEmpty() ? parts.get(0) : List.of(List.of()))
                .stream()
                .map(own -> Stream.concat(own.stream(), common.stream()).toList())
                .toList();
    }

    private static String hasAll(List<Word> words) {
        List<Word> tested = words.stream()
                .distinct()
                .sorted(Comparator.comparing(word -> -word.length))
                .limit(MOST_TESTED)
                .toList();
        StringBuilder condition = new StringBuilder("CASE");
        for (int number = 0; number < PROBES; number++) {
            for (Word word : tested) {
                long probe = probe(word.hash, number);
                condition.append(String.format(
                        Locale.ROOT,
                        " WHEN bitand(string_to_codepoint(substr(x.words, (%d * x.size) DIV 16777216, 1))[0], %d) != %2$d THEN false",
                        place(probe),
                        mask(probe)));
            }
        }
        return condition + " ELSE true END";
    }
}
