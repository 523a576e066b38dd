package dev.tweetstorm.store.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserQueryTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "SELECT author, count(*) AS posts FROM Tweets GROUP BY author|author posts",
                "select distinct t.extra.stars, avg(t.score), t.`count` n, 1 + t.score, 'a, b' AS s from Tweets t;|stars $1 n $2 s",
                "WITH x AS (SELECT a, b FROM y) SELECT CASE WHEN a THEN 1 END, NOT b, f(a, b) c FROM x|$1 $2 c",
                "FROM Tweets t SELECT t.*, t.id -- , text|id",
                "SELECT VALUE t.id FROM Tweets t|~~",
                "SELECT * FROM Tweets|~~",
                "INSERT INTO X SELECT a FROM Y|~~"
            })
    void columnsAreAsSelected(String sql, String columns) {
        assertThat(String.join(" ", new UserQuery(sql).columns())).isEqualTo(columns);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "SELECT createdat, t.txt FROM Tweets t WHERE t.extra.stars > 3|createdat txt extra.stars",
                "SELECT day, count(*) n FROM Tweets t LET d = get_day(t.createdAt), e = 1 GROUP BY d + e AS day ORDER BY n DESC NULLS LAST|~~",
                "WITH a AS (SELECT VALUE 1), b AS (SELECT VALUE 2) SELECT x.id, a, b FROM (SELECT id FROM Tweets) x|~~",
                "SELECT VALUE {'k': name} FROM TweetsBetween('a', 'b') t UNNEST t.topics name WHERE SOME w IN t.topics SATISFIES w = 'nosuch'|~~",
                "SELECT rank() OVER (PARTITION BY topic ORDER BY mean) r, sentiment('x').score FROM Trends WHERE shift|~~"
            })
    void unknownNamesAreFound(String sql, String names) {
        assertThat(String.join(" ", new UserQuery(sql).unknownNames())).isEqualTo(names);
    }

    @Test
    void timesAreGivenInUtc() {
        assertThat(new UserQuery(
                                "SELECT '2015-02-22', DATETIME(\"2015-02-22T00:00:00-08:00\") FROM TweetsBetween('22 Feb 2015', lower('x'))")
                        .asSent())
                .isEqualTo(
                        "SELECT '2015-02-22', DATETIME('2015-02-22T08:00:00Z') FROM TweetsBetween('2015-02-22T00:00:00Z', lower('x')) AS TweetsBetween");
        assertThatThrownBy(new UserQuery("FROM TweetsBetween('soon', 'later') t SELECT t")::asSent)
                .hasMessageContaining("'later'");
    }

    @Test
    void aPositionIsRefusedAndANumberIsNot() {
        assertThatThrownBy(new UserQuery("SELECT a, b FROM X ORDER BY a, 2 DESC")::requireNoPositions)
                .hasMessageStartingWith("ORDER BY 2");
        assertThatThrownBy(new UserQuery("SELECT a FROM X GROUP BY 1")::requireNoPositions)
                .hasMessageStartingWith("GROUP BY 1");
        assertThatCode(new UserQuery("SELECT 1, 2 FROM X ORDER BY round(a, 2), 2 * b LIMIT 2")::requireNoPositions)
                .doesNotThrowAnyException();
    }

    @Property(seed = "1", tries = 500)
    void noTextBreaksTheChecks(@ForAll Random random) {
        List<String> parts = List.of(
                "SELECT",
                "FROM",
                "Tweets",
                "(",
                ")",
                ",",
                ".",
                "'",
                "`",
                "a",
                "1",
                "AS",
                "datetime",
                "'x'",
                "/*",
                "]",
                "*");
        String sql = random.ints(random.nextInt(12), 0, parts.size())
                .mapToObj(parts::get)
                .collect(joining(" "));
        UserQuery query = new UserQuery(sql);

        assertThat(query.asSent()).isEqualTo(sql);
        assertThat(query.columns().size() + query.unknownNames().size()).isLessThan(24);
    }
}
