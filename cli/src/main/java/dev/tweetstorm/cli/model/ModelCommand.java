package dev.tweetstorm.cli.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Outputs;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.dl4j.Dl4jZip;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.Engines;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "model",
        description = "Describe and convert model files, and change the model of a running topology.",
        subcommands = {
            ModelCommand.Info.class, ModelCommand.Import.class, ModelCommand.Export.class,
            DeployCommands.Deploy.class, DeployCommands.Rollback.class, DeployCommands.Status.class
        })
public final class ModelCommand {
    /** Returns a file's name without its extension, which becomes the name of the model in it. */
    public static String nameOf(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    @Command(name = "info", description = "Check a model file, and describe it.")
    static final class Info implements Callable<Integer> {
        @Parameters(arity = "0..1", paramLabel = "MODEL", description = SettingFlags.MODEL_NAMES + ".")
        @Nullable
        String name;

        @Mixin
        SettingFlags.Transformer transformer;

        @Mixin
        SettingFlags flags;

        @Override
        public Integer call() throws IOException {
            Settings settings = flags.settings();
            ModelSpec spec = (name == null ? settings.model() : settings.model().alone(name)).withMemory(0);
            ObjectNode info = Terminal.object();
            try (Model model = Models.load(spec, Terminal.DOWNLOADS);
                    InputStream file = Models.open(spec)) {
                model.labels().stream()
                        .map(Sentiment::label)
                        .forEach(info.put("model", model.id()).putArray("labels")::add);
                model.describe(info);
                info.put("bytes", file.transferTo(OutputStream.nullOutputStream()));
            }
            Terminal.result(
                    flags.json
                            ? info.toString()
                            : info.propertyStream()
                                    .flatMap(field -> lines(field.getKey(), field.getValue()))
                                    .collect(joining("\n")));
            return 0;
        }

        private static Stream<String> lines(String name, JsonNode value) {
            if (value.isObject()) {
                return Stream.concat(
                        Stream.of(name),
                        value.propertyStream().flatMap(field -> lines("  " + field.getKey(), field.getValue())));
            }
            String text =
                    value.isArray() ? value.valueStream().map(JsonNode::asText).collect(joining(", ")) : value.asText();
            return Stream.of(
                    Terminal.format("%-11s %s", name, Terminal.oneLine(text)).stripTrailing());
        }
    }

    @Command(name = "import", description = "Convert a DL4J zip with its vocabulary to a model file.")
    static final class Import implements Runnable {
        @Parameters(paramLabel = "ZIP", description = "A MultiLayerNetwork of embedding, LSTM and softmax.")
        Path zip;

        @Option(names = "--out", required = true, paramLabel = "MODEL", description = "The file to write.")
        Path out = Path.of("");

        @Option(
                names = "--vocabulary",
                paramLabel = "FILE",
                description = "The words, unless the zip holds them; see docs/model-file.md.")
        @Nullable
        Path vocabulary;

        @Option(
                names = "--labels",
                paramLabel = "SENTIMENT",
                split = ",",
                description = "The outputs in their order (default: negative, perhaps neutral, positive).")
        List<Sentiment> labels = new ArrayList<>();

        @Option(
                names = "--max-length",
                paramLabel = "N",
                description = "The tokens that it was padded to, unless the zip says.")
        int maxLength;

        @Mixin
        SettingFlags flags;

        @Override
        public void run() {
            Outputs.requireNotInput(
                    out,
                    TweetFile.expand(Stream.of(zip, vocabulary)
                            .filter(Objects::nonNull)
                            .map(Path::toString)
                            .toList()));
            Engines.provider("dl4j").probe();
            LstmModel model = Dl4jZip.read(zip, new Dl4jZip.Given(nameOf(out), vocabulary, labels, maxLength));
            ModelFile.write(model, out);
            Terminal.result(flags.json, wrote(model, out), "Wrote %s to %s", Terminal.oneLine(model.id()), out);
        }
    }

    @Command(name = "export", description = "Convert a model to a DL4J zip that holds its vocabulary.")
    static final class Export implements Runnable {
        @Parameters(paramLabel = "NAME|PATH", description = "default, thesis, or a model file.")
        String name;

        @Option(names = "--out", required = true, paramLabel = "ZIP", description = "The file to write.")
        Path out = Path.of("");

        @Mixin
        SettingFlags flags;

        @Override
        public void run() {
            LstmModel model = Models.lstm(name);
            Outputs.requireNotInput(out, Files.exists(Path.of(name)) ? TweetFile.expand(List.of(name)) : List.of());
            Engines.provider("dl4j").probe();
            Dl4jZip.write(model, out);
            Terminal.result(flags.json, wrote(model, out), "Wrote %s to %s", Terminal.oneLine(model.id()), out);
        }
    }

    public static ObjectNode wrote(Model model, Path file) {
        return Terminal.object().put("model", model.id()).put("file", file.toString());
    }
}
