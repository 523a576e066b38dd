package dev.tweetstorm.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.text.Marks;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionFinderTest {
    private static String shown(Optional<String> marked) {
        return marked.orElse("").replace(Marks.OPEN, '[').replace(Marks.CLOSE, ']');
    }

    private static MentionFinder finder(String query) {
        return new MentionFinder(
                Stream.of(query, "quillo")
                        .map(each -> Query.parse(each, Query.Dialect.TOPIC))
                        .toList(),
                List.of("own", "rival"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "zorvia|Zorvia's app, @zorvia and #ZORVIA|[Zorvia]'s app, [@zorvia] and [#ZORVIA]",
                "zorvia|ask @zorvia.bsky.social or $zorvia|ask [@zorvia.bsky.social] or [$zorvia]",
                "zorvia,air*|Zorvia Airways &amp; co https://zorvia.com/air|[Zorvia Airways] & co https://zorvia.com/air",
                "cafe noir|Le Café  Noir, ½ plein|Le [Café  Noir], ½ plein",
                "zorvia -quillo|zorvia or quillo|[zorvia] or quillo",
                "zorvia AND (awful OR delay*)|zorvia is awful, delayed again|[zorvia] is awful, delayed again",
                "best buy|Best Buy is the best|[Best Buy] is the best",
                "Wonderful|wonderful is awful|[wonderful] is awful",
                "topic:rival lang:en|zorvia or quillo|zorvia or [quillo]",
                "to:zorvia|@Zorvia no|[@Zorvia] no",
                "lang:es|es zorvia|``",
                "😡,awful|awful 😡|``",
                "東京|私は東京が好き|私は[東京]が好き"
            })
    void marksWhatAQueryNames(String query, String text, String expected) {
        assertThat(shown(finder(query).read(text).marked(0))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "@Microsoft,dear microsoft!,dear [microsoft]!",
        "sony,#BoycottSony now,#Boycott[Sony] now",
        "awful,awful day,[awful] day",
        "she,fishes,''",
        "'',text,''",
        "a (b,a (b c,[a (b] c"
    })
    void marksATargetAsItIsWritten(String target, String text, String expected) {
        assertThat(shown(MentionFinder.marked(text, target))).isEqualTo(expected);
    }

    @Test
    void marksChangeNothingElseAndAreNeverNested() {
        Random random = new Random(1);
        List<String> parts = List.of(
                "zorvia",
                "Zórvia",
                "@",
                "#",
                " ",
                ".",
                "ﬁ",
                "½",
                "1",
                "😍",
                "東",
                "\n",
                "x",
                "" + Marks.OPEN,
                "" + Marks.CLOSE,
                "http://a.co/zorvia");
        MentionFinder finder = finder("zorvia,fi,1,東");
        int marked = 0;
        for (int round = 0; round < 5_000; round++) {
            String text = random.ints(random.nextInt(12), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(joining());
            Optional<String> result = finder.read(text).marked(0);
            if (result.isPresent()) {
                marked++;
                assertThat(Marks.strip(result.get())).isEqualTo(Marks.strip(text));
                assertThat(shown(result)).matches("[^\\[\\]]*(\\[[^\\[\\]]*][^\\[\\]]*)+");
            }
        }
        assertThat(marked).isGreaterThan(2_000);
    }
}
