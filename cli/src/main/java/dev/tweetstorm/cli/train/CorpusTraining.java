package dev.tweetstorm.cli.train;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.model.ModelCommand;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.evaluation.Estimate;
import dev.tweetstorm.models.evaluation.Evaluation;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.train.Anchor;
import dev.tweetstorm.models.train.FineTuning;
import dev.tweetstorm.models.train.Labelled;
import dev.tweetstorm.search.MentionFinder;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.topology.KeptModels;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Fine-tunes a model on the labels of a corpus, and compares it with the old one on the random ones, each of which is held out once. */
record CorpusTraining(TrainCommand options, Settings settings) {
    private static final int FOLDS = 4;
    private static final int LEAST_TESTED = 40;
    private static final int UNLABELLED = 20_000;
    private static final String OF_CORPUS = "on the labels of corpus ";

    /** @param marked its text with its topic marked, if the model reads that and the post names one */
    private record Example(
            String text,
            Optional<String> marked,
            String lang,
            Sentiment label,
            boolean isRandom,
            boolean isOfWholePost) {}

    /** These are what it needs from the database. */
    private record Material(
            Corpus corpus, LstmModel base, List<Example> examples, List<Example> unlabelled, boolean isScoredByBase) {}

    private record Epochs(int ofPosts, int ofTargets) {}

    void run() {
        LstmTraining.requireSimd();
        AtomicReference<Material> read = new AtomicReference<>();
        Database.use(settings, store -> read.set(read(store)));
        Material material = requireNonNull(read.get());
        TrainingReport.start(material.examples.size());
        Epochs epochs = new Epochs(
                requireNonNullElseGet(options.epochs, () -> ofPosts(material, material.examples)
                        .bestEpochs(options.seed)),
                requireNonNullElseGet(options.epochs, () -> ofTargets(material, material.examples)
                        .map(tuning -> tuning.bestEpochs(options.seed))
                        .orElse(1)));
        LstmModel tuned = tune(material, material.examples, epochs);
        LstmModel model =
                ModelFile.withTraining(tuned, tuned.card().training() + "; " + OF_CORPUS + material.corpus.id());
        ModelFile.write(model, options.out);
        print(material, model, compare(material, model, epochs));
    }

    private Material read(Store store) throws IOException {
        Corpus corpus = Database.oneCorpus(store, settings);
        Figures figures = new Figures(store, corpus);
        LstmModel base = base(store, corpus);
        RandomSample sample = RandomSample.of(figures);
        MentionFinder mentions = Topic.mentionsOf(corpus.topics());
        Function<CheckedPost, Example> example = post -> {
            List<String> named = post.score().topics().stream()
                    .filter(topic -> corpus.topicNames().contains(topic)
                            && mentions.hasNames(corpus.topicNames().indexOf(topic)))
                    .toList();
            Optional<String> marked = named.stream()
                    .filter(topic -> base.targets() != null && (topic.equals(post.topic()) || named.size() == 1))
                    .findAny()
                    .flatMap(topic -> mentions.read(post.text())
                            .marked(corpus.topicNames().indexOf(topic)));
            return new Example(
                    post.text(),
                    marked,
                    post.lang(),
                    post.label() == null ? Sentiment.UNKNOWN : post.label().sentiment(),
                    sample.isRandom(post),
                    named.size() < 2 || post.topic().isEmpty());
        };
        List<CheckedPost> checked = RandomSample.checkedIn(figures);
        List<Example> examples = checked.stream()
                .sorted(Comparator.comparing(CheckedPost::key))
                .map(example)
                .filter(each -> each.label != Sentiment.UNKNOWN)
                .toList();
        if (examples.isEmpty()) {
            throw new UserException("corpus " + corpus.id() + " has no labels from people yet; start with "
                    + RandomSample.commandFor(corpus));
        }
        SortedMap<String, Example> unlabelled = new TreeMap<>();
        var unused = store.posts()
                .forSomeWithLabel(
                        figures.filter(Topic.ALL, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME),
                        List.of(),
                        UNLABELLED,
                        options.seed,
                        (post, fields) -> {
                            if (post.label() == null) {
                                unlabelled.put(post.key(), example.apply(post));
                            }
                        });
        return new Material(
                corpus,
                base,
                examples,
                List.copyOf(unlabelled.values()),
                checked.stream().allMatch(post -> post.score().model().equals(base.id())));
    }

    /** A model that has learned these labels could not be tested on them. */
    private LstmModel base(Store store, Corpus corpus) throws IOException {
        Predicate<LstmModel> hasLearned = model -> model.card().training().endsWith(OF_CORPUS + corpus.id());
        if (options.from != null) {
            LstmModel named = Models.lstm(options.from);
            if (hasLearned.test(named)) {
                throw new UsageException("model " + named.id()
                        + " has learned this corpus's labels already, so start from the one that it was made from");
            }
            return named;
        }
        try (Model own = Models.load(
                new KeptModels(settings, corpus.id())
                        .recall(store, notice -> {})
                        .model(),
                Terminal.DOWNLOADS)) {
            if (own instanceof LstmModel lstm && !hasLearned.test(lstm)) {
                return lstm;
            }
            Terminal.say("Starting from default, as " + own.id()
                    + (own instanceof LstmModel ? " has learned these labels already" : " is no LSTM")
                    + "; --from names another");
            return Models.lstm("default");
        }
    }

    private static List<Chunk> chunks(List<Example> examples, boolean withMarks) {
        List<Chunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder("labels", InstantSource.system(), chunks::add);
        examples.forEach(each -> builder.add(
                0,
                new Draft()
                        .set(Field.TEXT, withMarks ? each.marked.orElse(each.text) : each.text)
                        .set(Field.LANG, each.lang)));
        builder.flush();
        return chunks;
    }

    private static List<Labelled> labelled(List<Example> examples, boolean withMarks) {
        return LabelledTweets.of(
                        chunks(examples, withMarks),
                        examples.stream().map(Example::label).toList())
                .files();
    }

    private static Anchor anchor(Material material, List<Example> examples, boolean withMarks) {
        return Anchor.forCorrections(
                (double) examples.stream().filter(each -> !each.isRandom).count() / examples.size(),
                chunks(material.unlabelled, withMarks).stream()
                        .map(Chunk::tweets)
                        .toList());
    }

    private FineTuning ofPosts(Material material, List<Example> examples) {
        return new FineTuning(
                material.base,
                ModelCommand.nameOf(options.out),
                options.languages,
                labelled(examples.stream().filter(Example::isOfWholePost).toList(), false),
                anchor(material, examples, false));
    }

    private Optional<FineTuning> ofTargets(Material material, List<Example> examples) {
        return Optional.ofNullable(material.base.targets())
                .map(targets -> FineTuning.ofWords(
                        targets,
                        ModelCommand.nameOf(options.out),
                        options.languages,
                        labelled(examples, true),
                        anchor(material, examples, true)));
    }

    private LstmModel tune(Material material, List<Example> examples, Epochs epochs) {
        LstmModel posts = ofPosts(material, examples).train(epochs.ofPosts, options.seed, TrainingReport::showProgress);
        return ofTargets(material, examples)
                .map(tuning -> ModelFile.withTargets(
                        posts, tuning.train(epochs.ofTargets, options.seed, TrainingReport::showProgress)))
                .orElse(posts);
    }

    /** Returns the old model's evaluation and the new one's, or nothing if there are too few random labels. */
    private Optional<EvaluationReport> compare(Material material, LstmModel model, Epochs epochs) {
        if (material.examples.stream().filter(Example::isRandom).count() < LEAST_TESTED) {
            return Optional.empty();
        }
        Evaluation before = new Evaluation(material.base);
        Evaluation after = new Evaluation(model);
        for (int fold = 0; fold < FOLDS; fold++) {
            int own = fold;
            Predicate<Example> isHeldOut =
                    each -> new SplittableRandom(each.text.hashCode() + options.seed).nextInt(FOLDS) == own;
            List<Example> heldOut = material.examples.stream()
                    .filter(isHeldOut)
                    .filter(Example::isRandom)
                    .toList();
            test(material.base, heldOut, before);
            test(
                    tune(
                            material,
                            material.examples.stream()
                                    .filter(isHeldOut.negate())
                                    .toList(),
                            epochs),
                    heldOut,
                    after);
        }
        return Optional.of(new EvaluationReport(List.of(before, after)));
    }

    /** Each post is judged by the network whose verdict counts in its topic's figures. */
    private static void test(LstmModel model, List<Example> examples, Evaluation evaluation) {
        for (boolean withMarks : List.of(false, true)) {
            List<Example> own = examples.stream()
                    .filter(each -> each.marked.isPresent() == withMarks)
                    .toList();
            Iterator<Example> next = own.iterator();
            Model network = withMarks ? model.forMarkedTexts() : model;
            try (Scorer scorer = new Scorer(network, network.openOnCpu())) {
                for (Predictions each : scorer.scoreAll(chunks(own, withMarks))) {
                    IntStream.range(0, each.chunk().size())
                            .forEach(
                                    row -> evaluation.add(next.next().label, each.scores(), each.probabilities(), row));
                }
            }
        }
    }

    private void print(Material material, LstmModel model, Optional<EvaluationReport> comparison) {
        String rescore = "tweetstorm rescore --corpus " + Terminal.quoted(material.corpus.id()) + " --model "
                + Terminal.quoted(options.out.toString());
        ObjectNode result = ModelCommand.wrote(model, options.out)
                .put("training", model.card().training())
                .put("rescore", rescore);
        String verdict = "There are too few random labels to tell whether it is better; "
                + RandomSample.commandFor(material.corpus) + " draws some. To use it as it is: ";
        String table = "";
        if (comparison.isPresent()) {
            List<Evaluation> both = comparison.get().evaluations();
            result.set("before", comparison.get().json(both.get(0)));
            result.set("after", comparison.get().json(both.get(1)));
            Estimate gain = both.get(1).accuracyOver(both.get(0));
            table = Terminal.format(
                    "Before and after, on %,d random labels, each judged by a model that was trained without it:%n%n%s%n%n",
                    both.get(0).confusion().total(), comparison.get().sideBySide());
            verdict = !material.isScoredByBase
                    ? "This compares it with " + material.base.id()
                            + ", and not with the model that scored the corpus, which may be better. To use it: "
                    : gain.low() > 0
                            ? "It is better by more than chance. To use it: "
                            : gain.value() > 0
                                    ? "Its gain may be chance, and more labels would tell. To use it: "
                                    : "It is no better, so keep the old one. To use it all the same: ";
        }
        Terminal.result(
                options.flags.json,
                result,
                "%sWrote %s%n%s",
                table,
                Terminal.oneLine(model.id() + " to " + options.out),
                Terminal.oneLine(verdict + rescore));
    }
}
