package dev.tweetstorm.cli;

import dev.tweetstorm.bench.Corpus;
import dev.tweetstorm.bench.EngineBench;
import dev.tweetstorm.bench.Peer;
import dev.tweetstorm.bench.Report;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.LstmModel;
import dev.tweetstorm.models.Models;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Run a benchmark; see docs/performance.md.")
final class BenchCommand implements Runnable {
    enum Name {
        ENGINES
    }

    @Parameters(paramLabel = "NAME", description = "engines: every engine beside DL4J, on one thread.")
    Name name;

    @Option(names = "--input", paramLabel = "FILE", description = "Real tweets to use, instead of generated ones.")
    @Nullable
    String input;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to time each (default: ${DEFAULT-VALUE}).")
    int seconds = 3;

    @Option(
            names = "--peer",
            paramLabel = "NAME",
            split = ",",
            description = "Also time pytorch or onnxruntime, through Python.")
    List<Peer> peers = new ArrayList<>();

    @Option(names = "--size", paramLabel = "N", description = "Use random weights with this embedding and hidden size.")
    int modelSize;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Scoring scoring;

    @Override
    public void run() {
        Settings settings = flags.settings();
        LstmModel model = Models.load(settings.get(Keys.MODEL));
        model = modelSize > 0 ? EngineBench.resized(model, modelSize, modelSize) : model;
        int size = settings.get(Keys.BATCH_SIZE);
        Corpus corpus = input == null ? Corpus.generate(model.vocabulary(), size) : Corpus.read(input, size);
        Stream<String> chosen = settings.get(Keys.ENGINE).equals(Engines.AUTO)
                ? Engines.NAMES.stream()
                : Stream.of(settings.get(Keys.ENGINE));
        EngineBench bench = new EngineBench(model, corpus, Duration.ofSeconds(seconds), Terminal::say);
        Stream.concat(Stream.of("dl4j"), chosen).distinct().forEach(bench::time);
        peers.forEach(bench::time);
        Report report = bench.report();
        Terminal.result(flags.json ? report.json() : report.table());
    }
}
