package dev.tweetstorm.cli.train;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.model.ModelCommand;
import dev.tweetstorm.models.Model;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints the progress of {@code train}, and then the new model's accuracy on the held-out tweets. */
record TrainingReport(Path out, String engine, boolean json) {
    static void start(long tweets) {
        Terminal.say(Terminal.format("Training on %,d tweets", tweets));
    }

    /** Held-out corrections are all misses of the old model, so a gain on them says nothing of other posts. */
    void printForCorrections(Model base, Model model, LabelledTweets heldOut) {
        ObjectNode result = ModelCommand.wrote(model, out).put("corrections", true);
        String text = "These labels are mostly corrections of " + Terminal.oneLine(base.id())
                + ", so it was held to its other verdicts, and they cannot show a gain in accuracy."
                + " For that, run tweetstorm evaluate with both models on a random sample.";
        if (heldOut.count() > 0) {
            double right = EvaluateCommand.evaluate(model, model.engineOrAuto(engine), heldOut)
                    .accuracy()
                    .value();
            result.put("heldOut", heldOut.count()).put("heldOutRight", right);
            text += Terminal.format(
                    " The new model has %.0f%% of %,d held-out ones right.", 100 * right, heldOut.count());
        }
        Terminal.result(json ? result.toString() : text + "\nWrote " + Terminal.oneLine(model.id() + " to " + out));
    }

    static void showProgress(double done) {
        Terminal.progress(Terminal.format("Training: %.0f%%", 100 * done));
    }

    void print(
            @Nullable Model base, Model model, String training, LabelledTweets heldOut, @Nullable Agreement agreement) {
        ObjectNode result = ModelCommand.wrote(model, out).put("training", training);
        String text = "Wrote " + Terminal.oneLine(model.id() + " to " + out + " (" + training + ")");
        if (heldOut.count() > 0) {
            EvaluationReport report = new EvaluationReport(Stream.concat(Stream.ofNullable(base), Stream.of(model))
                    .map(each -> EvaluateCommand.evaluate(each, each.engineOrAuto(engine), heldOut))
                    .toList());
            report.notes().forEach(Terminal::say);
            if (base != null) {
                result.set("before", report.json(report.evaluations().get(0)));
            }
            result.set("after", report.json(report.evaluations().get(base == null ? 0 : 1)));
            text = Terminal.format(
                    "%s %,d held-out tweets:%n%n%s%n%n%s",
                    base == null ? "On" : "Before and after, on", heldOut.count(), report.sideBySide(), text);
        }
        if (agreement != null) {
            agreement.addTo(result);
            text += "\n" + agreement.text();
        }
        Terminal.result(json ? result.toString() : text);
    }
}
