package dev.tweetstorm.overload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RouterTest {
    private static List<PriorityClass> classes(String... assignments) {
        Map<String, String> values = new HashMap<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            String prefix = "classes." + parts[0].substring(0, parts[0].indexOf('.'));
            values.putIfAbsent(prefix + ".target", "1s");
            values.put("classes." + parts[0], parts[1]);
        }
        return PriorityClass.all(Settings.DEFAULTS.with(values));
    }

    @Test
    void aPostGoesToTheHighestClassWhoseConditionsAllHold() {
        List<PriorityClass> classes = classes(
                "fire.priority=9",
                "fire.keywords=fire,#alarm",
                "fire.languages=en",
                "news.priority=5",
                "news.authors=@Desk",
                "bulk.priority=7");
        List<Chunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder("x", InstantSource.system(), chunks::add);
        for (String post : List.of("FIRE!|en-GB|desk", "fire|de|desk", "fired|en|me", "an #Alarm|EN|", "fire||")) {
            String[] parts = post.split("\\|", -1);
            builder.add(
                    1,
                    new Draft()
                            .set(Field.TEXT, parts[0])
                            .set(Field.LANG, parts[1])
                            .set(Field.AUTHOR, parts[2]));
        }
        builder.flush();

        assertThat(classes).extracting(PriorityClass::name).containsExactly("fire", "bulk", "news");
        assertThat(new Router(classes, String::equals).split(chunks.get(0)))
                .isDeepEqualTo(new int[][] {{0, 3}, {2, 4}, {1}});
    }

    @Test
    void postsOfNoClassAreNotLost() {
        PriorityClass rest = classes("a.priority=1", "a.keywords=x").get(1);

        assertThat(List.of(rest.name(), rest.priority(), rest.shed()))
                .containsExactly("other", 0, PriorityClass.Shedding.DEFER);
    }

    @Test
    void badClassesAreExplained() {
        assertThatThrownBy(() -> classes("a.keywords=x")).hasMessageContaining("classes.a.priority");
        assertThatThrownBy(() -> classes("a.priority=1", "b.priority=2")).hasMessageContaining("b and a do");
        assertThatThrownBy(() -> classes("a.priority=0", "a.shed=skip", "a.words=x"))
                .hasMessageContainingAll("from 1 to", "one of defer, drop, never", "keywords, languages");
    }

    @Property(tries = 50, seed = "3")
    void aSampleLosesNoRowAndFavoursNone(@ForAll long seed) {
        int[] rows = IntStream.range(0, 1_000).toArray();

        Sample sample = Sample.of(rows, 0.3, new SplittableRandom(seed));

        assertThat(IntStream.concat(Arrays.stream(sample.kept()), Arrays.stream(sample.shed()))
                        .sorted()
                        .toArray())
                .isEqualTo(rows);
        assertThat(sample.kept()).isSorted().hasSizeBetween(230, 370);
        assertThat(Arrays.stream(sample.kept()).average().orElseThrow()).isBetween(430.0, 570.0);
    }
}
