package dev.tweetstorm.bench;

import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.UserException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Times each engine on one window, from token ids to probabilities, and compares its scores with the first one's. */
public final class EngineBench {
    private EngineBench() {}

    /** The first engine that works is the yardstick. Those that do not work here are named in {@code notices}. */
    public static Report run(
            Model model, Corpus corpus, List<String> engines, Duration length, Consumer<String> notices) {
        List<Features> window = corpus.chunks().stream()
                .map(chunk -> model.encode(chunk.tweets()))
                .toList();
        Report report = new Report(String.format(
                Locale.ROOT,
                "Model %s, windows of %,d %s, one thread (%s)",
                model.id(),
                corpus.size(),
                corpus.description(),
                Report.machine()));
        double yardstick = 0;
        List<float[]> expected = List.of();
        for (String name : engines) {
            try (Engine engine = Engines.open(name, model).engine()) {
                notices.accept("Timing " + name);
                Timing timing = Timing.of(length, () -> engine.probabilities(window));
                List<float[]> actual = engine.probabilities(window);
                if (!engine.name().equals(name)) {
                    throw new UserException("engine " + name + " failed while it was being timed");
                }
                if (expected.isEmpty()) {
                    expected = actual;
                    yardstick = timing.seconds();
                }
                report.add(
                        "engine",
                        name,
                        "tweetsPerSecond",
                        Report.figure(corpus.size() / timing.seconds()),
                        "speedup",
                        Report.figure(yardstick / timing.seconds()),
                        "cores",
                        Report.figure(timing.cores()),
                        "maxScoreDifference",
                        Report.figure(largestDifference(model, window, expected, actual)));
            } catch (EngineUnavailableException e) {
                notices.accept("Not timed: " + e.getMessage());
            }
        }
        return report;
    }

    static double largestDifference(
            Model model, List<? extends Features> window, List<float[]> expected, List<float[]> actual) {
        double largest = 0;
        for (int part = 0; part < window.size(); part++) {
            float[] a = Verdicts.of(model, window.get(part), expected.get(part)).scores();
            float[] b = Verdicts.of(model, window.get(part), actual.get(part)).scores();
            for (int row = 0; row < a.length; row++) {
                largest = Math.max(largest, Math.abs(a[row] - b[row]));
            }
        }
        return largest;
    }
}
