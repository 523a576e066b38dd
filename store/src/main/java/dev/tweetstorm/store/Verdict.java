package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Sentiment;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/**
 * What the trends need of a post. Each record has those of its posts in one string, which is read many times as fast as the posts. There
 * a post is the digit of its sentiment and its score plus 10,000; then, after commas and where it has them, its time after the record's
 * earliest, its topics, and its own model; then a semicolon.
 *
 * @param score in ten-thousandths
 */
public record Verdict(long time, Sentiment sentiment, int score, List<String> topics, String model, String record) {
    private static final Sentiment[] SENTIMENTS = Sentiment.values();

    /** @param topics with spaces between them */
    static void append(StringBuilder verdicts, int sentiment, int score, long after, String topics, String model) {
        verdicts.append(sentiment).append(score + 10_000);
        if (after > 0 || !topics.isEmpty() || !model.isEmpty()) {
            verdicts.append(',').append(after);
        }
        if (!topics.isEmpty() || !model.isEmpty()) {
            verdicts.append(',').append(topics);
        }
        verdicts.append(model.isEmpty() ? "" : "," + URLEncoder.encode(model, UTF_8))
                .append(';');
    }

    static void parse(String verdicts, long earliest, String model, String record, Consumer<Verdict> out) {
        for (int at = 0, end; at < verdicts.length(); at = end + 1) {
            end = verdicts.indexOf(';', at);
            int score = fieldEnd(verdicts, at, end);
            int time = fieldEnd(verdicts, score + 1, end);
            int topics = fieldEnd(verdicts, time + 1, end);
            out.accept(new Verdict(
                    earliest + (time > score ? Long.parseLong(verdicts, score + 1, time, 10) : 0),
                    SENTIMENTS[verdicts.charAt(at) - '0'],
                    Integer.parseInt(verdicts, at + 1, score, 10) - 10_000,
                    topics > time + 1
                            ? List.of(StringUtils.split(verdicts.substring(time + 1, topics), ' '))
                            : List.of(),
                    topics < end ? URLDecoder.decode(verdicts.substring(topics + 1, end), UTF_8) : model,
                    record));
        }
    }

    private static int fieldEnd(String verdicts, int from, int end) {
        int at = Math.min(from, end);
        while (at < end && verdicts.charAt(at) != ',') {
            at++;
        }
        return at;
    }
}
