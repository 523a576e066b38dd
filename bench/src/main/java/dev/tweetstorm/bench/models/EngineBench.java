package dev.tweetstorm.bench.models;

import dev.tweetstorm.bench.measure.Report;
import dev.tweetstorm.bench.measure.Timing;
import dev.tweetstorm.bench.rig.Corpus;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineChoice;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.LstmWeights;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.simd.PeakLoop;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BinaryOperator;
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
    private final String title;
    private final Map<String, Result> best = new LinkedHashMap<>();
    private final Set<String> unavailable = new HashSet<>();
    private double peakMultiplyAdds;

    /**
     * Speedups are relative to the first engine that is timed, and each engine's best time counts. {@code notices} is told of
     * engines that cannot run here.
     */
    public EngineBench(LstmModel model, Corpus corpus, Duration length, Consumer<String> notices) {
        this.model = model;
        this.length = length;
        this.notices = notices;
        window = corpus.chunks().stream()
                .map(chunk -> cut(model.encode(chunk.tweets()), model.card().maxLength()))
                .toList();
        all = TokenIds.join(window);
        expected =
                scores(model.open("scalar").engine().probabilities(List.of(all)).get(0));
        title = String.format(
                Locale.ROOT,
                "Model %s (%d x %d), windows of %,d %s, %.1f tokens each, one thread (%s)",
                model.id(),
                model.weights().inputs(),
                model.weights().hidden(),
                all.size(),
                corpus.description(),
                all.ids().length / (double) all.size(),
                Report.machine());
    }

    /** Returns the model with random weights of other sizes, which take as long to run as trained ones. */
    public static LstmModel resized(LstmModel model, int inputs, int hidden) {
        ModelCard card = model.card();
        return ModelFile.assemble(
                new ModelCard("random", card.labels(), card.languages(), card.tokenizer(), card.maxLength(), "none"),
                model.vocabulary(),
                LstmWeights.random(
                        model.vocabulary().size(), inputs, hidden, card.labels().size(), 1));
    }

    public void time(String engineName) {
        add(engineName, () -> {
            EngineChoice choice = Scorer.open(model, engineName).choice();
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

    /** Times the core's peak rate of multiply-adds, with which the report compares those of simd's gates. */
    public void timePeak() {
        if (best.containsKey("simd") && PeakLoop.isMeaningful()) {
            PeakLoop loop = new PeakLoop();
            peakMultiplyAdds = Math.max(
                    peakMultiplyAdds,
                    loop.multiplyAdds() / Timing.of(length, loop::run).seconds());
        }
    }

    public Report report() {
        Report report = new Report(title);
        for (Result result : best.values()) {
            double seconds = result.timing.seconds();
            double difference = difference(result);
            Report.Row row = report.add("engine", result.name)
                    .with("tweetsPerSecond", Report.figure(all.size() / seconds))
                    .with(
                            "speedup",
                            Report.figure(best.values().iterator().next().timing.seconds() / seconds))
                    .with("cores", Report.figure(result.timing.cores()))
                    .with("maxScoreDifference", Double.isNaN(difference) ? "NaN" : Report.figure(difference))
                    .with("on", result.settings);
            if (result.name.equals("simd")) {
                percentOfPeak().ifPresent(percent -> row.with("percentOfPeakFma", Report.figure(percent)));
            }
        }
        return report;
    }

    /** Returns simd's rate as a share of the peak, if both were timed. It counts all of an LSTM's multiply-adds, even those that simd saves. */
    public OptionalDouble percentOfPeak() {
        Result simd = best.get("simd");
        LstmWeights weights = model.weights();
        double multiplyAdds = 4.0 * weights.hidden() * (weights.inputs() + weights.hidden()) * all.ids().length;
        return simd == null || peakMultiplyAdds == 0
                ? OptionalDouble.empty()
                : OptionalDouble.of(100 * multiplyAdds / simd.timing.seconds() / peakMultiplyAdds);
    }

    /** Returns the largest difference between an engine's scores and scalar's, if that engine ran. */
    Optional<Double> difference(String name) {
        return Optional.ofNullable(best.get(name)).map(this::difference);
    }

    private double difference(Result result) {
        float[] actual = scores(result.probabilities);
        return IntStream.range(0, actual.length)
                .mapToDouble(row -> Math.abs(actual[row] - expected[row]))
                .max()
                .orElse(0);
    }

    private List<float[]> scoreWindow(Engine engine) {
        List<float[]> probabilities = engine.probabilities(window);
        engine.fault().ifPresent(fault -> {
            throw new EngineUnavailableException(fault);
        });
        return probabilities;
    }

    private void add(String name, Supplier<Result> measurement) {
        if (unavailable.contains(name)) {
            return;
        }
        notices.accept("Timing " + name);
        try {
            best.merge(
                    name,
                    measurement.get(),
                    BinaryOperator.minBy(Comparator.comparing(result -> result.timing.seconds())));
        } catch (EngineUnavailableException e) {
            unavailable.add(name);
            notices.accept("Not timed: " + e.getMessage());
        }
    }

    private float[] scores(float[] probabilities) {
        return Predictions.scoresOf(model, all, probabilities).scores();
    }

    /** The peers take tweets of a fixed length. */
    private static TokenIds cut(TokenIds tweets, int length) {
        return TokenIds.of(IntStream.range(0, tweets.size())
                .mapToObj(row -> Arrays.copyOfRange(
                        tweets.ids(),
                        tweets.offsets()[row],
                        tweets.offsets()[row] + Math.min(length, tweets.length(row))))
                .toList());
    }
}
