package dev.tweetstorm.store.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.Reach;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Verdict;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * The scores of a record's posts in one string, which is read many times as fast as the posts. There a post is the digit of its sentiment, plus four if it is undated, and its
 * score plus 10,000; then, after commas and as far as it has them, its time after the record's earliest, its topics, its own model and its reach;
 * then a semicolon. A topic towards which it has another verdict is followed by = and that. The standing exclusion is the last of the topics.
 */
public final class ScoreString {
    private static final Sentiment[] SENTIMENTS = Sentiment.values();

    private ScoreString() {}

    static void append(StringBuilder scores, PostScore post, long earliest, String usualModel) {
        boolean hasModel = !post.model().equals(usualModel);
        Reach reach = post.reach();
        int fields = !reach.equals(Reach.NONE)
                ? 4
                : hasModel ? 3 : post.excluded() || !post.topics().isEmpty() ? 2 : post.time() > earliest ? 1 : 0;
        scores.append(post.sentiment().ordinal() + (post.undated() ? SENTIMENTS.length : 0))
                .append(post.score() + 10_000);
        if (fields >= 1) {
            scores.append(',').append(post.time() - earliest);
        }
        if (fields >= 2) {
            scores.append(',');
            for (int i = 0; i < post.topics().size(); i++) {
                Verdict verdict = post.towards().get(post.topics().get(i));
                scores.append(i == 0 ? "" : " ").append(post.topics().get(i));
                if (verdict != null) {
                    scores.append('=').append(verdict.sentiment().ordinal()).append(verdict.score() + 10_000);
                }
            }
            scores.append(post.excluded() ? " " + Topic.EXCLUSION : "");
        }
        if (fields >= 3) {
            scores.append(',').append(hasModel ? URLEncoder.encode(post.model(), UTF_8) : "");
        }
        if (fields >= 4) {
            scores.append(',')
                    .append(reach.likes())
                    .append(' ')
                    .append(reach.reposts())
                    .append(' ')
                    .append(reach.replies())
                    .append(' ')
                    .append(reach.followers());
        }
        scores.append(';');
    }

    public static void parse(String scores, long earliest, String model, String record, Consumer<PostScore> out) {
        for (int at = 0, end; at < scores.length(); at = end + 1) {
            end = scores.indexOf(';', at);
            int score = fieldEnd(scores, at, end);
            int time = fieldEnd(scores, score + 1, end);
            int topics = fieldEnd(scores, time + 1, end);
            int own = fieldEnd(scores, topics + 1, end);
            String[] listed = topics > time + 1
                    ? StringUtils.split(scores.substring(time + 1, topics), ' ')
                    : ArrayUtils.EMPTY_STRING_ARRAY;
            Map<String, Verdict> towards = listed.length == 0 ? Map.of() : takeVerdicts(listed);
            List<String> names = List.of(listed);
            boolean excluded = names.contains(Topic.EXCLUSION);
            out.accept(new PostScore(
                    earliest + (time > score ? Long.parseLong(scores, score + 1, time, 10) : 0),
                    scores.charAt(at) - '0' >= SENTIMENTS.length,
                    verdict(scores, at, score),
                    excluded ? names.subList(0, names.size() - 1) : names,
                    towards,
                    excluded,
                    own < end ? reach(StringUtils.split(scores.substring(own + 1, end), ' ')) : Reach.NONE,
                    own > topics + 1 ? URLDecoder.decode(scores.substring(topics + 1, own), UTF_8) : model,
                    record));
        }
    }

    private static Verdict verdict(String text, int from, int to) {
        return new Verdict(
                SENTIMENTS[(text.charAt(from) - '0') % SENTIMENTS.length],
                Integer.parseInt(text, from + 1, to, 10) - 10_000);
    }

    /** Leaves only the topics' names in the array. */
    private static Map<String, Verdict> takeVerdicts(String[] topics) {
        Map<String, Verdict> towards = new HashMap<>(4);
        for (int i = 0; i < topics.length; i++) {
            String topic = topics[i];
            int sign = topic.indexOf('=');
            if (sign > 0) {
                topics[i] = topic.substring(0, sign);
                towards.put(topics[i], verdict(topic, sign + 1, topic.length()));
            }
        }
        return towards;
    }

    private static Reach reach(String[] counts) {
        return new Reach(
                Long.parseLong(counts[0]),
                Long.parseLong(counts[1]),
                Long.parseLong(counts[2]),
                Long.parseLong(counts[3]));
    }

    private static int fieldEnd(String scores, int from, int end) {
        int at = Math.min(from, end);
        while (at < end && scores.charAt(at) != ',') {
            at++;
        }
        return at;
    }
}
