package dev.tweetstorm.insights.checked;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Draw;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A corpus's random samples, with the posts of them that people have labelled. */
public final class RandomSample {
    public static final RandomSample NONE = new RandomSample(List.of(), List.of());

    /** Later posts with earlier times are overlooked if they are no more than this share. */
    private static final double TOLERANCE = 0.02;

    private final List<CheckedPost> posts;

    /** This has each sample that has enough labels, with the share of its posts that are labelled. */
    private final Map<Draw, Double> rates = new HashMap<>();

    /** This has, for each such sample, how many more posts its time has now than it covers. */
    private final Map<Draw, Long> backfilled = new HashMap<>();

    private final List<Draw> draws;

    private RandomSample(List<Draw> draws, List<CheckedPost> posts) {
        this.draws = draws;
        this.posts = posts;
        for (Draw draw : draws) {
            long labels = posts.stream().filter(post -> isOf(draw, post)).count();
            if (labels >= Estimates.LEAST_LABELS) {
                rates.put(draw, (double) labels / (double) Math.max(labels, draw.posts()));
            }
        }
    }

    public static RandomSample of(Figures figures) throws IOException {
        List<Draw> draws = figures.store().notes().draws(figures.corpus().id()).stream()
                .filter(draw -> draw.query().equals(Draw.queryOf(figures.corpus(), draw.topic())))
                .toList();
        if (draws.isEmpty()) {
            return NONE;
        }
        RandomSample sample = new RandomSample(draws, checkedIn(figures));
        Map<Draw, Long> now = new HashMap<>();
        if (!sample.rates.isEmpty()) {
            forEachOfAll(figures, (time, posts) -> sample.rates
                    .keySet()
                    .forEach(draw -> now.merge(draw, time < draw.until() ? posts.posts() : 0, Long::sum)));
        }
        for (Draw draw : sample.rates.keySet()) {
            // The count alone would miss posts that took the place of deleted ones.
            long more = Math.max(
                    now.getOrDefault(draw, 0L) - draw.covered(),
                    figures.store().corpora().backfilled(draw.corpus(), draw.until(), draw.beforeOrder()));
            sample.backfilled.put(draw, (double) more > TOLERANCE * (double) draw.covered() ? more : 0);
        }
        return sample;
    }

    /** Gives all of a corpus's posts, in groups with their times. */
    static void forEachOfAll(Figures figures, BiConsumer<Long, Tally> out) throws IOException {
        Figures.Taker taker = (topic, time, posts, models) -> {
            if (topic.equals(Topic.ALL)) {
                out.accept(time, posts);
            }
        };
        if (figures.unfiltered().hasTrends()) {
            figures.fromTrends(Topic.ALL, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME, taker);
        } else {
            figures.unfiltered().fromPosts(TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME, taker);
        }
    }

    /** Returns every post of a corpus that has a person's label, or was drawn to get one. */
    public static List<CheckedPost> checkedIn(Figures figures) throws IOException {
        List<CheckedPost> posts = new ArrayList<>();
        figures.store()
                .posts()
                .forEachWithLabel(
                        onlyChecked(Filter.of(figures.corpus().id())), List.of(), (post, fields) -> posts.add(post));
        return posts;
    }

    private static Filter onlyChecked(Filter filter) {
        filter.onlyChecked = true;
        return filter;
    }

    private static boolean isOf(Draw draw, CheckedPost post) {
        return post.label() != null
                && (draw.isInput()
                        ? post.how() == CheckedLabel.Choice.INPUT && draw.couldTake(post)
                        : post.how() == CheckedLabel.Choice.RANDOM
                                && post.draw().equals(draw.id()));
    }

    public boolean isEmpty() {
        return rates.isEmpty();
    }

    /** Returns whether a post has a label because it was drawn at random. */
    public boolean isRandom(CheckedPost post) {
        return draws.stream().anyMatch(draw -> isOf(draw, post));
    }

    Stream<Draw> drawsFor(String topic) {
        return rates.keySet().stream()
                .filter(draw -> draw.topic().equals(Topic.ALL) || draw.topic().equals(topic));
    }

    private Optional<Draw> widestFor(String topic) {
        return drawsFor(topic).max(Comparator.comparingLong(Draw::until).thenComparingLong(Draw::covered));
    }

    /** Returns a taker that notes which posts came after the sample, and passes them on. */
    public Figures.Taker markingLater(Figures.Taker out) {
        Map<String, Long> ends = new HashMap<>();
        return isEmpty()
                ? out
                : (topic, time, posts, models) -> {
                    Tally own = new Tally();
                    own.add(posts);
                    own.unsampled = time
                                    >= ends.computeIfAbsent(topic, any -> widestFor(topic)
                                            .map(Draw::until)
                                            .orElse(Long.MAX_VALUE))
                            ? posts.posts()
                            : 0;
                    out.take(topic, time, own, models);
                };
    }

    /** Gives what {@link Figures#forEach} does, and the labels of those posts. */
    public void forEach(Figures figures, long[] cuts, Figures.Taker out) throws IOException {
        figures.forEach(cuts, markingLater(out));
        forEachLabel(figures, cuts[0], cuts[cuts.length - 1], List.of(), post -> out);
    }

    /** Gives the label of each sampled post in a span to the taker for that post, which has at least these fields. */
    public void forEachLabel(
            Figures figures, long from, long to, List<Field> fields, Function<Searchable, Figures.Taker> takers)
            throws IOException {
        if (isEmpty()) {
            return;
        }
        if (figures.query() == null && fields.isEmpty()) {
            Figures.Taker out = takers.apply(new Searchable.Unscored(field -> ""));
            posts.stream()
                    .filter(post -> post.score().undated()
                            ? Figures.isOpen(from, to)
                            : from <= post.score().time() && post.score().time() < to)
                    .forEach(post -> give(post, out));
        } else {
            figures.store()
                    .posts()
                    .forEachWithLabel(
                            onlyChecked(Filter.of(figures.corpus().id())
                                    .between(from, to)
                                    .matching(figures.query())),
                            fields,
                            (post, own) -> give(post, takers.apply(own)));
        }
    }

    private void give(CheckedPost post, Figures.Taker out) {
        CheckedLabel label = post.label();
        if (label == null || !post.score().hasMood()) {
            return;
        }
        for (String topic : Stream.concat(Stream.of(Topic.ALL), post.score().topics().stream())
                .toList()) {
            boolean wasAsked = topic.equals(post.topic()) || !post.among().contains(topic);
            if (wasAsked
                    && rates.keySet().stream().anyMatch(draw -> isOf(draw, post))
                    && drawsFor(topic).anyMatch(draw -> isOf(draw, post) || draw.couldTake(post))) {
                PostScore score = post.score().on(topic);
                Tally.Sampled sampled = new Tally.Sampled(
                        label,
                        score.sentiment(),
                        score.score() / 10_000.0,
                        1 / chanceOf(post, topic),
                        mayBeLearned(post));
                out.take(
                        topic,
                        score.undated() ? Figures.UNDATED : score.time(),
                        Tally.of(
                                sampled,
                                backfilled.getOrDefault(widestFor(topic).orElseThrow(), 0L)),
                        List.of());
            }
        }
    }

    /** Returns the chance that any of the samples gets a post labelled towards a topic. */
    private double chanceOf(CheckedPost post, String topic) {
        double missed = 1;
        double asked = 0;
        for (Draw draw : rates.keySet().stream()
                .filter(each -> isOf(each, post) || each.couldTake(post))
                .sorted(Comparator.comparingLong(Draw::beforeOrder).thenComparing(Draw::id))
                .toList()) {
            double rate = requireNonNull(rates.get(draw));
            asked += missed
                    * rate
                    * (!post.among().contains(topic) || draw.topic().equals(topic)
                            ? 1
                            : draw.topic().equals(Topic.ALL)
                                    ? 1.0 / post.among().size()
                                    : 0);
            missed *= 1 - rate;
        }
        return asked;
    }

    /** A bundled model has learned from no user's labels, and no model has from a label that was given after it scored the post. */
    private static boolean mayBeLearned(CheckedPost post) {
        return !post.score().model().equals(post.modelWhenLabelled())
                && !Corpus.ModelChoice.isBundled(post.score().model());
    }

    /** How often a model's label is people's, and on how many posts. */
    public record Accuracy(Interval share, int labels) {}

    /** Returns a model's accuracy on the corpus, from the sampled posts that it cannot have learned from. */
    public Optional<Accuracy> accuracyOf(String model) {
        List<CheckedPost> tested = posts.stream()
                .filter(post -> isRandom(post)
                        && post.score().hasMood()
                        && post.label() != CheckedLabel.IRRELEVANT
                        && post.score().model().equals(model)
                        && !mayBeLearned(post))
                .toList();
        long hits = tested.stream()
                .filter(post -> requireNonNull(post.label()).sentiment()
                        == post.score().on(post.topic()).sentiment())
                .count();
        return tested.size() < Estimates.LEAST_LABELS
                ? Optional.empty()
                : Optional.of(
                        new Accuracy(Interval.ofShare((double) hits / tested.size(), tested.size()), tested.size()));
    }

    /** Returns the command that draws a sample of a corpus. */
    public static String commandFor(Corpus corpus) {
        String name = corpus.id().matches("[\\w.-]+")
                ? corpus.id()
                : "'" + corpus.id().replace("'", "'\\''") + "'";
        return "tweetstorm labels sample"
                + (corpus.id().equals(Settings.DEFAULTS.get(Keys.CORPUS)) ? "" : " --corpus " + name)
                + " --size 200 --out sample.csv";
    }
}
