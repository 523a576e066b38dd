package dev.tweetstorm.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Field;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostMatcherTest {
    private static boolean matches(String query, Map<Field, String> post) {
        return new PostMatcher(List.of(Query.parse(query, Query.Dialect.TOPIC)))
                .matches(new Searchable.Unscored(field -> post.getOrDefault(field, "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `#CafeLimon` | Me encanta #CaféLimón          | true
            `#CaféLimón`    | #Cafe\u0301Limo\u0301n         | true
            `#CaféLimón`    | #cafelimon                     | true
            strasse         | Straße                         | true
            lodz            | ŁÓDŹ                           | true
            ışıksu          | IŞIKSU çok güzel               | true
            ilkçay          | İlkçay'ın tadı                 | true
            οδος            | ΟΔΌΣ                           | true
            اسفار           | أحب أسفار كثيرا                | true
            اسفار           | أحب اَسْفَار كثيرا             | true
            اسفار           | أحب اسـفار كثيرا               | true
            اسفار           | أحب البحر واسفار               | false
            星瓦咖啡        | 我觉得星瓦咖啡很好喝           | true
            ゾルビア        | 今日はｿﾞﾙﾋﾞｱのケトル           | true
            ソルヒア        | 今日はゾルビアのケトル         | false
            zorvia          | サーバーZorviaのケトル         | true
            ซอร์เวีย        | ฉันชอบซอร์เวียมากเลย           | true
            มา              | ม้า                            | false
            조르비아        | 조르비아는 정말                | true
            조르비아        | 조르비아ㅠㅠ                   | true
            가              | 각                             | false
            कम              | काम                            | false
            can't           | I can’t                        | true
            can’t           | I can&#39;t                    | true
            amp             | this &amp; that &amp;amp; more | false
            at&t            | AT&amp;T                       | true
            cafe            | caf&eacute;                    | true
            `#tea`          | ｇｒｅａｔ ＃𝐓𝐞𝐚               | true
            `#tea`          | # tea                          | false
            zorvia          | Zorvia™ is here                | true
            zorvia          | 1️⃣Zorvia                       | true
            zorvia          | #ZorviaKettle                  | false
            zorvia*         | #ZorviaKettle                  | true
            $zorv           | $ZORVX zorv                    | false
            ❤               | love ❤️                         | true
            👍              | ok👍🏽                           | true
            🇸🇪              | 🇺🇸🇪🇸                           | false
            zorvia          | see https://example.com/zorvia | false
            zorvia          | see example.com/zorvia         | false
            zorvia          | see WWW.zorvia.example         | false
            zorvia          | see zorvia.com today           | true
            zorvia          | zorviahttp://a.example         | true
            url:example.com | see https://www.example.com/a  | true
            url:ample.com   | see https://www.example.com/a  | false
            lost bag        | Lost \u00A0 bag                | true
            lost bag        | lost, bag                      | false
            lost bag        | lost http://a.example bag      | false
            bag NEAR/2 lost | lost, they can't find bag      | false
            bag NEAR/3 lost | lost, they can't find bag      | true
            bag NEAR/9 bag  | one bag                        | false
            is:retweet      | RT @ann.example: hello         | true
            is:retweet      | please RT @ann: hello          | false
            to:ann          | @Ann.Why me                    | true
            is:reply        | hello @ann                     | false
            """)
    void comparesFoldedWords(String query, String text, boolean matches) {
        assertThat(matches(query, Map.of(Field.TEXT, text))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            airline_name:"us airways"  | true
            airline_name:US            | false
            airline_name:US*           | true
            user.followers_count:>99.5 | true
            user.city:malmo            | true
            tags:b                     | true
            zip:1234                   | false
            stars:4.0                  | true
            day:>=2015-02-22           | true
            day:>2015-02-22            | false
            replies:>2                 | true
            likes:7                    | true
            reposts:<5                 | false
            -reposts:>5                | true
            lang:he                    | true
            url:long.example           | true
            to:bo is:reply has:links   | true
            """)
    void comparesFields(String query, boolean matches) {
        String kept =
                "{'Airline Name': 'US Airways', 'user.followers_count': 100, 'user': {'city': 'Malmö'}, 'tags': ['a', 'b'], 'zip': '01234',"
                        + " 'stars': 4, 'day': '2015-02-22 08:00', 'replies': 3}";
        assertThat(matches(
                        query,
                        Map.of(
                                Field.TEXT,
                                "x",
                                Field.EXTRA,
                                kept.replace('\'', '"'),
                                Field.LIKES,
                                "7",
                                Field.LANG,
                                "iw",
                                Field.LINKS,
                                "https://long.example/a",
                                Field.REPLY_TO,
                                "Bo")))
                .isEqualTo(matches);
    }

    @Test
    void aFingerprintIgnoresLinksMentionsAndCase() {
        assertThat(Stream.of("Bad lid!", "bad LID! https://a.example/1", "RT @ann: @bo.example Bad lid!")
                        .map(text -> Tokens.of(text).fingerprint()))
                .containsOnly(Tokens.of("bad lid!").fingerprint());
        assertThat(Stream.of("bad lid", "lid bad", "bad lid!", "bad lid 2", "bad@lid")
                        .map(text -> Tokens.of(text).fingerprint()))
                .doesNotHaveDuplicates();
        assertThat(Tokens.of("@ann https://a.example").fingerprint()).isZero();
    }

    @Test
    void theStoredHashesAreThoseOfItsVersion() {
        Tokens tokens = Tokens.of("Café ゾ 😀");
        assertThat(List.of(Tokens.VERSION, tokens.hash(0), tokens.hash(1), tokens.hash(2), tokens.fingerprint()))
                .hasToString(
                        "[1, -2140935065897003393, -7798438936572525022, -3985193518253396480, -8887451528156082903]");
    }

    @Property(tries = 300, seed = "29")
    void agreesWithThePlainReference(@ForAll long seed) {
        Random random = new Random(seed);
        List<PlainSearch.Question> questions =
                Stream.generate(() -> PlainSearch.question(random, 3)).limit(20).toList();
        PostMatcher matcher = new PostMatcher(questions.stream()
                .map(each -> Query.parse(each.query(), Query.Dialect.SEARCH))
                .toList());
        BitSet found = new BitSet();
        for (int i = 0; i < 20; i++) {
            PlainSearch.Post post = PlainSearch.post(random);
            matcher.find(post, false, found);
            for (int q = 0; q < questions.size(); q++) {
                assertThat(found.get(q))
                        .as("%s on %s", questions.get(q).query(), post)
                        .isEqualTo(questions.get(q).answer().test(post));
            }
        }
    }
}
