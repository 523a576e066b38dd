package dev.tweetstorm.insights.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.store.model.Reach;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One topic's figures, in one group if the summary has groups.
 *
 * @param group the day, the author or the like, which is null for the posts that have none
 * @param voices the posts of all tracked topics in the same group, added up
 * @param before the same topic and group in the period before, or null if there is no such period
 * @param isComparable whether both periods are as long as each other and were collected throughout
 */
public record SummaryRow(
        String topic,
        @Nullable String group,
        Tally total,
        long voices,
        @Nullable Tally before,
        boolean isComparable) {
    /** With fewer labelled posts than this in either period, no change counts as more than chance. */
    private static final int LEAST_POSTS = 10;

    private static final double Z = 1.96;

    public long posts() {
        return total.withUnlabelled();
    }

    public OptionalDouble shareOfVoice() {
        return topic.equals(Topic.ALL) ? ratio(posts(), posts()) : ratio(posts(), voices);
    }

    /** Returns the relative change in the number of posts. */
    public OptionalDouble postsChange() {
        return before == null || !isComparable
                ? OptionalDouble.empty()
                : ratio(posts() - before.withUnlabelled(), before.withUnlabelled());
    }

    public OptionalDouble moodChange() {
        return before == null || before.posts() == 0 || total.posts() == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(total.mood() - before.mood());
    }

    /** Returns whether the change in mood is more than chance, at 5% for both directions together. */
    public boolean isMoodChangeSignificant() {
        return before != null
                && Math.min(before.posts(), total.posts()) >= LEAST_POSTS
                && Math.min(total.chanceOfBeingBelow(before), before.chanceOfBeingBelow(total)) < 0.025;
    }

    private static OptionalDouble ratio(long part, long whole) {
        return whole == 0 ? OptionalDouble.empty() : OptionalDouble.of((double) part / (double) whole);
    }

    /** Returns the row as the command prints it and the dashboard gets it, without its group. A figure that cannot be known is null. */
    @JsonValue
    public ObjectNode json() {
        ObjectNode row = JsonNodeFactory.instance
                .objectNode()
                .put("topic", topic)
                .put("posts", posts())
                .put("shareOfVoice", rounded(shareOfVoice()));
        putShare(row, "negative", total.negative);
        putShare(row, "neutral", total.neutral);
        putShare(row, "positive", total.positive);
        putEstimate(
                row,
                "mood",
                total.mood(),
                Math.max(-1, total.mood() - total.margin()),
                Math.min(1, total.mood() + total.margin()));
        Reach reach = total.others.reach();
        return row.put("reach", reach.followers())
                .put("likes", reach.likes())
                .put("reposts", reach.reposts())
                .put("replies", reach.replies())
                .put("postsBefore", before == null ? null : Long.valueOf(before.withUnlabelled()))
                .put("postsChange", rounded(postsChange()))
                .put(
                        "moodBefore",
                        before == null || before.posts() == 0 ? null : rounded(OptionalDouble.of(before.mood())))
                .put("moodChange", rounded(moodChange()))
                .put("significant", moodChange().isEmpty() ? null : Boolean.valueOf(isMoodChangeSignificant()))
                .put("unlabelled", total.others.unlabelled())
                .put("leftOut", total.others.leftOut())
                .put("basis", "model");
    }

    /** The interval is Wilson's: (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n). */
    private void putShare(ObjectNode row, String name, long count) {
        double n = (double) Math.max(1, total.posts());
        double share = (double) count / n;
        double middle = share + Z * Z / (2 * n);
        double half = Z * Math.sqrt(share * (1 - share) / n + Z * Z / (4 * n * n));
        putEstimate(row, name, share, (middle - half) / (1 + Z * Z / n), (middle + half) / (1 + Z * Z / n));
    }

    private void putEstimate(ObjectNode row, String name, double value, double low, double high) {
        DoubleFunction<OptionalDouble> known =
                each -> total.posts() == 0 ? OptionalDouble.empty() : OptionalDouble.of(each);
        row.put(name, rounded(known.apply(value)))
                .put(name + "Low", rounded(known.apply(low)))
                .put(name + "High", rounded(known.apply(high)));
    }

    private static @Nullable BigDecimal rounded(OptionalDouble value) {
        return value.isEmpty() ? null : BigDecimal.valueOf(value.getAsDouble()).setScale(6, RoundingMode.HALF_EVEN);
    }
}
