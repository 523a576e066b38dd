package dev.tweetstorm.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.LstmModel;
import dev.tweetstorm.models.ModelFile;
import dev.tweetstorm.models.dl4j.Recipe;
import dev.tweetstorm.models.dl4j.Trainer;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.read.TweetFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "train", description = "Train a model on labelled tweets, with deeplearning4j.")
final class TrainCommand implements Runnable, Trainer.Listener {
    enum Preset {
        THESIS,
        DEFAULT
    }

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "Labelled tweets, in any format that classify reads.")
    List<String> names;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "MODEL",
            description = "The file to write. Its name names the model.")
    Path out = Path.of("");

    @Option(
            names = "--preset",
            paramLabel = "thesis|default",
            description = "The network and its preprocessing. Both are the thesis's.")
    Preset preset = Preset.DEFAULT;

    @Option(
            names = "--epochs",
            paramLabel = "N",
            description = "Passes over the tweets; the best is kept (default: ${DEFAULT-VALUE}).")
    int epochs = 5;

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

    @Mixin
    LabelledTweets.Flags labels;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Input input;

    @Override
    public void run() {
        if (epochs < 1) {
            throw new UsageException("--epochs must be 1 or more, not " + epochs);
        }
        Settings settings = flags.settings();
        List<TweetFile> files = TweetFile.expand(names);
        Outputs.requireNotInput(out, files);
        LabelledTweets data = LabelledTweets.read(files, settings, labels);
        Terminal.say(Terminal.format("Training on %,d tweets", data.labels().size()));
        LstmModel model = new Trainer(
                        out.getFileName().toString().replaceFirst("(?<=.)\\.[^.]*$", ""),
                        languages.stream()
                                .map(code -> code.toLowerCase(Locale.ROOT))
                                .toList(),
                        data.chunks().stream().map(Chunk::tweets).toList(),
                        data.labels(),
                        Recipe.thesis(epochs, seed))
                .train(this);
        ModelFile.write(model, out);
        Terminal.result(
                flags.json
                        ? JsonNodeFactory.instance
                                .objectNode()
                                .put("model", model.id())
                                .put("file", out.toString())
                                .put("training", model.card().training())
                                .toString()
                        : "Wrote " + model.id() + " to " + out + " ("
                                + model.card().training() + ")");
    }

    @Override
    public void batchDone(int epoch, int shown, int total, double loss) {
        Terminal.progress(
                Terminal.format("Epoch %d of %d: %d%%, loss %.3f", epoch, epochs, 100L * shown / total, loss));
    }

    @Override
    public void epochDone(int epoch, double heldOutAccuracy) {
        Terminal.say(Terminal.format(
                "Epoch %d of %d: %.2f%% of the held-out tweets right", epoch, epochs, 100 * heldOutAccuracy));
    }
}
