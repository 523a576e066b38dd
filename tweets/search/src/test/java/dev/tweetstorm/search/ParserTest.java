package dev.tweetstorm.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.search.Query.Dialect;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SEARCH | lost bag                          | lost AND bag
            TOPIC  | lost bag                          | "lost bag"
            TOPIC  | @acme, #acme,,lost bag,           | @acme OR #acme OR "lost bag"
            TOPIC  | apple NOT apple pie               | apple AND NOT "apple pie"
            TOPIC  | python -monty                     | python AND NOT monty
            TOPIC  | rock and roll lang:EN             | "rock and roll" AND lang:en
            TOPIC  | AT&T,c++,m & s,check-in           | AT&T OR c++ OR "m & s" OR check-in
            TOPIC  | iphone 12,128                     | "iphone 12" OR 128
            TOPIC  | from:porsche1,911                 | from:porsche1 OR 911
            SEARCH | <3 lang:Spanish lang:ger lang:eng | "<3" AND lang:es AND lang:de AND lang:en
            SEARCH | 1,000                             | "1,000"
            SEARCH | a b OR c AND NOT d                | (a AND b) OR (c AND NOT d)
            SEARCH | (a OR b) -(c OR d)                | (a OR b) AND NOT (c OR d)
            SEARCH | NOT NOT a                         | a
            SEARCH | “ice cream” iphon* "lost ba*"     | "ice cream" AND iphon* AND "lost ba*"
            SEARCH | (bag OR case) near/3 "was lost"   | (bag OR case) NEAR/3 "was lost"
            SEARCH | From:@Ann to:(bo OR cy)           | from:ann AND (to:bo OR to:cy)
            SEARCH | likes:>=1,500 followers:<2k       | likes:>=1500 AND followers:<2000
            SEARCH | airline:"US Air"* extra.url:x     | airline:"US Air"* AND extra.url:x
            SEARCH | url:https://a.example/b -has:links | url:https://a.example/b AND NOT has:links
            SEARCH | "OR" "5\\*" ":(" "say \\"hi\\""   | "OR" AND "5\\*" AND ":(" AND "say \\"hi\\""
            """)
    void saysHowAQueryIsUnderstood(Dialect dialect, String typed, String understood) {
        assertThat(Query.parse(typed, dialect)).hasToString(understood);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            ` `                  ; its end      ; empty
            apple OR             ; its end      ; a word is missing
            AND apple            ; character 1  ; a word is missing before AND
            (a OR b              ; character 1  ; not closed
            a) b                 ; character 2  ; closes nothing
            a "b c               ; character 3  ; quote is not closed
            😀 is:retweets       ; character 3  ; did you mean is:retweet?
            has:link             ; character 1  ; did you mean has:links?
            sentiment:negativ    ; character 1  ; did you mean sentiment:negative?
            a lang:spanis        ; character 3  ; did you mean lang:es?
            from: ann            ; character 1  ; needs a value
            likes:many           ; character 1  ; whole number
            likes > 100          ; character 7  ; needs a colon
            NOT lang=en          ; character 5  ; follows a colon
            -lang:en,es          ; character 9  ; lang:(a OR b)
            a NOT 'apple pie'    ; character 7  ; double quotes
            likes>100            ; character 1  ; needs a colon
            likes:1..5           ; character 1  ; likes:>=1 likes:<=5
            airline:(US Airways) ; character 13 ; double quotes
            a NEAR b             ; character 3  ; NEAR/3
            a NEAR/2 from:b      ; character 3  ; each side of NEAR
            "a b"~3              ; character 6  ; NEAR/3
            *phone               ; character 1  ; only wildcard
            colo?r               ; character 1  ; only wildcard
            x a*                 ; character 3  ; two letters
            ipad|iphone          ; character 1  ; write OR
            apple - pie          ; character 7  ; minus just before
            +apple               ; character 1  ; write AND
            501(c)               ; character 4  ; space is missing
            https://a.example/b  ; character 1  ; did you mean url:
            """)
    void refusesAMistakeWithItsPlaceAndAGuess(String typed, String place, String guess) {
        assertThatThrownBy(() -> Query.parse(typed, Dialect.SEARCH))
                .isInstanceOf(UsageException.class)
                .hasMessageContainingAll("at " + place + ":", guess);
    }

    @Test
    void guessesAnOperatorOrAKeptField() {
        assertThat(Operators.noField("lnag", List.of())).contains("did you mean lang:?");
        assertThat(Operators.noField("airlin", List.of("airline"))).contains("did you mean airline:?");
        assertThat(Operators.noField("min_faves", List.of())).contains("likes:>=N");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            737,747                     | 1
            flight:101,102              | 1
            likes:1,000                 | 0
            apple or ipad               | 1
            ipad OR iphone -is:retweet  | 1
            (ipad OR iphone) -is:retweet | 0
            """)
    void remarksOnWhatMayBeMeantOtherwise(String typed, int remarks) {
        List<String> said = new ArrayList<>();
        Query.parse(typed, Dialect.SEARCH, Query.Check.NONE, said::add);
        assertThat(said).hasSize(remarks);
    }

    @Test
    void limitsLengthAndDepth() {
        assertThat(Query.parse("(".repeat(Parser.DEEPEST) + "a" + ")".repeat(Parser.DEEPEST), Dialect.TOPIC))
                .hasToString("a");
        for (String opening : List.of("(", "NOT ")) {
            assertThatThrownBy(() -> Query.parse(opening.repeat(20_000) + "a", Dialect.TOPIC))
                    .hasMessageContaining("nest");
        }
        assertThat(Query.parse("a,".repeat(Lexer.LONGEST / 2), Dialect.TOPIC).terms())
                .hasSize(Lexer.LONGEST / 2);
        assertThatThrownBy(() -> Query.parse("a".repeat(Lexer.LONGEST + 1), Dialect.TOPIC))
                .hasMessageContaining("100,000 characters");
    }

    @Property(tries = 20_000, seed = "29")
    void anyTextIsRefusedOrReadAsItsSpellingIs(@ForAll long seed, @ForAll Dialect dialect) {
        List<String> pieces = List.of(
                "ab",
                "é",
                "の",
                " ",
                " ",
                " ",
                "(",
                ")",
                "\"",
                "”",
                "\\",
                "*",
                "-",
                ",",
                ":",
                " OR ",
                " AND ",
                "NOT ",
                " NEAR/1 ",
                "from:",
                "url:",
                "likes:",
                "k:",
                "extra.",
                ">",
                "=",
                "12",
                "000",
                "&amp;",
                "'",
                ".",
                "/",
                "#",
                "😀",
                "\u200D",
                "?",
                "~");
        Random random = new Random(seed);
        String typed = random.ints(1 + random.nextInt(7), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
        Query query;
        try {
            query = Query.parse(typed, dialect);
        } catch (UsageException refused) {
            assertThat(refused).hasMessageStartingWith("in the query");
            return;
        }
        for (Dialect other : Dialect.values()) {
            assertThat(Query.parse(query.toString(), other)).as(typed).isEqualTo(query);
        }
        if (dialect == Dialect.TOPIC) {
            assertThat(Query.parse(String.join(",", Query.alternatives(typed)), dialect))
                    .as(typed)
                    .isEqualTo(query);
        }
        assertThat(new PostMatcher(List.of(new Query.Or(List.of(query, new Query.Not(query)))))
                        .matches(new Searchable.Unscored(field -> field == Field.TEXT ? typed : "")))
                .as(typed)
                .isTrue();
    }
}
