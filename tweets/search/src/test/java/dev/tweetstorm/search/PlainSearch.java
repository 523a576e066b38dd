package dev.tweetstorm.search;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.Field;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes random posts and queries, with each query's answer. It shares no code with the matcher: a post is made of words whose meanings are known, and
 * is only then given its spellings.
 */
public final class PlainSearch {
    /** The first spelling of each word is its plain one. */
    private static final List<List<String>> WORDS = List.of(
            List.of("cafe", "Café", "CAFE\u0301", "caf&eacute;", "ｃａｆｅ"),
            List.of("cafes", "CAFÉS"),
            List.of("tea", "Tea", "𝐓𝐞𝐚"),
            List.of("#tea", "#TEA", "＃tea"),
            List.of("@ann", "@Ann"),
            List.of("won't", "won’t", "Won&#39;t"),
            List.of("r&d", "R&amp;D"),
            List.of("اسفار", "أسفار", "اسـفار"),
            List.of("😀"),
            List.of("bus", "BUS"),
            List.of("rain"));

    private static final String LINK = "https://shop.example/tea";
    private static final List<String> AUTHORS = List.of("ann", "bo", "cy");
    private static final List<String> LANGUAGES = List.of("en", "es");
    private static final List<String> CITIES = List.of("Oslo", "San José");
    private static final List<String> LABELS = List.of("negative", "neutral", "positive");

    /** @param likes −1 if it has none */
    public record Post(
            List<String> words,
            String text,
            boolean retweet,
            String author,
            String lang,
            String city,
            int likes,
            String sentiment)
            implements Searchable {
        @Override
        public String get(Field field) {
            return switch (field) {
                case TEXT -> text;
                case AUTHOR -> author.toUpperCase(Locale.ROOT);
                case LANG -> lang;
                case LIKES -> likes < 0 ? "" : "" + likes;
                case EXTRA -> "{\"city\":\"" + city.replace("é", "\\u00e9") + "\"}";
                default -> "";
            };
        }

        /** Returns what two copies have in common. */
        public List<String> content() {
            return words.stream()
                    .filter(word -> !word.equals(LINK) && !word.startsWith("@"))
                    .toList();
        }

        private boolean has(int place, String word) {
            return place < words.size()
                    && (words.get(place).equals(word) || words.get(place).equals("#" + word));
        }

        private IntStream placesOf(String word) {
            return IntStream.range(0, words.size()).filter(place -> has(place, word));
        }

        private long wordsBetween(int one, int other) {
            return words.subList(Math.min(one, other) + 1, Math.max(one, other)).stream()
                    .mapToInt(word -> word.equals(LINK) || word.equals("😀") ? 0 : word.equals("r&d") ? 2 : 1)
                    .sum();
        }
    }

    public record Question(String query, Predicate<Post> answer) {}

    private PlainSearch() {}

    private static <T> T oneOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    public static Post post(Random random) {
        List<List<String>> words = Stream.generate(() -> random.nextInt(10) == 0 ? List.of(LINK) : oneOf(WORDS, random))
                .limit(1 + random.nextInt(6))
                .toList();
        boolean retweet = random.nextInt(5) == 0;
        return new Post(
                words.stream().map(word -> word.get(0)).toList(),
                (retweet ? "RT @zed: " : "")
                        + words.stream()
                                .map(word -> oneOf(word, random) + oneOf(List.of(" ", " \n"), random))
                                .collect(joining()),
                retweet,
                oneOf(AUTHORS, random),
                oneOf(LANGUAGES, random),
                oneOf(CITIES, random),
                random.nextInt(6) - 1,
                oneOf(LABELS, random));
    }

    public static Question question(Random random, int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return term(random);
        }
        Question one = question(random, depth - 1);
        Question other = question(random, depth - 1);
        return switch (random.nextInt(4)) {
            case 0 -> new Question("(" + one.query + " AND " + other.query + ")", one.answer.and(other.answer));
            case 1 ->
                new Question(
                        "(" + one.query + oneOf(List.of(" NOT ", " -"), random) + other.query + ")",
                        one.answer.and(other.answer.negate()));
            case 2 ->
                new Question(
                        "(" + one.query + oneOf(List.of(" OR ", ", "), random) + other.query + ")",
                        one.answer.or(other.answer));
            default -> new Question("(-" + one.query + ")", one.answer.negate());
        };
    }

    private static Question term(Random random) {
        List<String> first = oneOf(WORDS, random);
        List<String> second = oneOf(WORDS, random);
        String one = first.get(0);
        String other = second.get(0);
        int number = random.nextInt(3);
        String author = oneOf(AUTHORS, random);
        String lang = oneOf(LANGUAGES, random);
        String label = oneOf(LABELS, random);
        Question word = new Question(
                oneOf(first, random), post -> post.placesOf(one).findAny().isPresent());
        return oneOf(
                List.of(
                        word,
                        word,
                        word,
                        word,
                        new Question(
                                '"' + oneOf(first, random) + " " + oneOf(second, random) + '"',
                                post -> post.placesOf(one)
                                        .anyMatch(place -> place + 1 < post.words.size()
                                                && post.words.get(place + 1).equals(other))),
                        new Question("(" + one + " NEAR/" + number + " " + other + ")", post -> post.placesOf(one)
                                .anyMatch(a -> post.placesOf(other)
                                        .anyMatch(b -> a != b && post.wordsBetween(a, b) <= number))),
                        new Question("CAF*", post -> post.words.contains("cafe") || post.words.contains("cafes")),
                        new Question("from:" + author, post -> post.author.equals(author)),
                        new Question(
                                "to:ann",
                                post -> !post.retweet && post.words.get(0).equals("@ann")),
                        new Question(
                                "is:reply",
                                post -> !post.retweet && post.words.get(0).equals("@ann")),
                        new Question("is:retweet", post -> post.retweet),
                        new Question(
                                oneOf(List.of("has:links", "url:shop.example"), random),
                                post -> post.words.contains(LINK)),
                        new Question("lang:" + lang, post -> post.lang.equals(lang)),
                        new Question("sentiment:" + label, post -> post.sentiment.equals(label)),
                        new Question("likes:>" + number, post -> post.likes > number),
                        new Question("likes:<=" + number, post -> post.likes >= 0 && post.likes <= number),
                        new Question("city:\"san jose\"", post -> post.city.equals("San José"))),
                random);
    }
}
