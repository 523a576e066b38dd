package dev.tweetstorm.cli.common;

import static java.util.Objects.requireNonNullElseGet;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.tweets.Chunk;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Tokenizes, scores and renders chunks on every core, and hands the results on in the order in which they came. */
public final class ParallelScorer<T> implements AutoCloseable {

    private final int threads = Runtime.getRuntime().availableProcessors();
    private final ExecutorService workers = Executors.newFixedThreadPool(threads);
    private final Semaphore room = new Semaphore(4 * threads);
    private final Queue<Scorer> idle = new ConcurrentLinkedQueue<>();
    private final Set<String> faults = ConcurrentHashMap.newKeySet();
    private final Model model;
    private final String engineName;
    private final BiFunction<Predictions, Scorer, T> renderer;
    private final Consumer<T> out;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    /** @param renderer may use the scorer that it is given until it returns */
    public ParallelScorer(Model model, String engine, BiFunction<Predictions, Scorer, T> renderer, Consumer<T> out) {
        this.model = model;
        this.renderer = renderer;
        this.out = out;
        Scorer first = Scorer.open(model, engine);
        if (first.choice().isFallback()) {
            Terminal.say("Engine: " + first.choice().describe());
        }
        engineName = engine;
        idle.add(first);
    }

    public void add(Chunk chunk) {
        if (last.isCompletedExceptionally()) {
            last.join();
        }
        room.acquireUninterruptibly();
        last = CompletableFuture.supplyAsync(() -> score(chunk), workers)
                .thenAcceptBoth(last, (result, previous) -> out.accept(result))
                .whenComplete((done, fault) -> room.release());
    }

    private T score(Chunk chunk) {

        Scorer scorer = requireNonNullElseGet(idle.poll(), () -> Scorer.open(model, engineName));
        Predictions predictions = scorer.score(chunk);
        scorer.fault().filter(faults::add).ifPresent(fault -> Terminal.say(fault + "; scoring on the CPU"));
        T result = renderer.apply(predictions, scorer);
        idle.add(scorer);
        return result;
    }

    /** Waits until every result has been handed on. */
    @Override
    public void close() {
        try {
            last.join();
        } finally {
            workers.shutdown();
            idle.forEach(Scorer::close);
        }
    }
}
