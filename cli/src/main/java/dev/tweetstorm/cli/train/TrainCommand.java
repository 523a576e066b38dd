package dev.tweetstorm.cli.train;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.cli.common.Outputs;
import dev.tweetstorm.cli.common.TargetNotes;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "train", description = "Train a model on labelled tweets or on a teacher's labels, or fine-tune one.")
public final class TrainCommand implements Runnable {
    private static final double HELD_OUT = 0.1;
    private static final double MOST_HELD_OUT = 30_000;

    enum Preset {
        THESIS,
        DEFAULT,
        NGRAM
    }

    enum Descent {
        STOCHASTIC,
        BATCH
    }

    @Parameters(
            arity = "0..*",
            paramLabel = "FILE",
            description = "Tweets, in any format that classify reads. Without --teacher they need labels.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--corpus",
            paramLabel = "NAME",
            description = "In place of files, fine-tune on the labels that people have given this corpus's posts.")
    @Nullable
    String corpus;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "MODEL",
            description = "The file to write. Its name names the model.")
    Path out = Path.of("");

    @Option(
            names = "--preset",
            paramLabel = "thesis|default|ngram",
            description =
                    "The LSTM and recipe of the bundled model of that name, or n-gram regression with its weights on disk.")
    @Nullable
    Preset preset;

    @Option(
            names = "--from",
            paramLabel = "NAME|PATH",
            description = "Fine-tune this model: default, thesis, or a model file.")
    @Nullable
    String from;

    @Option(
            names = "--teacher",
            paramLabel = "MODEL",
            description = "Labels the posts that have none: " + SettingFlags.MODEL_NAMES
                    + ". Training then starts from default, unless you give --from or --preset default.")
    @Nullable
    String teacherName;

    @Option(
            names = "--vectors",
            paramLabel = "FILE",
            description =
                    "Pretrained word vectors in word2vec's text format, from which the default preset guesses at rare words.")
    @Nullable
    Path vectors;

    @Option(
            names = "--epochs",
            paramLabel = "N",
            description =
                    "Passes over the tweets (default: 3; 5 for thesis; 30 for batch descent; with --from, as many as help).")
    @Nullable
    Integer epochs;

    @Option(
            names = "--hold-out",
            paramLabel = "SHARE",
            description = "The share to test on and not learn from (default: 0.1, and 30,000 tweets at most).")
    @Nullable
    Double holdOut;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "For the shuffling and the first weights (default: ${DEFAULT-VALUE}).")
    long seed = 1;

    @Option(
            names = "--languages",
            paramLabel = "CODE",
            split = ",",
            description = "Such as en. Posts marked as another language are then unknown.")
    List<String> languages = new ArrayList<>();

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            description =
                    "Of an ngram model's weights, from 1MiB to 8GiB (default: by the corpus, and 128MiB at most).")
    @Nullable
    String size;

    @Option(
            names = "--descent",
            paramLabel = "stochastic|batch",
            description = "For ngram: a step for each tweet (the default), or for each pass.")
    @Nullable
    Descent descent;

    @Mixin
    LabelledTweets.Flags labels;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Target target;

    @Mixin
    SettingFlags.Input input;

    @Mixin
    SettingFlags.Transformer transformer;

    @Override
    public void run() {
        check();
        languages.replaceAll(code -> code.toLowerCase(Locale.ROOT));
        Settings settings = flags.settings();
        if (TargetNotes.hasTargetColumn(settings) && preset != null && preset != Preset.DEFAULT) {
            throw new UsageException("--target-column goes with the default preset, or with --from");
        }
        List<TweetFile> files = TweetFile.expand(names);
        Outputs.requireNotInput(out, files);
        TrainingReport report = new TrainingReport(out, settings.get(Keys.ENGINE), flags.json);
        if (corpus != null) {
            new CorpusTraining(this, settings).run();
        } else if (preset == Preset.NGRAM) {
            new NgramTraining(this, settings, report).run(files);
        } else {
            new LstmTraining(this, settings, report).run(files);
        }
    }

    private void check() {
        if (names.isEmpty() == (corpus == null)) {
            throw new UsageException("give either labelled files or --corpus");
        }
        if (corpus != null
                && (preset != null
                        || teacherName != null
                        || vectors != null
                        || holdOut != null
                        || labels.column != null)) {
            throw new UsageException(
                    "--corpus goes with --from, --epochs and --seed, and with no other flag of training");
        }
        if (epochs != null && epochs < 1) {
            throw new UsageException("--epochs must be 1 or more, not " + epochs);
        }
        if (holdOut != null && !(holdOut >= 0 && holdOut <= 0.5)) {
            throw new UsageException("--hold-out must be from 0 to 0.5, not " + holdOut);
        }
        if (from != null && preset != null) {
            throw new UsageException("--from keeps that model's network, so leave --preset out");
        }
        if ((size != null || descent != null) && preset != Preset.NGRAM) {
            throw new UsageException("--size and --descent go with --preset ngram");
        }
        if ((teacherName != null || vectors != null) && preset != null && preset != Preset.DEFAULT) {
            throw new UsageException("--teacher and --vectors go with the default preset");
        }
        if (vectors != null && from != null) {
            throw new UsageException("--vectors is for a new model, so leave --from out");
        }
        if (holdOut != null && preset == Preset.THESIS) {
            throw new UsageException("the thesis preset always holds out a tenth, so leave --hold-out out");
        }
    }

    double heldOutShare(long tweets) {
        return requireNonNullElse(holdOut, Math.min(HELD_OUT, MOST_HELD_OUT / (double) tweets));
    }
}
