package dev.tweetstorm.insights.summary;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.checked.Estimates;
import dev.tweetstorm.insights.checked.Interval;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.store.model.Reach;
import dev.tweetstorm.tweets.Sentiment;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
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

    public Estimates estimates() {
        return Estimates.of(total);
    }

    /** Returns the posts of this period and of the one before on a basis that both have, if both have posts. */
    public Optional<List<Tally>> compared() {
        return Optional.ofNullable(before)
                .filter(earlier -> earlier.posts() > 0 && total.posts() > 0)
                .map(earlier -> Stream.of(total, earlier)
                        .map(Estimates.commonBasis(Stream.of(total, earlier)))
                        .toList());
    }

    /** Returns whether both periods have a sample. If either lacks one, they are compared by the model's scores. */
    boolean isChangeChecked() {
        return before != null && estimates().isChecked() && Estimates.of(before).isChecked();
    }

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
        return compared().stream()
                .mapToDouble(both -> both.get(0).mood() - both.get(1).mood())
                .findAny();
    }

    /** Returns whether the change in mood is more than chance, at 5% for both directions together. */
    public boolean isMoodChangeSignificant() {
        return compared()
                .filter(both -> Math.min(both.get(0).posts(), both.get(1).posts()) >= LEAST_POSTS
                        && Math.min(
                                        both.get(0).chanceOfBeingBelow(both.get(1)),
                                        both.get(1).chanceOfBeingBelow(both.get(0)))
                                < 0.025)
                .isPresent();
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
        Estimates estimates = estimates();
        Sentiment.classes(3).forEach(label -> putEstimate(row, label.label(), estimates.share(label)));
        putEstimate(row, "mood", estimates.mood());
        OptionalDouble change = moodChange();
        double margin =
                compared().map(both -> both.get(0).marginAgainst(both.get(1))).orElse(0.0);
        Reach reach = total.others.reach();
        return row.put("reach", reach.followers())
                .put("likes", reach.likes())
                .put("reposts", reach.reposts())
                .put("replies", reach.replies())
                .put("postsBefore", before == null ? null : Long.valueOf(before.withUnlabelled()))
                .put("postsChange", rounded(postsChange()))
                .put(
                        "moodBefore",
                        before == null || before.posts() == 0
                                ? null
                                : rounded(OptionalDouble.of(
                                        Estimates.of(before).mood().value())))
                .put("moodChange", rounded(change))
                .put(
                        "moodChangeLow",
                        rounded(change.stream().map(value -> value - margin).findAny()))
                .put(
                        "moodChangeHigh",
                        rounded(change.stream().map(value -> value + margin).findAny()))
                .put("changeBasis", change.isEmpty() ? null : isChangeChecked() ? "checked" : "model")
                .put("significant", moodChange().isEmpty() ? null : Boolean.valueOf(isMoodChangeSignificant()))
                .put("unlabelled", total.others.unlabelled())
                .put("leftOut", total.others.leftOut())
                .put("basis", estimates.isChecked() ? "checked" : "model")
                .put("checked", estimates.labels());
    }

    private void putEstimate(ObjectNode row, String name, Interval figure) {
        DoubleFunction<OptionalDouble> known =
                each -> total.posts() == 0 ? OptionalDouble.empty() : OptionalDouble.of(each);
        row.put(name, rounded(known.apply(figure.value())))
                .put(name + "Low", rounded(known.apply(figure.low())))
                .put(name + "High", rounded(known.apply(figure.high())));
    }

    private static @Nullable BigDecimal rounded(OptionalDouble value) {
        return value.isEmpty() ? null : BigDecimal.valueOf(value.getAsDouble()).setScale(6, RoundingMode.HALF_EVEN);
    }
}
