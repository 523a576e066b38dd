package dev.tweetstorm.upkeep;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.pipeline.Run;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.tweets.faults.Excerpt;
import dev.tweetstorm.tweets.faults.Retry;
import java.io.IOException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/**
 * Settles the run's corpus behind the writes, on a thread of its own: it merges repeats, packs records, deletes, and recounts the trends. There is one in a
 * topology. It works from what is stored, so a fault or a lost tuple only delays it.
 */
public final class UpkeepBolt extends BaseRichBolt {

    private static final long POLL_MILLIS = 50;

    /** The rest after a pass is this many times as long as the pass, within limits, so that settling takes a small share of the time. */
    private static final int REST_FACTOR = 12;

    private static final long LEAST_REST_MILLIS = 500;
    private static final long LONGEST_REST_MILLIS = 25_000;

    /** After a pass that found fewer posts than this, the rest is short, as its time is mostly the fixed cost of its statements. */
    private static final int FEW_POSTS = 10_000;

    private static final long SHORT_REST_MILLIS = 3_000;

    /** This many passes follow the last write, as a writer's lease and the counts of shed posts come after it. */
    private static final int PASSES_AFTER_A_WRITE = 3;

    /** These take about half a minute, in which a database that has died can start again. */
    private static final int FAILURES_AT_THE_END = 12;

    private final Run run;
    private final Follower follower;
    private final ModelSource.Factory models;
    private transient Task task;
    private transient Store store;

    private transient volatile boolean stored;

    // These belong to its thread.
    private transient boolean failing;
    private transient int failuresAtTheEnd;

    private UpkeepBolt(Run run, Follower follower, ModelSource.Factory models) {
        this.models = models;
        this.run = run;
        this.follower = follower;
    }

    /** Adds the bolt behind the sink, as a {@link SideFeature} does. */
    public static boolean attach(TopologyBuilder topology, Config storm, Run run, ModelSource.Factory models) {
        Follower follower = ServiceLoader.load(Follower.class, UpkeepBolt.class.getClassLoader())
                .findFirst()
                .orElseThrow();
        follower.attach(
                topology,
                topology.setBolt(Follower.UPKEEP, new UpkeepBolt(run, follower, models), 1)
                        .globalGrouping(SideFeature.SINK, SideFeature.STORED),
                storm,
                run);
        return true;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        task = new Task(run, context, collector);
        store = new Store(task.settings);
        Upkeep upkeep =
                new Upkeep(store, follower.open(task, collector), models.open(task.settings, store, task::notice));
        task.repeat("settle", () -> {
            run.shutdown().finished(keepUp(upkeep));
            Thread.sleep(Long.MAX_VALUE);
        });
    }

    /** No tuple that comes here is anchored, so none is acked. */
    @Override
    public void execute(Tuple tuple) {
        if (tuple.getSourceStreamId().equals(SideFeature.STORED)) {
            stored = true;
        } else {
            follower.answered(tuple);
        }
    }

    /** Returns when the run has drained, with whether all is settled. */
    private boolean keepUp(Upkeep upkeep) throws InterruptedException {
        Retry retry = Retry.FOREVER.onlyWhile((failures, fault) -> {
            if (!failing) {
                task.alarm(
                        "the trends are behind, and will catch up; posts are stored meanwhile: " + fault.getMessage());
            }
            failing = true;
            return !run.shutdown().isDrained() || ++failuresAtTheEnd < FAILURES_AT_THE_END;
        });
        // A short job ends within this first rest, and so needs only one pass.
        long rest = SHORT_REST_MILLIS;
        int passesDue = 0;
        for (boolean last = false; !last; ) {
            long since = millis();
            while (!run.shutdown().isDrained()
                    && millis() - since < (stored || passesDue > 0 ? rest : LONGEST_REST_MILLIS)) {
                Thread.sleep(POLL_MILLIS);
            }
            last = run.shutdown().isDrained();
            passesDue = stored ? PASSES_AFTER_A_WRITE - 1 : Math.max(0, passesDue - 1);
            stored = false;
            try {
                rest = retry.call(() -> settle(upkeep));
            } catch (IOException e) {
                return false;
            }
        }
        return true;
    }

    private long millis() {
        return TimeUnit.NANOSECONDS.toMillis(run.nanos().getAsLong());
    }

    /** Returns how long to rest afterwards. */
    private long settle(Upkeep upkeep) throws IOException, InterruptedException {
        long start = millis();
        long posts;
        try {
            posts = upkeep.settle(task.settings.get(Keys.CORPUS));
        } catch (IOException | RuntimeException | Error e) {
            if (task.isClosed()) {
                throw new InterruptedException();
            }
            throw e instanceof IOException fault ? fault : new IOException(Excerpt.of(e.toString()), e);
        }
        if (failing) {
            task.notice("The trends have caught up");
        }
        failing = false;
        return Math.max(
                LEAST_REST_MILLIS,
                Math.min(
                        posts < FEW_POSTS ? SHORT_REST_MILLIS : LONGEST_REST_MILLIS, REST_FACTOR * (millis() - start)));
    }

    @Override
    public void cleanup() {
        task.close();
        store.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        follower.declare(declarer);
    }
}
