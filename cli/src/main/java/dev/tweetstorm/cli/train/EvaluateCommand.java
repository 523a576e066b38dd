package dev.tweetstorm.cli.train;

import dev.tweetstorm.cli.common.ParallelScorer;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.models.evaluation.Evaluation;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.read.TweetFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "evaluate", description = "Compare the verdicts of one model or several with the labels in a file.")
public final class EvaluateCommand implements Runnable {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Labelled tweets, in any format that classify reads.")
    List<String> names;

    @Option(
            names = "--model",
            paramLabel = "NAME|PATH",
            description = "default, thesis, or a model file; repeat it to compare several.")
    List<String> modelNames = new ArrayList<>();

    @Mixin
    LabelledTweets.Flags labels;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.EngineName engine;

    @Mixin
    SettingFlags.Input input;

    @Override
    public void run() {
        Settings settings = flags.settings();
        List<? extends Model> models = (modelNames.isEmpty()
                        ? Stream.of(settings.get(Keys.MODEL))
                        : modelNames.stream())
                .flatMap(name -> Files.exists(Path.of(name)) ? Stream.of(name) : Stream.of(name.split(",")))
                .map(name -> Models.load(name, settings.modelMemory()))
                .toList();
        LabelledTweets data = LabelledTweets.read(TweetFile.expand(names), settings, labels);
        EvaluationReport report = new EvaluationReport(models.stream()
                .map(model -> evaluate(model, settings.get(Keys.ENGINE), data))
                .toList());
        report.notes().forEach(Terminal::say);
        Terminal.result(flags.json ? report.json().toString() : report.text());
    }

    /** Tweets whose label is unknown are left out. */
    static Evaluation evaluate(Model model, String engine, LabelledTweets data) {
        Iterator<Sentiment> actual = data.labels().iterator();
        Evaluation evaluation = new Evaluation(model);
        try (ParallelScorer<Verdicts> scorer = new ParallelScorer<>(model, engine, verdicts -> verdicts, judged -> {
            for (DeadLetter letter : judged.chunk().rejected()) {
                if (letter.cause() == DeadLetter.Cause.UNSCORABLE) {
                    throw new UserException("cannot evaluate " + model.id() + " on " + letter.describe());
                }
            }
            for (int row = 0; row < judged.chunk().size(); row++) {
                Sentiment label = actual.next();
                if (label != Sentiment.UNKNOWN) {
                    evaluation.add(label, judged.scores(), judged.probabilities(), row);
                }
            }
        })) {
            data.chunks().forEach(scorer::add);
        }
        return evaluation;
    }
}
