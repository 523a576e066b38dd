package dev.tweetstorm.insights.checked;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.search.MentionFinder;
import dev.tweetstorm.store.Corpora;
import dev.tweetstorm.store.CorpusNotes;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.store.model.Draw;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.store.model.TrendsExtent;
import dev.tweetstorm.store.upkeep.LabelChanges;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Draws a corpus's posts at random, and says of labels that came with the input whether they are such a sample. */
public record Sampler(Figures figures, Upkeep upkeep) {
    /** In a large corpus the posts come from a random share of the records, of so many that few come from any one. */
    private static final int LEAST_READ = 100_000;

    private static final int READ_FOR_EACH = 200;

    /** Labels are taken for a random sample unless they are this many standard errors from one. */
    private static final double MOST_ERRORS = 4;

    /** A post to be labelled towards a topic, which is empty if the label is for the whole post. */
    public record Question(String id, String key, String text, String topic) {
        public static Question of(CheckedPost post) {
            return new Question(post.id(), post.key(), post.text(), post.topic());
        }
    }

    private record Ranked(long rank, CheckedPost post) {}

    private record Extent(long until, long posts) {}

    private Extent extent() throws IOException {
        Corpora corpora = figures.store().corpora();
        TrendsExtent trends = corpora.status(figures.corpus().id()).trends();
        // A run may still add posts to its latest interval.
        long until = trends.rows() == 0
                ? System.currentTimeMillis()
                : trends.latest()
                        + (corpora.writers().getOrDefault(figures.corpus().id(), false)
                                        && trends.earliest() < trends.latest()
                                ? 0
                                : figures.interval());
        AtomicLong posts = new AtomicLong();
        RandomSample.forEachOfAll(figures, (time, some) -> posts.addAndGet(time < until ? some.posts() : 0));
        return new Extent(until, posts.get());
    }

    /** Draws posts that have no label from a sample yet. The same posts and seed give the same ones, in the same random order. */
    public List<Question> draw(String topic, int size, long seed) throws IOException, InterruptedException {
        String corpus = figures.corpus().id();
        upkeep.settle(corpus);
        RandomSample before = RandomSample.of(figures);
        long order = figures.store().corpora().mergedOrder(corpus);
        Extent extent = extent();
        String query = Draw.queryOf(figures.corpus(), topic);
        String id = CorpusNotes.drawId(corpus, topic, query, extent);
        // Samples of different posts must be independent, even with one seed.
        long ownSeed = seed * 0x9E3779B97F4A7C15L + id.hashCode();
        TreeSet<Ranked> best = new TreeSet<>(Comparator.comparingLong(Ranked::rank));
        AtomicLong read = new AtomicLong();
        double share = figures.store()
                .posts()
                .forSomeWithLabel(
                        Filter.of(corpus, topic, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME),
                        List.of(),
                        Math.max(LEAST_READ, READ_FOR_EACH * size),
                        ownSeed,
                        (post, fields) -> {
                            boolean isLabelled = before.isRandom(post);
                            boolean isInFrame = post.order() < order
                                    && post.score().hasMood()
                                    && (!isLabelled || post.draw().equals(id));
                            read.addAndGet(isInFrame ? 1 : 0);
                            if (isInFrame && !isLabelled) {
                                best.add(new Ranked(
                                        new SplittableRandom(HexFormat.fromHexDigitsToLong(
                                                                post.key().substring(1))
                                                        + ownSeed)
                                                .nextLong(),
                                        post));
                                if (best.size() > size) {
                                    best.pollLast();
                                }
                            }
                        });
        Draw draw = new Draw(
                id,
                corpus,
                topic,
                query,
                false,
                0,
                order,
                Math.round((double) read.get() / share),
                extent.until,
                extent.posts);
        List<Topic> tracked = figures.corpus().topics();
        MentionFinder mentions = Topic.mentionsOf(tracked);
        LabelChanges changes = new LabelChanges();
        List<Question> questions = new ArrayList<>();
        for (Ranked each : best) {
            List<String> among = IntStream.range(0, tracked.size())
                    .filter(mentions::hasNames)
                    .mapToObj(i -> tracked.get(i).name())
                    .filter(each.post.score().topics()::contains)
                    .toList();
            String asked = among.contains(topic)
                    ? topic
                    : among.isEmpty() || !topic.equals(Topic.ALL)
                            ? ""
                            : among.get(Math.floorMod(each.rank, among.size()));
            changes.draw(each.post.id(), each.post.key(), draw.id(), asked, among);
            questions.add(new Question(each.post.id(), each.post.key(), each.post.text(), asked));
        }
        if (!questions.isEmpty()) {
            figures.store().notes().save(draw);
            upkeep.label(corpus, changes);
        }
        return questions;
    }

    /**
     * Makes the labels that a run has just stored a sample, unless they are plainly none. Returns a sentence that says which.
     *
     * @param firstOrder the corpus's {@link Corpora#mergedOrder} before the run
     * @param stored how many posts the run stored, of which {@code fresh} were new to the corpus
     */
    public String adoptInputLabels(long firstOrder, long stored, long fresh) throws IOException {
        String corpus = figures.corpus().id();
        long from = fresh >= stored * 0.9 ? firstOrder : 0;
        List<CheckedPost> labelled = RandomSample.checkedIn(figures).stream()
                .filter(post -> post.how() == CheckedLabel.Choice.INPUT
                        && post.order() >= from
                        && post.score().hasMood())
                .toList();
        Tally all = new Tally();
        LongSummaryStatistics times =
                labelled.stream().mapToLong(post -> post.score().time()).summaryStatistics();
        LongSummaryStatistics orders =
                labelled.stream().mapToLong(CheckedPost::order).summaryStatistics();
        AtomicLong amid = new AtomicLong();
        figures.store().posts().forEachWithLabel(Filter.of(corpus), List.of(), (post, fields) -> {
            if (post.order() >= from && post.score().hasMood()) {
                all.add(Tally.of(post.score()));
                long time = post.score().time();
                amid.addAndGet(
                        times.getMin() <= time
                                        && time <= times.getMax()
                                        && orders.getMin() <= post.order()
                                        && post.order() <= orders.getMax()
                                ? 1
                                : 0);
            }
        });
        List<Draw> replaced = figures.store().notes().draws(corpus).stream()
                .filter(draw -> draw.isInput() && draw.fromOrder() >= from)
                .toList();
        Optional<String> doubt = labelled.size() < Estimates.LEAST_LABELS
                ? Optional.of("they are too few")
                : doubtOf(labelled, all, amid.get());
        String labels = Wording.count(labelled.size(), "label");
        if (doubt.isEmpty()
                && labelled.stream().allMatch(post -> replaced.stream().anyMatch(draw -> draw.couldTake(post)))
                && stored < all.posts()) {
            return labels + " of this and earlier input stay a sample of the posts that came with them.";
        }
        figures.store().notes().remove(replaced.stream().map(Draw::id).toList());
        Extent extent = extent();
        long coveredBefore = from == 0
                ? 0
                : RandomSample.of(figures)
                        .drawsFor(Topic.ALL)
                        .mapToLong(Draw::covered)
                        .max()
                        .orElse(0);
        long covered = Math.min(extent.posts, coveredBefore + Math.min(stored, all.posts()));
        doubt = doubt.or(() -> Optional.of("too many of the corpus's posts are from other input, and have no sample")
                .filter(any -> (double) covered < Estimates.LEAST_COVERED * (double) extent.posts));
        if (doubt.isPresent()) {
            return labels + " of the input correct no figure, as " + doubt.get()
                    + ". They can still teach a model. For a random sample: "
                    + RandomSample.commandFor(figures.corpus());
        }
        figures.store()
                .notes()
                .save(new Draw(
                        CorpusNotes.drawId(corpus, from),
                        corpus,
                        Topic.ALL,
                        "",
                        true,
                        from,
                        figures.store().corpora().mergedOrder(corpus),
                        all.posts(),
                        extent.until,
                        covered));
        return labels + " of the input now correct the figures"
                + (labelled.size() < all.posts() ? ", and are taken for a random sample of its posts." : ".");
    }

    private static Optional<String> doubtOf(List<CheckedPost> labelled, Tally all, long postsAmidThem) {
        double n = labelled.size();
        if (n >= 0.9 * (double) all.posts()) {
            return Optional.empty();
        }
        if (labelled.stream()
                        .filter(post -> requireNonNull(post.label()).sentiment()
                                == post.score().sentiment())
                        .count()
                < 0.2 * n) {
            return Optional.of("nearly all differ from the model's, as corrections do");
        }
        for (Sentiment label : Sentiment.classes(3)) {
            double usual = (double) all.count(label) / (double) all.posts();
            double own = (double) labelled.stream()
                            .filter(post -> post.score().sentiment() == label)
                            .count()
                    / n;
            if (own - usual > MOST_ERRORS * Math.sqrt(usual * (1 - usual) / n) + 1 / n) {
                return Optional.of(
                        "too many are of posts that the model calls " + label.label() + " for them to be random");
            }
        }
        // A random sample of n leaves a share g of the posts outside its span with a chance of about (1 − g)ⁿ.
        return Math.pow((double) postsAmidThem / (double) all.posts(), n - 2) < 1e-5
                ? Optional.of("they are all from one part of the posts")
                : Optional.empty();
    }
}
