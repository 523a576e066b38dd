package dev.tweetstorm.cli.train;

import dev.tweetstorm.cli.common.LabellingNotes;
import dev.tweetstorm.cli.common.ParallelScorer;
import dev.tweetstorm.cli.common.TargetNotes;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.cascade.Cascade;
import dev.tweetstorm.models.evaluation.Evaluation;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.Labelling;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.files.TweetFile;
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
            paramLabel = "MODEL",
            description = SettingFlags.MODEL_NAMES + "; repeat it to compare several.")
    List<String> modelNames = new ArrayList<>();

    @Mixin
    LabelledTweets.Flags labels;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Target target;

    @Mixin
    SettingFlags.EngineName engine;

    @Mixin
    SettingFlags.Input input;

    @Mixin
    SettingFlags.Transformer transformer;

    @Mixin
    SettingFlags.Escalate escalate;

    @Override
    public void run() {
        Settings settings = flags.settings();
        List<String> named = (modelNames.isEmpty() ? Stream.of(settings.get(Keys.MODEL)) : modelNames.stream())
                .flatMap(name -> Files.exists(Path.of(name)) ? Stream.of(name) : Stream.of(name.split(",")))
                .toList();
        if (named.size() > 1 && !settings.get(Keys.ESCALATE).isEmpty()) {
            throw new UsageException("--escalate goes with one --model");
        }
        List<Model> models = named.stream()
                .map(name -> Models.load(settings.with(Keys.MODEL, name).model(), Terminal.DOWNLOADS))
                .map(model -> TargetNotes.modelFor(settings, model))
                .toList();
        LabelledTweets data =
                LabelledTweets.read(TweetFile.expand(names), settings, labels).labelledOnly();
        if (models.get(0) instanceof Cascade cascade) {
            EscalationReport report = EscalationReport.of(cascade, settings.get(Keys.ENGINE), data);
            Terminal.result(flags.json ? report.json().toString() : report.text());
            return;
        }
        EvaluationReport report = new EvaluationReport(models.stream()
                .map(model -> evaluate(model, settings.get(Keys.ENGINE), data))
                .toList());
        report.notes().forEach(Terminal::say);
        Terminal.result(flags.json ? report.json().toString() : report.text());
    }

    /** Tweets whose label is unknown are left out. */
    static Evaluation evaluate(Model model, String engine, LabelledTweets data) {
        LabelledTweets labelled = data.labelledOnly();
        return evaluate(model, predictions(model, engine, labelled), labelled);
    }

    static List<Predictions> predictions(Model model, String engine, LabelledTweets data) {
        List<Predictions> all = new ArrayList<>();
        Labelling labelling = new Labelling();
        try (ParallelScorer<Predictions> scorer =
                new ParallelScorer<>(model, engine, (predictions, any) -> predictions, predicted -> {
                    if (!predicted.chunk().rejected().isEmpty()) {
                        throw new UserException("cannot evaluate " + model.id() + " on "
                                + predicted.chunk().rejected().get(0).describe());
                    }
                    all.add(predicted);
                    labelling.add(Labelling.of(predicted.chunk().tweets(), predicted.scores()));
                    Terminal.progress(
                            "Scoring: " + 100 * all.size() / data.chunks().size() + "%");
                })) {
            data.chunks().forEach(scorer::add);
        }
        new LabellingNotes(labelling, model).lines().forEach(Terminal::say);
        return all;
    }

    static Evaluation evaluate(Model model, List<Predictions> predictions, LabelledTweets data) {
        Iterator<Sentiment> actual = data.labels().iterator();
        Evaluation evaluation = new Evaluation(model);
        for (Predictions predicted : predictions) {
            for (int row = 0; row < predicted.chunk().size(); row++) {
                evaluation.add(actual.next(), predicted.scores(), predicted.probabilities(), row);
            }
        }
        return evaluation;
    }
}
