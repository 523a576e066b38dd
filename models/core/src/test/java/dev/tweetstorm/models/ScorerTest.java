package dev.tweetstorm.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Window;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScorerTest {
    private final BrittleModel model = new BrittleModel();
    private final Scorer scorer = Scorer.open(model, "auto");

    @Test
    void aPostOnWhichTheModelThrowsIsADeadLetterAndTheOthersKeepTheirScores() {
        Chunk chunk = Samples.chunk("love it", "untokenizable", "so sad", "poison é", "thanks");
        List<ScoredChunk> scored = scorer.score(
                new Window("w", model.id(), List.of(model.encode(chunk), model.encode(Samples.chunk("poison")))));

        assertThat(scored.get(0).scores().scores())
                .isEqualTo(scorer.score(Samples.chunk("love it", "so sad", "thanks"))
                        .scores()
                        .scores());
        assertThat(scored.get(0).chunk().rejected())
                .extracting(letter -> letter.position() + " " + letter.cause().code() + " " + letter.raw())
                .containsExactly(
                        "2 unscorable {\"id\":\"2\",\"text\":\"untokenizable\"}",
                        "4 unscorable {\"id\":\"4\",\"text\":\"poison \\u00E9\"}");
        assertThat(scored).extracting(each -> each.chunk().records()).containsExactly(5, 1);
        assertThat(scorer.score(chunk).chunk().rejected()).hasSize(2);
    }

    @Test
    void aModelThatThrowsAtEverythingRejectsNothing() {
        model.broken = true;
        assertThatThrownBy(() -> scorer.score(Samples.chunk("love it", "so sad")))
                .hasMessageContaining("cannot bear");
    }
}
