package dev.tweetstorm.models.train;

import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * The default recipe. Networks learn polarity from the polar rows, and then all classes from the full ones. With a regression they
 * teach one small network, which also learns the rows' own labels and the {@link Moods}. The same tweets and seed give the same model
 * on the same kind of processor.
 */
public final class Distillation {
    public static final int EPOCHS = 3;

    private static final int MAX_LENGTH = 48;
    private static final int SIZE = 16;
    private static final int NETWORKS = 2;
    private static final int POLAR_EPOCHS = 2;
    private static final int FULL_EPOCHS = 3;
    private static final int REGRESSION_EPOCHS = 5;

    /** How often in a course of training the rare words are guessed at from pretrained vectors. */
    private static final int GUESSES = 4;

    /** The files that have every class are small, and say most about their words. So a word that they hold this often is taken. */
    private static final int ENOUGH_IN_FULL = 3;

    /** Adam needs some hundreds of steps, however few the tweets. */
    private static final long FEWEST_SHOWN = 20_000;

    private static final long INVENTED_PER_ROW = 64;
    private static final long FEWEST_INVENTED = 200_000;
    private static final long MOST_INVENTED = 4_000_000;

    /** A polar row's weight for the student, beside 1 for the others. Less of it trades accuracy on the polar rows for recall on the full ones. */
    private static final float POLAR = 0.45f;

    private static final double MOODY_SHARE = 0.04;

    /** Of a lesson: full rows with their own labels. */
    private static final double FULL_SHARE = 0.08;

    private final ModelCard card;
    private final Vocabulary vocabulary;
    private final Corpus corpus;
    private final int[] standIns;
    private final Moods moods;
    private final float[][] pretrained;
    private final int guesses;

    public Distillation(String name, List<String> languages, List<Labelled> files, Pretrained pretrained) {
        card = new ModelCard(name, Corpus.classesOf(files), languages, TokenRules.SOCIAL, MAX_LENGTH, "");
        int tweets = files.stream().mapToInt(file -> file.labels().size()).sum();
        int minCount = Math.max(tweets < 200_000 ? 2 : 5, tweets / 300_000);

        List<Tweets> telling = Corpus.texts(files.stream()
                .filter(file -> file.labels().contains(Sentiment.NEUTRAL))
                .toList());
        vocabulary = new Vocabulary(Stream.of(
                        card.tokenizer().count(Corpus.texts(files), minCount).stream(),
                        Moods.tokens(),
                        card.tokenizer().count(telling, Math.min(minCount, ENOUGH_IN_FULL)).stream(),
                        pretrained.vectors().keySet().stream())
                .flatMap(words -> words)
                .distinct()
                .toList());
        corpus = new Corpus(card, vocabulary, files);
        standIns = card.tokenizer().standIns(vocabulary);
        moods = new Moods(corpus, vocabulary, standIns);
        this.pretrained = pretrained.byId(vocabulary);
        guesses = pretrained.vectors().isEmpty() ? 0 : GUESSES;
    }

    /** {@code progress} hears the share that is done, on any thread. */
    public LstmModel train(int epochs, long seed, DoubleConsumer progress) {
        long polar = (long) POLAR_EPOCHS * corpus.polar.length;
        long full = Math.max(FEWEST_SHOWN, (long) FULL_EPOCHS * corpus.full.length);
        long linear = (long) REGRESSION_EPOCHS * corpus.full.length;
        long own = (long) epochs * (corpus.polar.length > 0 ? corpus.polar.length : corpus.full.length);
        long invented = Math.max(FEWEST_INVENTED, Math.min(MOST_INVENTED, INVENTED_PER_ROW * corpus.full.length));
        double total = (double) NETWORKS * (polar + full) + linear + own + invented;
        AtomicLong shown = new AtomicLong();
        IntConsumer counter = tweets -> progress.accept(Math.min(1, shown.addAndGet(tweets) / total));

        SplittableRandom random = new SplittableRandom(seed);
        List<LstmModel> networks = Stream.generate(random::split).limit(NETWORKS).toList().parallelStream()
                .map(each -> teacher(polar, full, each, counter))
                .toList();
        Regression regression = new Regression(corpus.classes, standIns);
        Drills drills = new Drills(corpus, random);
        regression.study(linear, size -> drills.full(size, 1), random, counter);

        Teachers teachers = new Teachers(networks, regression);
        Network student = fresh(new Network.Rates(0.007f, 0.3f, 3), random);
        study(
                student,
                own + invented,
                size -> lesson(size, (double) own / (own + invented), drills, teachers, random),
                random,
                counter);
        String training = String.format(
                Locale.ROOT,
                "distilled from %d LSTMs and a regression; %d tweets; %d epochs; seed %d",
                NETWORKS,
                corpus.size(),
                epochs,
                seed);
        return ModelFile.assemble(card.withTraining(training), vocabulary, student.weights());
    }

    private LstmModel teacher(long polar, long full, SplittableRandom random, IntConsumer progress) {
        Drills drills = new Drills(corpus, random);
        Network network = fresh(new Network.Rates(0.005f, 1, 1), random);
        study(network, polar, size -> drills.polar(size, 1), random, progress);
        network.restart(new Network.Rates(0.005f, 0.7f, 10));
        study(network, full, size -> drills.full(size, 1), random, progress);
        return ModelFile.assemble(card, vocabulary, network.weights());
    }

    private Lesson lesson(int size, double ownShare, Drills drills, Teachers teachers, SplittableRandom random) {
        int own = (int) Math.ceil(size * ownShare);
        int real = (int) (size * FULL_SHARE);
        int moody = (int) Math.ceil(size * MOODY_SHARE);
        return Lesson.join(List.of(
                corpus.polar.length > 0 ? drills.polar(own, POLAR) : drills.full(own, 1),
                drills.full(real, 1),
                teachers.label(Lesson.of(drills.invented(Math.max(1, size - own - moody - real)), corpus.classes)),
                moods.addTo(teachers.label(Lesson.of(drills.invented(moody), corpus.classes)), random)));
    }

    private void study(
            Network network, long tweets, IntFunction<Lesson> lessons, SplittableRandom random, IntConsumer progress) {
        AtomicLong shown = new AtomicLong();
        network.study(tweets, lessons, random, size -> {
            long before = shown.getAndAdd(size);
            if ((before + size) * guesses / tweets > before * guesses / tweets) {
                network.guess(pretrained);
            }
            progress.accept(size);
        });
    }

    private Network fresh(Network.Rates rates, SplittableRandom random) {
        return new Network(
                Network.fresh(vocabulary.size(), SIZE, SIZE, corpus.classes, random), standIns, MAX_LENGTH, rates);
    }
}
