package dev.tweetstorm.bench.models;

import dev.tweetstorm.bench.measure.Report;
import dev.tweetstorm.bench.rig.Corpus;
import dev.tweetstorm.cli.common.ParallelScorer;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.tweets.Chunk;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Times a model from texts in memory to labels on every core, as {@code classify} scores them. */
record TextBench(Model model, Corpus corpus, Duration length, Consumer<String> notices) {
    Report run(String... engines) {
        Report report = new Report("Model " + model.id() + " from text to labels on every core, " + corpus.description()
                + " (" + Report.machine() + ")");
        for (String engine : engines) {
            AtomicLong scored = new AtomicLong();
            try (ParallelScorer<Long> scorer = new ParallelScorer<>(
                    model, engine, (done, any) -> (long) done.chunk().size(), scored::addAndGet)) {
                // The first call lets the JIT finish.
                perSecond(scorer, scored);
                report.add("engine", engine, "tweetsPerSecond", Report.figure(perSecond(scorer, scored)));
            } catch (EngineUnavailableException e) {
                notices.accept("Not timed: " + e.getMessage());
            }
        }
        return report;
    }

    private double perSecond(ParallelScorer<Long> scorer, AtomicLong scored) {
        long before = scored.get();
        long start = System.nanoTime();
        while (System.nanoTime() - start < length.toNanos()) {
            for (Chunk chunk : corpus.chunks()) {
                scorer.add(chunk);
            }
        }
        return (double) (scored.get() - before) * 1e9 / (double) (System.nanoTime() - start);
    }
}
