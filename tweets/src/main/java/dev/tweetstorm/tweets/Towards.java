package dev.tweetstorm.tweets;

import dev.tweetstorm.tweets.text.JsonBytes;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JSON of {@link Field#TOWARDS}, such as {@code {"acme":{"sentiment":"negative","score":-0.8200}}}. A topic's name needs no escaping. */
public final class Towards {
    private static final String LABEL = "\":{\"sentiment\":\"";
    private static final String SCORE = "\",\"score\":";

    private Towards() {}

    /** Returns a column with each post's verdicts by topic. */
    public static TextColumn column(List<Map<String, Verdict>> posts) {
        JsonBytes json = new JsonBytes(64 * posts.size(), true);
        int[] ends = new int[posts.size()];
        for (int row = 0; row < ends.length; row++) {
            int start = json.size();
            posts.get(row).forEach((topic, verdict) -> json.raw(json.size() == start ? '{' : ',')
                    .raw('"')
                    .raw(topic)
                    .raw(LABEL)
                    .raw(verdict.sentiment().label())
                    .raw(SCORE)
                    .decimal(verdict.score() / 10_000f)
                    .raw('}'));
            ends[row] = json.size() == start ? start : json.raw('}').size();
        }
        return json.size() == 0 ? TextColumn.BLANK : new TextColumn(json.toByteArray(), ends);
    }

    /** Reads a value that {@link #column} wrote. */
    public static Map<String, Verdict> parse(String json) {
        Map<String, Verdict> verdicts = new HashMap<>(4);
        for (int at = 0, end; at < json.length() - 1; at = end + 1) {
            int label = json.indexOf(LABEL, at);
            int score = json.indexOf(SCORE, label);
            end = json.indexOf('}', score);
            verdicts.put(
                    json.substring(at + 2, label),
                    new Verdict(
                            Sentiment.labelled(json.substring(label + LABEL.length(), score))
                                    .orElse(Sentiment.UNKNOWN),
                            (int) Math.round(
                                    10_000 * Double.parseDouble(json.substring(score + SCORE.length(), end)))));
        }
        return verdicts;
    }
}
