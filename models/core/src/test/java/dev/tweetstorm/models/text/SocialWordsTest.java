package dev.tweetstorm.models.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Html;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocialWordsTest {
    private static final ModelCard CARD = new ModelCard("m", List.of(), List.of(), TokenRules.SOCIAL, 12, "");
    private static final Vocabulary VOCABULARY = new Vocabulary(List.of(
            "so",
            "good",
            "cool",
            "day",
            "best",
            "cafe",
            "wond-",
            "!",
            "#",
            "😀",
            "URL",
            "USERNAME",
            "UNKNOWN",
            "NUMBER"));

    private static List<String> words(String text) {
        Words cursor = new SocialWords();
        cursor.reset(Samples.chunk("before:", text, ")after").tweets().column(Field.TEXT), 1);
        List<String> words = new ArrayList<>();
        while (cursor.next()) {
            words.add(cursor.word());
        }
        return words;
    }

    private static List<String> tokens(String text) {
        return Arrays.stream(
                        CARD.encode(VOCABULARY, Samples.chunk(text).tweets()).ids())
                .mapToObj(id -> VOCABULARY.words().get(id - 1))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "I DON’T can't|i dont cant",
                "sooooo good!!!! ok?|sooo good !! ok ?",
                "yes:-))) no :'( <3 &lt;3|yes :) no :'( <3 <3",
                "at 10:30 see:Paris (a):|at 10 : 30 see : paris ( a ) :",
                "win😀😀👍🏽 ❤️|win 😀 😀 👍 ❤",
                "#Fail @You_1 HTTPS://t.co/x wait…|# fail USERNAME URL wait ..",
                "ÉTÉ Straße 日本語 ｗｉｄｅ|été straße 日本語 wide",
                "this &amp; that|this & that"
            })
    void keepsWhatCarriesSentiment(String text, String expected) {
        assertThat(String.join(" ", words(text))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sooooo cooooool|so cool",
                "#BestDay!!!|# best day !",
                "café wondrous|cafe wond-",
                "good xqzt 1999|good UNKNOWN NUMBER"
            })
    void anUnknownTokenGetsAStandIn(String text, String expected) {
        assertThat(String.join(" ", tokens(text))).isEqualTo(expected);
    }

    @Test
    void aTweetWithNothingThatTellsIsNotJudged() {
        assertThat(tokens("@a http://b.c 12 xqzt !")).isEmpty();
        assertThat(tokens("@a 😀")).containsExactly("USERNAME", "😀");
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "so", "good", "o", "É", "\u0301", "日", "𐐀", "😀", "\uFE0F", "'", " ", "\n", "@", "#", "7", ":",
                        ")", "-", "!", "<", "3", "&lt;", "http://")
                .list()
                .ofMaxSize(30)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 3000)
    void everyTokenThatIsCountedIsFoundAgain(@ForAll("texts") String text) {
        Tweets tweets = Samples.chunk("x " + text).tweets();
        Vocabulary own = new Vocabulary(TokenRules.SOCIAL.count(List.of(tweets), 1));
        int[] ids = CARD.encode(own, tweets).ids();
        assertThat(Arrays.stream(ids).mapToObj(id -> own.words().get(id - 1)))
                .containsExactlyElementsOf(words(Html.plain("x " + text)));
    }

    @Property(seed = "2", tries = 3000)
    void caseAndTheKindOfApostropheChangeNothing(@ForAll("texts") String text) {
        String plain = text.replace("http://", " ");
        assertThat(words(plain.replace("good", "GooD").replace(" so'", " so’"))).isEqualTo(words(plain));
    }
}
