package dev.tweetstorm.spouts.x;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Field;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleWriterTest {
    private static RuleWriter.Result write(String query) {
        return RuleWriter.write(
                Query.parse(query, Query.Dialect.TOPIC),
                Map.of("acme", Query.parse("@acme,#acme", Query.Dialect.TOPIC)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @acme -is:retweet | @acme -is:retweet |
            ice cream,#tea,c++,or | "ice cream" OR #tea OR "c++" OR "or" |
            tea NOT (pot OR lang:de) | tea -pot -lang:de |
            tea NOT (pot AND lid) | tea (-pot OR -lid) |
            topic:acme has:links url:acme.example | (@acme OR #acme) has:links url:"acme.example" |
            from:fern likes:>5 | from:fern | likes:>5
            tea NOT (pot AND lid*) | tea | lid*
            tea NEAR/2 milk | tea milk | tea NEAR/2 milk
            iphon* | | iphon*
            tea OR lang:es | |
            """)
    void aTopicBecomesRulesThatXAccepts(String query, String rule, String unsaid) {
        assertThat(write(query))
                .isEqualTo(new RuleWriter.Result(
                        Stream.ofNullable(rule).toList(),
                        Stream.ofNullable(unsaid).toList()));
    }

    @Test
    void manyAlternativesAreSplitIntoRulesThatFit() {
        List<String> words = IntStream.range(0, 150).mapToObj(i -> "word" + i).toList();
        List<String> rules = write(String.join(",", words)).rules();
        assertThat(rules).hasSize(4).allMatch(rule -> rule.length() <= RuleWriter.LONGEST);
        assertThat(write("(" + String.join(" OR ", words) + ") -is:retweet").rules())
                .hasSize(4)
                .allMatch(rule -> rule.length() <= RuleWriter.LONGEST && rule.endsWith(") -is:retweet"));
        assertThat(String.join(" OR ", rules)).isEqualTo(String.join(" OR ", words));
    }

    private static String query(Random random, int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> List.of("a1", "b1", "c1", "d1*", "(a1 NEAR/1 c1)").get(random.nextInt(5));
            case 1 -> "(NOT " + query(random, depth - 1) + ")";
            default ->
                "(" + query(random, depth - 1) + (random.nextBoolean() ? " AND " : " OR ") + query(random, depth - 1)
                        + ")";
        };
    }

    @Property(seed = "1", tries = 500)
    void theRulesBringEveryPostOfTheTopicAndNoOtherIfAllIsSaid(@ForAll long seed) {
        Random random = new Random(seed);
        String query = "e1 AND " + query(random, 3);
        RuleWriter.Result result = write(query);
        PostMatcher own = new PostMatcher(List.of(Query.parse(query, Query.Dialect.TOPIC)));
        PostMatcher atX =
                new PostMatcher(List.of(Query.parse(String.join(" OR ", result.rules()), Query.Dialect.SEARCH)));
        assertThat(result.rules()).noneMatch(rule -> rule.contains("-("));
        for (int i = 0; i < 20; i++) {
            String text = Stream.of("a1", "b1", "d1", "e1", "c1")
                    .filter(any -> random.nextInt(3) > 0)
                    .collect(joining(" "));
            Searchable post = new Searchable.Unscored(field -> field == Field.TEXT ? text : "");
            if (own.matches(post) || result.unsaid().isEmpty()) {
                assertThat(atX.matches(post))
                        .as("%s as %s on %s", query, result, text)
                        .isEqualTo(own.matches(post));
            }
        }
    }
}
