package dev.tweetstorm.insights.checked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Draws many samples from labelled posts, and counts how often the intervals hold the truth. It prints those rates. */
class EstimatesTest {
    private static final int ROUNDS = 2_000;

    private record Post(CheckedLabel label, Sentiment byModel, int score) {}

    /** Some posts with their sums, and the shares and the mood that people gave those that are relevant. */
    private record Population(List<Post> posts, Tally sums, double[] truth) {
        static Population of(List<Post> posts) {
            Tally sums = new Tally();
            posts.forEach(post -> sums.add(Tally.of(post.byModel, post.score)));
            double relevant = posts.stream()
                    .filter(post -> post.label != CheckedLabel.IRRELEVANT)
                    .count();
            double[] truth = IntStream.range(0, 4)
                    .mapToDouble(k -> posts.stream()
                                    .filter(post -> post.label.ordinal() == k)
                                    .count()
                            / relevant)
                    .toArray();
            truth[3] = truth[2] - truth[0];
            return new Population(posts, sums, truth);
        }

        /** Returns a population in which people's labels have these weights. */
        Population reweighted(SplittableRandom random, double... weights) {
            return of(random.ints(40_000, 0, posts.size())
                    .mapToObj(posts::get)
                    .filter(post -> random.nextDouble() < weights[post.label.ordinal()])
                    .toList());
        }

        Tally sampled(int size, SplittableRandom random, boolean mayBeLearned) {
            Tally all = new Tally();
            all.add(sums);
            random.ints(0, posts.size())
                    .distinct()
                    .limit(size)
                    .mapToObj(posts::get)
                    .forEach(post -> all.add(Tally.of(
                            new Tally.Sampled(post.label, post.byModel, post.score / 10_000.0, 1, mayBeLearned), 0)));
            return all;
        }
    }

    /** The model sees each post's opinion through noise, and leans to the positive. */
    private static Population simulated(double irrelevant) {
        SplittableRandom random = new SplittableRandom(1);
        return Population.of(Stream.generate(() -> {
                    double opinion = random.nextGaussian();
                    double score = Math.tanh(0.9 * opinion + 0.5 * random.nextGaussian() + 0.2);
                    return new Post(
                            random.nextDouble() < irrelevant
                                    ? CheckedLabel.IRRELEVANT
                                    : opinion < -0.3
                                            ? CheckedLabel.NEGATIVE
                                            : opinion > 0.7 ? CheckedLabel.POSITIVE : CheckedLabel.NEUTRAL,
                            Sentiment.at(score < -0.3 ? 0 : score > 0.3 ? 2 : 1),
                            (int) (10_000 * score));
                })
                .limit(20_000)
                .toList());
    }

    private static Population real() {
        List<Post> posts = new ArrayList<>();
        try (Scorer scorer = Scorer.open(Models.lstm("default"), "scalar")) {
            TweetFile.expand(List.of(Samples.publicData("tweeteval-val.csv").toString()))
                    .get(0)
                    .read(ReadOptions.DEFAULTS.withLabels(), notice -> {}, chunk -> {
                        Scores scores = scorer.score(chunk.tweets());
                        IntStream.range(0, chunk.size())
                                .filter(row -> scores.sentiment(row) != Sentiment.UNKNOWN)
                                .forEach(row -> posts.add(new Post(
                                        new Labels(Map.of())
                                                .checked(chunk.tweets().get(Field.LABEL, row))
                                                .orElseThrow(),
                                        scores.sentiment(row),
                                        scores.verdict(row).score())));
                    });
        }
        return Population.of(posts);
    }

    private static boolean holds(Interval interval, double truth) {
        return interval.low() <= truth && truth <= interval.high();
    }

    private static void assertCovers(String name, Population population, int size, double most) {
        SplittableRandom random = new SplittableRandom(size);
        double[] covered = new double[4];
        for (int round = 0; round < ROUNDS; round++) {
            Estimates estimates = Estimates.of(population.sampled(size, random, false));
            for (int k = 0; k < 4; k++) {
                covered[k] += holds(k < 3 ? estimates.shares().get(k) : estimates.mood(), population.truth[k])
                        ? 100.0 / ROUNDS
                        : 0;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%s, %d labels: negative %.1f, neutral %.1f, positive %.1f, mood %.1f%n",
                name,
                size,
                covered[0],
                covered[1],
                covered[2],
                covered[3]);
        assertThat(Arrays.stream(covered))
                .as("%s with %d labels", name, size)
                .allMatch(rate -> rate >= 93 && rate <= most);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theIntervalsHoldTheTruthNineteenTimesInTwenty(boolean isReal) {
        SplittableRandom random = new SplittableRandom(2);
        Population posts = isReal ? real() : simulated(0.15);
        Population usual = posts.reweighted(random, 1, 1, 1, 1);
        Population complaints = posts.reweighted(random, 1, 0.15, 0.12, 1);
        for (int size : new int[] {20, 50, 200, 400}) {
            assertCovers((isReal ? "real" : "simulated") + " posts", usual, size, size < 50 ? 98.5 : 97);
            assertCovers("mostly complaints", complaints, size, size < 50 ? 98.5 : 97);
        }
        assertCovers("a rare class", posts.reweighted(random, 1, 1, 0.05, 1), 200, 98);

        int covered = 0;
        double width = 0;
        double widthAlone = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Estimates one = Estimates.of(complaints.sampled(140, random, false));
            Tally other = Estimates.of(usual.sampled(60, random, false)).forTests();
            covered += Math.abs(one.forTests().mood() - other.mood() - (complaints.truth[3] - usual.truth[3]))
                            <= one.forTests().marginAgainst(other)
                    ? 1
                    : 0;
            Interval alone =
                    Estimates.of(complaints.sampled(140, random, true)).shares().get(0);
            width += one.shares().get(0).high() - one.shares().get(0).low();
            widthAlone += alone.high() - alone.low();
        }
        System.out.printf(
                Locale.ROOT,
                "a difference: %.1f; width against the sample's own: %.2f%n",
                100.0 * covered / ROUNDS,
                width / widthAlone);
        assertThat(100.0 * covered / ROUNDS).isBetween(93.0, 97.0);
        assertThat(width / widthAlone).isLessThan(isReal ? 0.85 : 0.95);
    }

    @Test
    void withEveryPostLabelledTheFiguresAreExact() {
        Population few = Population.of(simulated(0.1).posts.subList(0, 300));
        Estimates estimates = Estimates.of(few.sampled(300, new SplittableRandom(1), false));
        assertThat(List.of(estimates.mood().low(), estimates.mood().high()))
                .allSatisfy(end -> assertThat(end).isCloseTo(few.truth[3], within(1e-5)));
        assertThat(List.of(
                        estimates.shares().get(0).low(),
                        estimates.shares().get(0).high()))
                .allSatisfy(end -> assertThat(end).isCloseTo(few.truth[0], within(1e-5)));
    }

    @Test
    void aModelThatHasLearnedTheLabelsDoesNotNarrowTheInterval() {
        Population posts = simulated(0);
        Tally all = new Tally();
        all.add(posts.sums);
        posts.posts
                .subList(0, 200)
                .forEach(post -> all.add(Tally.of(
                        new Tally.Sampled(post.label, post.label.sentiment(), post.label.ordinal() - 1, 1, true), 0)));
        Interval negative = Estimates.of(all).shares().get(0);
        assertThat(negative.value()).isCloseTo(Population.of(posts.posts.subList(0, 200)).truth[0], within(1e-9));
        assertThat(negative.high() - negative.low()).isGreaterThan(0.12);
    }

    @Test
    void laterPostsWidenTheIntervalAndThenEndTheCorrection() {
        Tally all = simulated(0).sampled(200, new SplittableRandom(1), false);
        Interval before = Estimates.of(all).mood();
        all.unsampled = all.posts() / 10;
        assertThat(Estimates.of(all).mood().high()).isGreaterThan(before.high());
        all.backfilled = all.posts() / 5;
        assertThat(Estimates.of(all).isChecked()).isFalse();
        assertThat(Estimates.of(all).mood().value()).isEqualTo(all.mood());
    }
}
