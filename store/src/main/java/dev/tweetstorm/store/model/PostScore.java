package dev.tweetstorm.store.model;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What figures are counted from, without the post's text.
 *
 * @param time the post's own, or else its arrival, in milliseconds since the epoch
 * @param undated whether it came from a file with no time of its own, and so belongs to no day
 * @param score in ten-thousandths
 * @param towards its verdicts on the topics for which those differ from its own
 * @param targeted whether its sentiment and score are one of those
 * @param excluded whether the corpus's standing exclusion leaves it out
 * @param holder says where the post is stored, for the fields of Trends that point to it. It means nothing to other code
 */
public record PostScore(
        long time,
        boolean undated,
        Sentiment sentiment,
        int score,
        List<String> topics,
        Map<String, Verdict> towards,
        boolean targeted,
        boolean excluded,
        Reach reach,
        String model,
        String holder) {
    public PostScore(
            long time,
            boolean undated,
            Verdict own,
            List<String> topics,
            Map<String, Verdict> towards,
            boolean excluded,
            Reach reach,
            String model,
            String holder) {
        this(
                time,
                undated,
                own.sentiment(),
                own.score(),
                topics,
                differing(towards, own),
                false,
                excluded,
                reach,
                model,
                holder);
    }

    private static Map<String, Verdict> differing(Map<String, Verdict> towards, Verdict own) {
        return !towards.containsValue(own)
                ? towards
                : towards.entrySet().stream()
                        .filter(each -> !each.getValue().equals(own))
                        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns the post as it counts in the figures of one of its topics. */
    public PostScore on(String topic) {
        Verdict verdict = towards.get(topic);
        return verdict == null
                ? this
                : new PostScore(
                        time,
                        undated,
                        verdict.sentiment(),
                        verdict.score(),
                        topics,
                        Map.of(),
                        true,
                        excluded,
                        reach,
                        model,
                        holder);
    }

    /** Returns whether it counts in the mood and the shares. */
    public boolean hasMood() {
        return sentiment != Sentiment.UNKNOWN && !excluded;
    }

    /** Gives each of a corpus's posts once, if its time lies in some spans. */
    public interface Source {
        void forEach(TimeSpans spans, Consumer<PostScore> out) throws IOException;
    }
}
