package dev.tweetstorm.insights.checked;

import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Sentiment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * The shares and the mood of some posts, with intervals that hold what people would find. They are corrected by a random sample if the posts
 * have one, and are otherwise the model's.
 *
 * @param shares negative, neutral and positive
 * @param labels how many of people's labels they rest on, which is 0 if they are the model's
 * @param forTests the posts with this mood, whose margin and tests allow for chance but not for a model's error
 */
public record Estimates(List<Interval> shares, Interval mood, int labels, Tally forTests) {
    public static final int LEAST_LABELS = 10;

    /** A sample counts if it could have taken at least this share of the posts. */
    static final double LEAST_COVERED = 0.8;

    /** On nineteen of twenty new topics, the default model's share p is within this of people's, on the scale of asin √p. */
    private static final double SHARE_ERROR = 0.33;

    /** Its mood is within this. */
    private static final double MOOD_ERROR = 0.35;

    /** A sample's variance is shrunk towards the usual one by this many labels, as a rare class or a small sample can show none. */
    private static final double PRIOR_LABELS = 2;

    private static final double USUAL_MOOD_VARIANCE = 0.4;

    public static Estimates of(Tally all) {
        double covered = 1 - (double) (all.unsampled + all.backfilled) / (double) Math.max(1, all.posts());
        List<Tally.Sampled> unlearned =
                all.sample().stream().filter(post -> !post.mayBeLearned()).toList();
        // A model's scores of posts that it learned from say nothing of its others, but the labels alone are still a
        // fair sample.
        boolean usesModel = unlearned.size() >= 0.95 * all.sample().size();
        long relevant = all.sample().stream()
                .filter(post -> post.label() != CheckedLabel.IRRELEVANT)
                .count();
        return covered < LEAST_COVERED || relevant < LEAST_LABELS || all.posts() == 0
                ? ofModel(all)
                : corrected(all, usesModel ? unlearned : all.sample(), usesModel, covered);
    }

    private static Estimates ofModel(Tally all) {
        double posts = (double) Math.max(1, all.posts());
        if (all.isChosenByVerdict) {
            return new Estimates(
                    Sentiment.classes(3).stream()
                            .map(label -> new Interval((double) all.count(label) / posts, 0, 1))
                            .toList(),
                    new Interval(all.mood(), -1, 1),
                    0,
                    all);
        }
        return new Estimates(
                Sentiment.classes(3).stream()
                        .map(label -> withModelError(Interval.ofShare((double) all.count(label) / posts, posts), 1))
                        .toList(),
                new Interval(all.mood(), all.mood() - all.margin(), all.mood() + all.margin())
                        .widened(MOOD_ERROR, MOOD_ERROR)
                        .within(-1, 1),
                0,
                all);
    }

    /** Widens a share by the model's error on a part of the posts. */
    private static Interval withModelError(Interval share, double part) {
        double angle = Math.asin(Math.sqrt(share.value()));
        double low = Math.pow(Math.sin(Math.max(0, angle - SHARE_ERROR)), 2);
        double high = Math.pow(Math.sin(Math.min(Math.PI / 2, angle + SHARE_ERROR)), 2);
        return share.widened(part * (share.value() - low), part * (high - share.value()))
                .within(0, 1);
    }

    private static Estimates corrected(Tally all, List<Tally.Sampled> sample, boolean usesModel, double covered) {
        LabelRegression fit = new LabelRegression(all, sample, usesModel);
        double n = Math.max(2, fit.labels * fit.relevant());
        // The figures are of these very posts, so the part that is labelled has no error.
        double sampledByWeight =
                sample.stream().mapToDouble(Tally.Sampled::weight).sum()
                        / sample.stream()
                                .mapToDouble(post -> post.weight() * post.weight())
                                .sum();
        double unlabelled = Math.max(1e-12, 1 - Math.min(sampledByWeight, sample.size() / (double) all.posts()));
        List<Interval> shares = new ArrayList<>();
        for (int k = 0; k < 3; k++) {
            double[] isLabel = new double[3];
            isLabel[k] = 1;
            double share = Math.min(1, fit.mean(isLabel));
            double gain = (share * (1 - share) + PRIOR_LABELS / n) / (n * fit.variance(isLabel) + PRIOR_LABELS / n);
            shares.add(withModelError(Interval.ofShare(share, n * gain / unlabelled), 1 - covered));
        }
        double mood = fit.mean(-1, 0, 1);
        double variance = (n * fit.variance(-1, 0, 1) + PRIOR_LABELS * USUAL_MOOD_VARIANCE / n) / (n + PRIOR_LABELS);
        double margin =
                new TDistribution(null, n - 1).inverseCumulativeProbability(0.975) * Math.sqrt(variance * unlabelled);
        double beyond = (1 - covered) * MOOD_ERROR;
        double byChance = (shares.get(0).value() + shares.get(2).value() - mood * mood) / (double) all.posts();
        return new Estimates(
                shares,
                new Interval(mood, mood - margin, mood + margin)
                        .widened(beyond, beyond)
                        .within(-1, 1),
                sample.size(),
                all.with(new Tally.Corrected(
                        mood, Math.max(1e-12, variance * unlabelled + byChance + beyond * beyond / 4), n)));
    }

    public boolean isChecked() {
        return labels > 0;
    }

    public Interval share(Sentiment label) {
        return shares.get(label.ordinal());
    }

    /** Returns a function that gives some posts on a basis that they all have: corrected by their samples, or else as the model has them. */
    public static UnaryOperator<Tally> commonBasis(Stream<Tally> compared) {
        return compared.allMatch(each -> of(each).isChecked()) ? each -> of(each).forTests : each -> each;
    }
}
