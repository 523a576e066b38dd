package dev.tweetstorm.cli;

import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.tweets.Chunk;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;

/** Tokenizes, scores and renders chunks on every core, and hands the results on in the order in which they came. */
final class ParallelScorer<T> implements AutoCloseable {

    private final int threads = Runtime.getRuntime().availableProcessors();
    private final ExecutorService workers = Executors.newFixedThreadPool(threads);
    private final Semaphore room = new Semaphore(4 * threads);
    private final Queue<Engine> idle = new ConcurrentLinkedQueue<>();
    private final Set<String> faults = ConcurrentHashMap.newKeySet();
    private final Model model;
    private final String engineName;
    private final Function<Verdicts, T> renderer;
    private final Consumer<T> out;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    ParallelScorer(Model model, String engine, Function<Verdicts, T> renderer, Consumer<T> out) {
        this.model = model;
        this.renderer = renderer;
        this.out = out;
        Engines.Choice choice = Engines.open(engine, model);
        if (choice.isFallback()) {
            Terminal.say("Engine: " + choice.describe());
        }
        engineName = engine;
        idle.add(choice.engine());
    }

    void add(Chunk chunk) {
        if (last.isCompletedExceptionally()) {
            last.join();
        }
        room.acquireUninterruptibly();
        last = CompletableFuture.supplyAsync(() -> score(chunk), workers)
                .thenAcceptBoth(last, (result, previous) -> out.accept(result))
                .whenComplete((done, fault) -> room.release());
    }

    private T score(Chunk chunk) {

        Engine engine = Optional.ofNullable(idle.poll())
                .orElseGet(() -> Engines.open(engineName, model).engine());
        Verdicts verdicts = new Scorer(model, engine).score(chunk);
        engine.fault().filter(faults::add).ifPresent(fault -> Terminal.say(fault + "; scoring on the CPU"));
        idle.add(engine);
        return renderer.apply(verdicts);
    }

    /** Waits until every result has been handed on. */
    @Override
    public void close() {
        try {
            last.join();
        } finally {
            workers.shutdown();
            idle.forEach(Engine::close);
        }
    }
}
