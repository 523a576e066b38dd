package dev.tweetstorm.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Confusion;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.TweetFile;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "evaluate", description = "Compare a model's verdicts with the labels in a file.")
final class EvaluateCommand implements Runnable {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Labelled tweets, in any format that classify reads.")
    List<String> names;

    @Mixin
    LabelledTweets.Flags labels;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    SettingFlags.Input input;

    @Override
    public void run() {
        Settings settings = flags.settings();
        Model model = Models.load(settings.get(Keys.MODEL));
        LabelledTweets data = LabelledTweets.read(TweetFile.expand(names), settings, labels);
        Iterator<Sentiment> actual = data.labels().iterator();
        Confusion confusion = new Confusion();
        try (ParallelScorer<Scores> scorer = new ParallelScorer<>(
                model, settings.get(Keys.ENGINE), (chunk, scores, probabilities) -> scores, scores -> {
                    for (byte predicted : scores.sentiments()) {
                        Sentiment label = actual.next();
                        if (label != Sentiment.UNKNOWN) {
                            confusion.add(label, Sentiment.at(predicted));
                        }
                    }
                })) {
            data.chunks().forEach(scorer::add);
        }
        if (!model.labels().containsAll(confusion.classes())) {
            Terminal.say("This model never says neutral, so every neutral tweet counts as a miss.");
        }
        List<Sentiment> verdicts = Arrays.stream(Sentiment.values())
                .filter(each -> confusion.actual(each) + confusion.predicted(each) > 0)
                .toList();
        Terminal.result(flags.json ? json(model, confusion, verdicts) : text(model, confusion, verdicts));
    }

    private static String json(Model model, Confusion confusion, List<Sentiment> verdicts) {
        ObjectNode result = JsonNodeFactory.instance
                .objectNode()
                .put("model", model.id())
                .put("tweets", confusion.total())
                .put("accuracy", confusion.accuracy())
                .put("macroRecall", confusion.macroRecall());
        for (Sentiment label : confusion.classes()) {
            result.withObjectProperty("classes")
                    .putObject(label.label())
                    .put("precision", confusion.precision(label))
                    .put("recall", confusion.recall(label))
                    .put("f1", confusion.f1(label));
            ObjectNode row = result.withObjectProperty("confusion").putObject(label.label());
            verdicts.forEach(verdict -> row.put(verdict.label(), confusion.count(label, verdict)));
        }
        return result.toString();
    }

    private static String text(Model model, Confusion confusion, List<Sentiment> verdicts) {
        StringBuilder text = new StringBuilder(Terminal.format(
                "Model %s on %,d tweets%n%nlabel \\ verdict", Terminal.oneLine(model.id()), confusion.total()));
        verdicts.forEach(verdict -> text.append(Terminal.format("%11s", verdict.label())));
        text.append("  precision  recall      F1");
        for (Sentiment label : confusion.classes()) {
            text.append(Terminal.format("%n%-15s", label.label()));
            verdicts.forEach(verdict -> text.append(Terminal.format("%,11d", confusion.count(label, verdict))));
            text.append(Terminal.format(
                    "%10.2f%%%7.2f%%%7.2f%%",
                    100 * confusion.precision(label), 100 * confusion.recall(label), 100 * confusion.f1(label)));
        }
        return text
                + Terminal.format(
                        "%n%nAccuracy      %.2f%%%nMacro recall  %.2f%%",
                        100 * confusion.accuracy(), 100 * confusion.macroRecall());
    }
}
