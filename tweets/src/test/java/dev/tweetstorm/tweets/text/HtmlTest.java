package dev.tweetstorm.tweets.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HtmlTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            It isn&#39;t good => It isn't good
            isn&amp;#x27;t caf&eacute; => isn't café
            <p>so <B>bad</B><br />see <a href="https://a.example/?b=1&amp;c" rel=me>this</a></p> => so bad|see this
            R&D <3 and a <b and c> d <sarcasm> => R&D <3 and a <b and c> d <sarcasm>
            """)
    void entitiesAndKnownTagsGo(String html, String text) {
        assertThat(Html.plain(html)).isEqualTo(text.replace('|', '\n'));
    }

    @Property(seed = "1", tries = 500)
    void aColumnChangesAsEachOfItsTextsWould(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> parts = List.of("&", "<", " ", "\n", "é", "tea", "&#39;", "<br>", "amp;", "b>");
        List<String> texts = Stream.generate(() -> random.ints(random.nextInt(5), 0, parts.size())
                        .mapToObj(parts::get)
                        .collect(joining()))
                .limit(random.nextInt(8))
                .toList();
        TextColumn plain = Html.plain(TextColumn.of(texts), texts.size());
        assertThat(IntStream.range(0, texts.size()).mapToObj(plain::get).toList())
                .isEqualTo(texts.stream().map(Html::plain).toList());
    }
}
