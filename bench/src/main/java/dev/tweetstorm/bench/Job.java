package dev.tweetstorm.bench;

import dev.tweetstorm.bolts.AsterixSinkBolt;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.topology.LocalRun;
import dev.tweetstorm.topology.LocalStorm;
import dev.tweetstorm.topology.Progress;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Totals;
import dev.tweetstorm.tweets.UserException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.storm.topology.BasicBoltExecutor;
import org.apache.storm.topology.IRichBolt;

/** The topology on a local Storm of its own, from its start until it has drained. */
final class Job implements AutoCloseable {
    private static final Duration TICK = Duration.ofMillis(100);

    private final LocalStorm storm;
    private final LocalRun run;

    private Job(Rig rig, Settings settings, List<String> sources, Function<String, IRichBolt> sink) {
        String model = settings.get(Keys.MODEL);
        storm = new LocalStorm(settings.get(Keys.WORKERS));
        run = storm.submit(
                new Sources(sources, settings), Deployment.of(model, Models.load(model)), rig.notices(), sink);
    }

    static Job discarding(Rig rig, String source) {
        return new Job(rig, rig.settings(), List.of(source), run -> new BasicBoltExecutor(new DiscardingBolt(run)));
    }

    static Job storing(Rig rig, Settings settings, String source) {
        return storing(rig, settings, source, chunk -> {});
    }

    /** {@code durable} is given each chunk as soon as AsterixDB has confirmed it. */
    static Job storing(Rig rig, Settings settings, String source, Consumer<Chunk> durable) {
        return storing(rig, settings, List.of(source), durable);
    }

    static Job storing(Rig rig, Settings settings, List<String> sources, Consumer<Chunk> durable) {
        return new Job(rig, settings, sources, run -> new AsterixSinkBolt(settings, tap(run, durable)));
    }

    /** Gives the id of an observer that stands between a sink and the observer of its run. */
    static String tap(String run, Consumer<Chunk> durable) {
        String id = run + "-tap";
        RunObserver.REGISTERED.put(id, new RunObserver() {
            @Override
            public void written(ScoredChunk scored, Totals totals, List<DeadLetter> refused) {
                durable.accept(scored.chunk());
                RunObserver.of(run).written(scored, totals, refused);
            }

            @Override
            public void notice(String message) {
                RunObserver.of(run).notice(message);
            }
        });
        return id;
    }

    /** Waits until this many tweets are acked, and meanwhile runs {@code watch} ten times a second. */
    Progress await(long count, Runnable watch) throws InterruptedException {
        for (boolean drained = false; run.progress().totals().stored() < count; drained = run.await(TICK)) {
            if (drained) {
                throw new UserException("the topology ended short of " + count + " tweets: "
                        + run.failure().map(Throwable::getMessage).orElse("some were rejected"));
            }
            watch.run();
        }
        watch.run();
        return run.progress();
    }

    /** Waits until this many records are stored or dropped, and then for the run to end. */
    Progress finish(long count) throws InterruptedException {
        while (!run.await(TICK)) {
            Progress now = run.progress();
            if (now.totals().read() + now.shed().total() >= count && now.shed().spooled() == 0 && now.pending() == 0) {
                run.stop();
            }
        }
        run.failure().ifPresent(cause -> {
            throw new UserException("the topology failed: " + cause.getMessage(), cause);
        });
        return run.progress();
    }

    /** Waits until the worker has started, and its spout has opened the source. */
    void awaitSource() throws InterruptedException {
        while (!run.isOpen() && !run.await(Duration.ofMillis(2))) {}
    }

    @Override
    public void close() {
        run.stop();
        storm.close();
    }
}
