package dev.tweetstorm.bench;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.LstmModel;
import dev.tweetstorm.models.LstmWeights;
import dev.tweetstorm.models.ModelCard;
import dev.tweetstorm.models.ModelFile;
import dev.tweetstorm.models.TokenIds;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.models.simd.PeakLoop;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Times engines and peers on one window, from token ids to probabilities, and compares their scores with scalar's. */
public final class EngineBench {
    record Result(String name, String settings, Timing timing, float[] probabilities) {}

    private final LstmModel model;
    private final List<TokenIds> window;
    private final TokenIds all;
    private final float[] expected;
    private final Duration length;
    private final Consumer<String> notices;
    private final Report report;
    private final Map<String, Double> differences = new HashMap<>();
    private double yardstick;

    /** The first that is timed is the yardstick. Those that do not work here are named in {@code notices}. */
    public EngineBench(LstmModel model, Corpus corpus, Duration length, Consumer<String> notices) {
        this.model = model;
        this.length = length;
        this.notices = notices;
        window = corpus.chunks().stream()
                .map(chunk -> model.encode(chunk.tweets()))
                .toList();
        all = TokenIds.join(window);
        expected = scores(Engines.open("scalar", model)
                .engine()
                .probabilities(List.of(all))
                .get(0));
        report = new Report(String.format(
                Locale.ROOT,
                "Model %s (%d x %d), windows of %,d %s, %.1f tokens each, one thread (%s)",
                model.id(),
                model.weights().inputs(),
                model.weights().hidden(),
                all.size(),
                corpus.description(),
                all.ids().length / (double) all.size(),
                Report.machine()));
    }

    /** The model with random weights of other sizes, which take as long as trained ones. */
    public static LstmModel resized(LstmModel model, int inputs, int hidden) {
        ModelCard card = model.card();
        return ModelFile.assemble(
                new ModelCard("random", card.labels(), card.languages(), card.maxLength(), "none"),
                model.vocabulary(),
                LstmWeights.random(
                        model.vocabulary().size(), inputs, hidden, card.labels().size(), 1));
    }

    public void time(String engineName) {
        add(engineName, () -> {
            Engines.Choice choice = Engines.open(engineName, model);
            try (Engine engine = choice.engine()) {
                Timing timing = Timing.of(length, () -> scoreWindow(engine));
                FloatBuffer joined =
                        FloatBuffer.allocate(all.size() * model.labels().size());
                scoreWindow(engine).forEach(joined::put);
                return new Result(engineName, choice.detail(), timing, joined.array());
            }
        });
    }

    public void time(Peer peer) {
        add(peer.word(), () -> peer.time(model, all, length));
    }

    /** Adds to the row of simd what share its gates' multiply-adds, padding left out, are of the core's peak rate. */
    public void compareWithPeak() {
        for (Map<String, Object> row : report.rows()) {
            if ("simd".equals(row.get("engine")) && PeakLoop.isMeaningful()) {
                PeakLoop loop = new PeakLoop();
                double peak = loop.multiplyAdds() / Timing.of(length, loop::run).seconds();
                LstmWeights weights = model.weights();
                double perTweet =
                        4.0 * weights.hidden() * (weights.inputs() + weights.hidden()) * all.ids().length / all.size();
                double rate = ((Number) requireNonNull(row.get("tweetsPerSecond"))).doubleValue();
                row.put("percentOfPeakFma", Report.figure(100 * perTweet * rate / peak));
            }
        }
    }

    public Report report() {
        return report;
    }

    /** The largest difference between its scores and scalar's, if it ran. */
    Optional<Double> difference(String name) {
        return Optional.ofNullable(differences.get(name));
    }

    private List<float[]> scoreWindow(Engine engine) {
        List<float[]> probabilities = engine.probabilities(window);
        engine.fault().ifPresent(fault -> {
            throw new EngineUnavailableException(fault);
        });
        return probabilities;
    }

    private void add(String name, Supplier<Result> contest) {
        notices.accept("Timing " + name);
        try {
            Result result = contest.get();
            double seconds = result.timing.seconds();
            yardstick = yardstick == 0 ? seconds : yardstick;
            float[] actual = scores(result.probabilities);
            double difference = IntStream.range(0, actual.length)
                    .mapToDouble(row -> Math.abs(actual[row] - expected[row]))
                    .max()
                    .orElse(0);
            differences.put(name, difference);
            report.add(
                    "engine",
                    name,
                    "tweetsPerSecond",
                    Report.figure(all.size() / seconds),
                    "speedup",
                    Report.figure(yardstick / seconds),
                    "cores",
                    Report.figure(result.timing.cores()),
                    "maxScoreDifference",
                    Double.isNaN(difference) ? "NaN" : Report.figure(difference),
                    "on",
                    result.settings);
        } catch (EngineUnavailableException e) {
            notices.accept("Not timed: " + e.getMessage());
        }
    }

    private float[] scores(float[] probabilities) {
        return Verdicts.of(model, all, probabilities).scores();
    }
}
