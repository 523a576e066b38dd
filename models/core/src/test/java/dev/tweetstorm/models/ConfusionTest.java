package dev.tweetstorm.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Sentiment;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfusionTest {
    @Test
    void anUnknownVerdictIsAMiss() {
        Confusion confusion = new Confusion();
        List.of(Sentiment.POSITIVE, Sentiment.POSITIVE, Sentiment.NEGATIVE, Sentiment.UNKNOWN)
                .forEach(verdict -> confusion.add(Sentiment.POSITIVE, verdict));
        confusion.add(Sentiment.NEGATIVE, Sentiment.NEGATIVE);
        assertThat(new double[] {
                    confusion.accuracy(),
                    confusion.macroRecall(),
                    confusion.precision(Sentiment.NEGATIVE),
                    confusion.f1(Sentiment.POSITIVE)
                })
                .containsExactly(3 / 5.0, 0.75, 0.5, 2 / 3.0);
    }
}
