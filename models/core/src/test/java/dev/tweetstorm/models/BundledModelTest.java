package dev.tweetstorm.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.TweetFile;
import java.util.List;
import org.junit.jupiter.api.Test;

class BundledModelTest {
    /** Stored tweets name their model by this. */
    @Test
    void theThesisModelNeverChanges() {
        assertThat(Models.load("thesis").id()).isEqualTo("thesis@35211dd450e0");
    }

    @Test
    void beatsTheThesisOnTheDevFile() {
        Model model = Models.load("thesis");
        Engine engine = TestModels.scalar(model);
        Confusion confusion = new Confusion();
        TweetFile.expand(List.of(Samples.publicData("sentiment140-dev.csv.gz").toString()))
                .get(0)
                .read(ReadOptions.DEFAULTS.withLabels(), notice -> {}, chunk -> {
                    Features features = model.encode(chunk.tweets());
                    Scores scores = Verdicts.of(
                            model,
                            features,
                            engine.probabilities(List.of(features)).get(0));
                    for (int row = 0; row < chunk.size(); row++) {
                        confusion.add(
                                Sentiment.labelled(chunk.tweets().get(Field.LABEL, row))
                                        .orElseThrow(),
                                scores.sentiment(row));
                    }
                });
        assertThat(confusion.total()).isEqualTo(120_093);
        assertThat(confusion.accuracy()).isGreaterThan(0.8098);
    }
}
