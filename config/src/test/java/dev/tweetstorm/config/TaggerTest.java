package dev.tweetstorm.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.TargetScorer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TaggerTest {
    private static List<String> column(Chunk chunk, Field field) {
        return IntStream.range(0, chunk.size())
                .mapToObj(row -> chunk.tweets().get(field, row))
                .toList();
    }

    @Test
    void postsThatMayHaveATopicAreKeptUntilTheyAreScored() {
        Tagger early = new Tagger(List.of(
                new Topic("glad", "topic:tea sentiment:positive"),
                new Topic("tea", "tea -sentiment:neutral"),
                new Topic(Topic.EXCLUSION, "spam")));
        Chunk tagged = early.tag(Samples.chunk("tea", "spam", "tea", "tea spam"), true);
        assertThat(column(tagged, Field.ID)).containsExactly("1", "3", "4");

        Scores scores = new Scores(new byte[] {2, 1, 0}, new float[] {0.5f, 0, -0.5f});
        ScoredChunk scored = new Tagger(Topic.ofFlat(tagged.origin().pendingTopics()))
                .finish(new ScoredChunk(tagged, "w", "m", "e", scores), true, TargetScorer.WHOLE_POSTS);
        assertThat(column(scored.chunk(), Field.TOPICS)).containsExactly("[\"glad\",\"tea\"]", "[\"tea\"]");
        assertThat(column(scored.chunk(), Field.EXCLUDED)).containsExactly("", "true");
        assertThat(scored.scores().scores()).containsExactly(0.5f, -0.5f);
        assertThat(scored.chunk().skipped()).isEqualTo(2);
    }

    @Test
    void aTopicRefersOnlyToOthersThatExist() {
        assertThatThrownBy(
                        () -> TopicChecks.requireSound(List.of(new Topic("acme", "x"), new Topic("b", "topic:acne"))))
                .hasMessageContaining("did you mean acme?");
        assertThatThrownBy(() ->
                        TopicChecks.requireSound(List.of(new Topic("a", "topic:b"), new Topic("b", "x -topic:a"))))
                .hasMessageContaining("depend on itself");
    }

    @Test
    void aSourceCannotAskForWhatIsFoundLater() {
        assertThatThrownBy(() -> Settings.DEFAULTS.with(Keys.KEYWORDS, "tea sentiment:negative"))
                .hasMessageContaining("not known yet");

        assertThat(Settings.DEFAULTS.with(Keys.KEYWORDS, "coffee, #tea").get(Keys.KEYWORDS))
                .containsExactly("coffee", "#tea");
    }
}
