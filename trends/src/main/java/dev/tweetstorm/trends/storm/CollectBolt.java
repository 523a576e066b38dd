package dev.tweetstorm.trends.storm;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.pipeline.Run;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.trends.Aggregator;
import dev.tweetstorm.trends.Series;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.StoredNotice;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;

/**
 * Sums what the sinks have stored, has the filter bolts work on the sums, merges their parts and writes Trends. There is one in a
 * topology, and it works on a thread of its own. After any fault or missed notice it catches up from the stored records.
 */
final class CollectBolt extends BaseRichBolt {
    static final String JOBS = "jobs";

    private static final long POLL_MILLIS = 50;
    private static final long SAVE_MILLIS = 4_000;

    /** The rest after a fit is at least this, and longer after many rows, so that an archive's trends take a small share of the time. */
    private static final long LEAST_REST_MILLIS = 500;

    private static final long LONGEST_REST_MILLIS = 15_000;

    /** About half a minute, in which a database that has died can start again. */
    private static final int FAILURES_AT_THE_END = 12;

    private final Run run;
    private final long submittedAt = System.currentTimeMillis();
    private transient Task task;
    private transient Store store;
    private transient Inbox inbox;
    private transient BoltFilterExecutor executor;
    private transient ShiftMeters shifts;

    // These belong to its thread.

    private transient boolean failing;
    private transient boolean recounted;
    private transient int failuresAtTheEnd;

    CollectBolt(Run run) {
        this.run = run;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        task = new Task(run, context, collector);
        store = new Store(task.settings);
        shifts = new ShiftMeters(task.meters, Topic.all(task.settings));
        inbox = new Inbox(context.getComponentTasks(SideFeature.SINK));
        executor = new BoltFilterExecutor(task.targets(JOBS), (target, job) -> collector.emitDirect(target, JOBS, job));
        task.repeat("trends", () -> {
            run.shutdown().finished(keepUp());
            Thread.sleep(Long.MAX_VALUE);
        });
    }

    /** No tuple that comes here is anchored, so none is acked. */
    @Override
    public void execute(Tuple tuple) {
        if (tuple.getValue(0) instanceof StoredNotice notice) {
            inbox.add(tuple.getSourceTask(), notice);
        } else {
            executor.answered(tuple);
        }
    }

    /** Returns when the run has drained, with whether all is counted. */
    private boolean keepUp() {
        Retry retry = Retry.FOREVER.onlyWhile((failures, fault) -> {
            if (!failing) {
                task.alarm(
                        "the trends are behind, and will catch up; posts are stored meanwhile: " + fault.getMessage());
            }
            failing = true;
            return !run.shutdown().isDrained() || ++failuresAtTheEnd < FAILURES_AT_THE_END;
        });
        try {
            return retry.call(() -> {
                try {
                    follow(retry);
                    return true;
                } catch (IOException | RuntimeException | Error e) {

                    recounted = true;
                    if (Thread.currentThread().isInterrupted()) {
                        throw new InterruptedException();
                    }
                    throw e instanceof IOException fault ? fault : new IOException(Excerpt.of(e.toString()), e);
                }
            });
        } catch (IOException e) {
            task.notice(
                    "The posts are stored, but the trends lack some. Once the fault is mended, run: tweetstorm trends rebuild");
            return false;
        }
    }

    private void follow(Retry retry) throws IOException, InterruptedException {
        Aggregator sums = new Aggregator(
                new Series(store, task.settings),
                task.settings.writerName(),
                Topic.all(task.settings),
                task.settings,
                executor,
                shifts::note);
        sums.open(submittedAt);
        long fitAt = 0;
        long saveAt = 0;
        for (boolean last = false; !last; ) {
            last = run.shutdown().isDrained();
            if (inbox.hasMissed()) {
                long settledBefore = inbox.restart();
                recounted = true;
                sums.catchUp();
                sums.settle(settledBefore);
            }
            for (Inbox.Entry next; !sums.isFull() && (next = inbox.poll()) != null; ) {
                next.chunks().forEach(sums::add);
                sums.settle(next.settledBefore());
            }
            last &= !sums.isFull() && !inbox.hasMissed();
            if (last) {
                // The last notice may still be on its way.
                sums.catchUp();
            }
            if (last || sums.isFull() || System.currentTimeMillis() >= fitAt) {
                int rows = retry.call(sums::fit);
                fitAt = rows == 0
                        ? 0
                        : System.currentTimeMillis() + Math.min(LONGEST_REST_MILLIS, LEAST_REST_MILLIS + rows);
                if (last || sums.isFull() || System.currentTimeMillis() >= saveAt) {
                    boolean running = !last;
                    retry.run(() -> sums.save(running));
                    saveAt = System.currentTimeMillis() + SAVE_MILLIS;
                    if (failing) {
                        task.notice("The trends have caught up");
                    }
                    failing = false;
                }
            }
            Thread.sleep(last ? 0 : POLL_MILLIS);
        }
        retry.call(() -> {
            sums.reconcile();
            return true;
        });
        if (sums.repeats() > 0 && !recounted) {
            task.notice(String.format(
                    Locale.ROOT,
                    "The trends had counted %,d of these posts before. If they, the topics or the model have changed since, run: tweetstorm trends rebuild",
                    sums.repeats()));
        }
    }

    @Override
    public void cleanup() {
        task.close();
        store.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declareStream(JOBS, true, new Fields("id", "job"));
    }
}
