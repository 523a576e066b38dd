package dev.tweetstorm.models.evaluation;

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
                    confusion.recall(Sentiment.POSITIVE),
                    confusion.precision(Sentiment.NEGATIVE),
                    confusion.f1(Sentiment.POSITIVE)
                })
                .containsExactly(0.5, 0.5, 2 / 3.0);
    }
}
