package dev.tweetstorm.tweets.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LabelsTest {
    @Test
    void readsWordsAndTheScalesThatGiveThemselvesAway() {
        for (String labels : List.of("Negative NEUTRAL pos", "0 2 4", "-1 0 1.0")) {
            assertThat(read(labels, Map.of()))
                    .containsExactly(Sentiment.NEGATIVE, Sentiment.NEUTRAL, Sentiment.POSITIVE);
        }
    }

    @Test
    void otherNumbersNeedAFlag() {
        assertThatThrownBy(() -> read("0 1", Map.of())).hasMessageContainingAll("[0, 1]", "--labels");
        assertThat(read("0 1", Map.of("0", Sentiment.POSITIVE, "1", Sentiment.NEGATIVE)))
                .containsExactly(Sentiment.POSITIVE, Sentiment.NEGATIVE);
    }

    private static List<Sentiment> read(String labels, Map<String, Sentiment> given) {
        Tweets tweets = Read.of("text,label\nx," + labels.replace(" ", "\nx,"), ReadOptions.DEFAULTS.withLabels())
                .chunks()
                .get(0)
                .tweets();
        Labels meanings = new Labels("in", List.of(tweets), given);
        return IntStream.range(0, tweets.size())
                .mapToObj(row -> meanings.of(tweets, row))
                .toList();
    }
}
