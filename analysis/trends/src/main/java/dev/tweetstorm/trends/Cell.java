package dev.tweetstorm.trends;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.OtherCounts;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.PostSums;
import dev.tweetstorm.trends.filter.Mood;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The sums over one topic's posts in one interval. Scores are in ten-thousandths, as they are stored, so the order of adding does not matter. */
final class Cell {
    private static final double UNITS = 10_000;

    /** With few posts, the spread of their scores is taken to be nearly this, which is as much as it usually is. */
    private static final double USUAL_VARIANCE = 0.4;

    private static final int USUAL_POSTS = 4;

    /** A high value, and the TweetBatch record that has the post with it. No text is copied, so a delete leaves none behind. */
    private static final class Peak {
        long value = Long.MIN_VALUE;
        String record = "";

        void offer(long candidate, String holder) {
            if (candidate > value || (candidate == value && holder.compareTo(record) > 0)) {
                value = candidate;
                record = holder;
            }
        }
    }

    /** By the ordinal of {@link Sentiment}, without unknown. */
    private final long[] counts = new long[3];

    private final Peak highest = new Peak();

    /** This is the peak of the negated score. */
    private final Peak lowest = new Peak();

    private final Peak latest = new Peak();
    private OtherCounts others = OtherCounts.NONE;
    private PostSums undated = PostSums.NONE;
    private long sum;
    private long squares;
    private String models = "";
    private String lastModel = "";

    static Cell of(TrendRows.Row row) {
        Cell cell = new Cell();
        cell.counts[0] = row.negative();
        cell.counts[1] = row.neutral();
        cell.counts[2] = row.positive();
        cell.highest.offer(Math.round(row.highest() * UNITS), row.highestIn());
        cell.lowest.offer(-Math.round(row.lowest() * UNITS), row.lowestIn());
        cell.latest.offer(0, row.latestIn());
        cell.sum = row.sum();
        cell.undated = requireNonNullElse(row.undated(), PostSums.NONE);
        cell.others = requireNonNullElse(row.others(), OtherCounts.NONE);
        cell.squares = row.squares();
        cell.models = row.model();
        return cell;
    }

    void add(PostScore post) {
        if (post.undated()) {
            undated = undated.plus(post);
        } else {
            others = others.plus(OtherCounts.of(post));
        }
        if (!post.hasMood()) {
            return;
        }
        long score = post.score();
        counts[post.sentiment().ordinal()]++;
        sum += score;
        squares += score * score;
        highest.offer(score, post.holder());
        lowest.offer(-score, post.holder());
        latest.offer(post.time(), post.holder());
        if (!post.model().equals(lastModel)) {
            lastModel = post.model();
            models = models.isEmpty()
                    ? lastModel
                    : String.join("+", new TreeSet<>(TrendRows.modelsIn(models + "+" + lastModel)));
        }
    }

    long count() {
        return counts[0] + counts[1] + counts[2];
    }

    double mean() {
        return (double) sum / UNITS / (double) count();
    }

    double varianceOfMean() {
        double count = (double) count();
        double scatter = (double) squares / UNITS / UNITS - count * mean() * mean();
        return (scatter + USUAL_POSTS * USUAL_VARIANCE) / (count - 1 + USUAL_POSTS) / count;
    }

    /** All that scored its posts, in alphabetical order with + between. */
    String models() {
        return models;
    }

    TrendRows.Row row(Corpus corpus, String topic, long interval, Mood estimate, long shed) {
        return new TrendRows.Row(
                corpus.id(),
                topic,
                interval * corpus.seconds() * 1_000,
                corpus.seconds(),
                count(),
                round(estimate.level().mean()),
                round(estimate.low()),
                round(estimate.high()),
                round(estimate.forecast().mean()),
                estimate.shift(),
                models,
                round(mean()),
                counts[0],
                counts[1],
                counts[2],
                shed,
                (double) highest.value / UNITS,
                highest.record,
                (double) -lowest.value / UNITS,
                lowest.record,
                latest.record,
                sum,
                squares,
                storedOthers(),
                storedUndated());
    }

    /** Returns the row of a cell in which no post has a mood. */
    TrendRows.Row rowWithoutMood(Corpus corpus, String topic, long interval) {
        return new TrendRows.Row(
                corpus.id(),
                topic,
                interval * corpus.seconds() * 1_000,
                corpus.seconds(),
                0,
                0,
                0,
                0,
                0,
                false,
                "",
                0,
                0,
                0,
                0,
                0,
                0,
                "",
                0,
                "",
                "",
                0,
                0,
                storedOthers(),
                storedUndated());
    }

    private @Nullable OtherCounts storedOthers() {
        return others.equals(OtherCounts.NONE) ? null : others;
    }

    private @Nullable PostSums storedUndated() {
        return undated.equals(PostSums.NONE) ? null : undated;
    }

    private static double round(double value) {
        return Math.rint(value * UNITS) / UNITS + 0.0;
    }
}
