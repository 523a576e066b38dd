package dev.tweetstorm.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Towards;
import dev.tweetstorm.tweets.Verdict;
import dev.tweetstorm.tweets.text.Marks;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopicScorerTest {
    private static final Verdict OWN = new Verdict(Sentiment.NEUTRAL, 12);

    /** It is for whatever is marked at the start of a text and against the rest, and fails on "poison". */
    private static final TargetScorer BY_PLACE = all -> {
        Chunk chunk = all.select(IntStream.range(0, all.size())
                .filter(row -> !all.tweets().get(Field.TEXT, row).contains("poison"))
                .toArray());
        Scores scores = new Scores(new byte[chunk.size()], new float[chunk.size()]);
        for (int row = 0; row < chunk.size(); row++) {
            boolean isFirst = chunk.tweets().get(Field.TEXT, row).charAt(0) == Marks.OPEN;
            scores.sentiments()[row] = (byte) (isFirst ? Sentiment.POSITIVE : Sentiment.NEGATIVE).ordinal();
            scores.scores()[row] = isFirst ? 0.5f : -0.5f;
        }
        return new ScoredChunk(chunk, "", "", "", scores);
    };

    private final TopicScorer scorer =
            new TopicScorer(List.of(new Topic("a", "zorvia"), new Topic("b", "quillo"), new Topic("es", "lang:es")));

    private static TopicScorer.Post post(String text) {
        return new TopicScorer.Post(text, "es", OWN, List.of("a", "b", "es", "lost"));
    }

    @Test
    void eachNamedTopicGetsItsOwnVerdictAndTheOthersGetThePosts() {
        List<TopicScorer.Post> posts = IntStream.range(0, 1_500)
                .mapToObj(i -> post(i % 3 == 0 ? "zorvia poison" : "zorvia beats quillo"))
                .toList();
        List<Map<String, Verdict>> verdicts = scorer.score(posts, BY_PLACE);
        for (int i = 0; i < posts.size(); i++) {
            assertThat(verdicts.get(i))
                    .isEqualTo(Map.of(
                            "a",
                            i % 3 == 0 ? OWN : new Verdict(Sentiment.POSITIVE, 5_000),
                            "b",
                            i % 3 == 0 ? OWN : new Verdict(Sentiment.NEGATIVE, -5_000),
                            "es",
                            OWN,
                            "lost",
                            OWN));
        }
        assertThat(scorer.score(posts, TargetScorer.WHOLE_POSTS))
                .allMatch(each -> each.values().stream().allMatch(OWN::equals));
    }

    @Test
    void everyScoreComesBackFromItsJson() {
        List<Map<String, Verdict>> posts = IntStream.rangeClosed(-10_000, 10_000)
                .mapToObj(score -> score % 7 == 0
                        ? Map.<String, Verdict>of()
                        : Map.of("a-1", new Verdict(Sentiment.at(Math.floorMod(score, 4)), score), "score", OWN))
                .toList();
        TextColumn column = Towards.column(posts);
        assertThat(IntStream.range(0, posts.size()).mapToObj(row -> Towards.parse(column.get(row))))
                .isEqualTo(posts);
    }
}
