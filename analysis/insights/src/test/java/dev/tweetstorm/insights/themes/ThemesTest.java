package dev.tweetstorm.insights.themes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The posts are model-written. */
class ThemesTest {
    private static final Map<String, List<String>> WORDS = Map.of(
            "bags", List.of("bag", "luggage", "suitcase", "carousel", "lost"),
            "delays", List.of("delayed", "runway", "hours", "waiting", "gate"),
            "food", List.of("sandwich", "meal", "stale", "coffee", "tray"),
            "refunds", List.of("refund", "charged", "card", "voucher", "money"));

    private static List<ThemeTrainer.Example> posts(int count, long seed) {
        Random random = new Random(seed);
        List<String> names = WORDS.keySet().stream().sorted().toList();
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    List<String> own = WORDS.get(names.get(i % 4));
                    return new ThemeTrainer.Example(
                            "%s why is my %s the %s so %s w%d"
                                    .formatted(
                                            random.nextBoolean() ? "Zorvia" : "Quillo",
                                            own.get(random.nextInt(5)),
                                            own.get(random.nextInt(5)),
                                            own.get(random.nextInt(5)),
                                            random.nextInt(300)),
                            names.get(i % 4));
                })
                .toList();
    }

    private static List<String> labels(Themes themes, Stream<String> texts) throws IOException {
        return Themes.parse(themes.definition())
                .labeller(none -> List.of())
                .label(texts.map(text -> new Searchable.Unscored(field -> field == Field.TEXT ? text : ""))
                        .toList());
    }

    private static Themes found() {
        Stream<String> flood = Stream.generate(() -> "win a free cruise today").limit(2_000);
        return new ThemeFinder(
                        Stream.concat(posts(400, 1).stream().map(ThemeTrainer.Example::text), flood)
                                .toList(),
                        List.of("zorvia", "@Quillo"))
                .byWords(4, 1);
    }

    @Test
    void findsWhatPostsAreAboutAndNotWhoTheyAreToOrHowOftenTheyAreCopied() throws IOException {
        Themes themes = found();
        List<ThemeTrainer.Example> later = posts(200, 2);
        List<String> labels = labels(themes, later.stream().map(ThemeTrainer.Example::text));
        for (int i = 0; i < later.size(); i++) {
            assertThat(labels.get(i).split("-"))
                    .isSubsetOf(WORDS.get(later.get(i).label()));
        }
        assertThat(found().definition()).isEqualTo(themes.definition());
        assertThat(labels(themes, Stream.of("Zorvia", "😡"))).containsOnly(Themes.OTHER);
    }

    @Test
    void postsWithNothingInCommonAreNoThemeAndNeitherIsANegation() throws IOException {
        Random random = new Random(1);
        List<String> stray = Stream.generate(() -> "not "
                        + random.ints(8, 0, 60)
                                .mapToObj(word -> "w" + word + "x")
                                .collect(joining(" ")))
                .limit(400)
                .toList();
        Themes themes = new ThemeFinder(
                        Stream.concat(posts(400, 1).stream().map(ThemeTrainer.Example::text), stray.stream())
                                .toList(),
                        List.of("zorvia", "quillo"))
                .byWords(5, 1);
        assertThat(labels(themes, stray.stream())).containsOnly(Themes.OTHER);
        assertThat(themes.names()).hasSize(5);
    }

    @Test
    void canBeRenamedMergedAndDefinedByAQuery() throws IOException {
        Themes themes = found();
        List<String> texts = List.of("my bag", "the runway", "a meal", "a stale meal and no wifi");
        List<String> before = labels(themes, texts.stream());
        Themes changed = themes.renamed(before.get(0), "trip")
                .renamed(before.get(1), "trip")
                .renamed(before.get(2), Themes.OTHER)
                .with(new Themes.Rule("net", "wifi,internet"));
        assertThat(labels(changed, texts.stream())).containsExactly("trip", "trip", Themes.OTHER, "net");
        assertThatThrownBy(() -> changed.renamed("tirp", "x")).hasMessageContaining("trip");
        assertThatThrownBy(() -> changed.with(new Themes.Rule("sad", "sentiment:negative")))
                .hasMessageContaining("only words");
    }

    @Test
    void learnsAnyLabelsAndDoesNotOverstateHowWell() throws IOException {
        List<ThemeTrainer.Example> later = posts(100, 2);
        assertThat(labels(ThemeTrainer.train(posts(200, 1)), later.stream().map(ThemeTrainer.Example::text)))
                .isEqualTo(later.stream().map(ThemeTrainer.Example::label).toList());
        Random random = new Random(1);
        List<ThemeTrainer.Example> noise = posts(200, 1).stream()
                .map(post -> new ThemeTrainer.Example(post.text(), "l" + random.nextInt(4)))
                .flatMap(post -> Stream.of(post, post))
                .toList();
        assertThat(ThemeTrainer.accuracy(noise)).isBetween(0.15, 0.35);
    }
}
