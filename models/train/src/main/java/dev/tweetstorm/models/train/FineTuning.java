package dev.tweetstorm.models.train;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.LstmWeights;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Continues a model's training on other tweets. It takes their classes, and adds their recurring words to its vocabulary. */
public final class FineTuning {
    private static final int MOST_EPOCHS = 16;
    private static final double TRIAL_SHARE = 0.2;

    /** With fewer tweets a trial says nothing, and with more one pass is enough. */
    private static final int FEWEST_FOR_TRIALS = 200;

    private static final int MOST_FOR_TRIALS = 200_000;

    private static final int MIN_COUNT = 3;
    private static final long SHORTEST_EPOCH = 2_000;

    /** This is halfway between weighing tweets equally and weighing classes equally. */
    private static final double BALANCE = 0.5;

    private static final Network.Rates RATES = new Network.Rates(0.005f, 0.5f, 10);

    /** Labels of whole posts can teach a network for targets new words, but would make it forget to whom a word applies. */
    private static final Network.Rates WORDS_ONLY = new Network.Rates(0, 0.2f, 10);

    private final Network.Rates rates;
    private final Anchor anchor;
    private final LstmModel base;
    private final ModelCard card;
    private final Vocabulary vocabulary;
    private final List<Labelled> files;
    private final Corpus corpus;

    /** If {@code languages} is empty, the base model's are kept. */
    public FineTuning(LstmModel base, String name, List<String> languages, List<Labelled> files) {
        this(base, name, languages, files, Anchor.NONE);
    }

    /** With any other anchor than none, the model keeps its classes. */
    public FineTuning(LstmModel base, String name, List<String> languages, List<Labelled> files, Anchor anchor) {
        this(base, base.card().tokenizer(), RATES, name, languages, files, anchor);
    }

    /** Tunes a model's network for targets on marked texts. If it has none, that starts as a copy of its other network. */
    public static FineTuning ofTargets(
            LstmModel base, String name, List<String> languages, List<Labelled> files, Anchor anchor) {
        if (base.card().tokenizer() == TokenRules.THESIS) {
            throw new UsageException("model " + base.id()
                    + " has the thesis's tokenizer, which cannot read targets; use --from default");
        }
        return new FineTuning(
                requireNonNullElse(base.targets(), base), TokenRules.TARGETS, RATES, name, languages, files, anchor);
    }

    /** Tunes only the words of a network for targets, on labels that are of whole posts or too few to show to whom a word applies. */
    public static FineTuning ofWords(
            LstmModel targets, String name, List<String> languages, List<Labelled> files, Anchor anchor) {
        return new FineTuning(targets, TokenRules.TARGETS, WORDS_ONLY, name, languages, files, anchor);
    }

    private FineTuning(
            LstmModel base,
            TokenRules rules,
            Network.Rates rates,
            String name,
            List<String> languages,
            List<Labelled> files,
            Anchor anchor) {
        this.rates = rates;
        this.anchor = anchor;
        this.base = base;
        this.files = files;
        ModelCard old = base.card();
        card = new ModelCard(
                name,
                anchor.equals(Anchor.NONE)
                        ? Corpus.classesOf(files)
                        : Sentiment.classes(Math.max(
                                old.labels().size(),
                                files.stream().anyMatch(file -> file.labels().contains(Sentiment.NEUTRAL)) ? 3 : 2)),
                languages.isEmpty() ? old.languages() : languages,
                rules,
                old.maxLength(),
                "");
        vocabulary = new Vocabulary(Stream.of(
                        base.vocabulary().words(),
                        rules.count(Corpus.texts(files), MIN_COUNT),
                        rules == TokenRules.TARGETS ? List.of(TokenRules.TARGET) : List.<String>of())
                .flatMap(List::stream)
                .distinct()
                .toList());
        corpus = new Corpus(card, vocabulary, files);
    }

    /** Doubles the epochs while that lowers the validation loss, because a model that is nearly right needs few. */
    public int bestEpochs(long seed) {
        if (corpus.full.length < FEWEST_FOR_TRIALS || corpus.size() > MOST_FOR_TRIALS) {
            return 1;
        }
        Corpus training = new Corpus(
                card,
                vocabulary,
                files.stream().map(file -> file.part(TRIAL_SHARE, ~seed, true)).toList());
        int[] validation = Arrays.stream(corpus.full)
                .filter(row -> training.label(row) < 0)
                .toArray();
        double least = Double.POSITIVE_INFINITY;
        for (int epochs = 1; epochs <= MOST_EPOCHS; epochs *= 2) {
            double loss = loss(tune(training, epochs, seed, done -> {}), validation);
            if (loss > least) {
                return epochs / 2;
            }
            least = loss;
        }
        return MOST_EPOCHS;
    }

    private double loss(LstmWeights weights, int[] rows) {
        TokenIds tweets =
                TokenIds.of(Arrays.stream(rows).mapToObj(corpus::tweet).toList());
        float[] probabilities = new LstmModel("trial", card, vocabulary, weights)
                .openOnCpu()
                .engine()
                .probabilities(List.of(tweets))
                .get(0);
        return IntStream.range(0, rows.length)
                .flatMap(i -> IntStream.range(i * corpus.classes, (i + 1) * corpus.classes))
                .mapToDouble(at -> -corpus.target(rows[at / corpus.classes], at % corpus.classes, 0)
                        * Math.log(probabilities[at] + 1e-6))
                .sum();
    }

    /** {@code progress} receives the share that is done. */
    public LstmModel train(int epochs, long seed, DoubleConsumer progress) {
        String training = String.format(
                Locale.ROOT,
                "fine-tuned from %s; %d tweets; epochs: %d; seed %d",
                base.id(),
                corpus.size(),
                epochs,
                seed);
        return ModelFile.assemble(card.withTraining(training), vocabulary, tune(corpus, epochs, seed, progress));
    }

    private LstmWeights tune(Corpus training, int epochs, long seed, DoubleConsumer progress) {
        SplittableRandom random = new SplittableRandom(seed);
        Augmentation augmentation = new Augmentation(training, random);
        LstmWeights start = start();
        IntFunction<Minibatch> anchors = anchor.weight() == 0
                ? null
                : anchor.minibatches(new LstmModel("before", card, vocabulary, start), training, random);
        Network network = new Network(start, card.tokenizer().fallbacks(vocabulary), card.maxLength(), rates);
        long tweets = (long) epochs * Math.max(SHORTEST_EPOCH, training.size());
        AtomicLong done = new AtomicLong();
        network.fit(
                tweets,
                size -> anchors == null
                        ? minibatch(size, training, augmentation)
                        : Minibatch.join(List.of(minibatch(size, training, augmentation), anchors.apply((int)
                                Math.ceil(size * anchor.weight())))),
                random,
                size -> progress.accept(Math.min(1, (double) done.addAndGet(size) / tweets)));
        return network.weights();
    }

    private static Minibatch minibatch(int size, Corpus corpus, Augmentation augmentation) {
        int polar = (int) ((long) size * corpus.polar.length / corpus.size());
        return Minibatch.join(List.of(augmentation.polar(polar, 1), augmentation.full(size - polar, BALANCE)));
    }

    /** A new word starts with the embedding of its fallback, and a new class with the mean of the others. */
    private LstmWeights start() {
        LstmWeights old = base.weights();
        float[] embedding = Arrays.copyOf(old.embedding(), vocabulary.size() * old.inputs());
        for (int token = old.tokens(); token < vocabulary.size(); token++) {
            int fallback = card.tokenizer().fallback(vocabulary.word(token), base.vocabulary());
            System.arraycopy(old.embedding(), fallback * old.inputs(), embedding, token * old.inputs(), old.inputs());
        }
        float[] output = new float[corpus.classes * old.hidden()];
        float[] outputBias = new float[corpus.classes];
        for (int k = 0; k < corpus.classes; k++) {
            int same = base.labels().indexOf(card.labels().get(k));
            int[] sources = same >= 0
                    ? new int[] {same}
                    : IntStream.range(0, old.classes()).toArray();
            for (int source : sources) {
                outputBias[k] += old.outputBias()[source] / sources.length;
                for (int unit = 0; unit < old.hidden(); unit++) {
                    output[k * old.hidden() + unit] += old.output()[source * old.hidden() + unit] / sources.length;
                }
            }
        }
        return new LstmWeights(
                old.inputs(),
                old.hidden(),
                corpus.classes,
                embedding,
                old.input(),
                old.recurrent(),
                old.bias(),
                output,
                outputBias);
    }
}
