package dev.tweetstorm.bolts;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.trends.Keeper;
import dev.tweetstorm.trends.Stored;
import dev.tweetstorm.trends.TrendStore;
import dev.tweetstorm.tweets.Backoff;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sums what the sinks have stored, has the filter bolts work on the sums, merges their parts and writes Trends. There is one in a
 * topology. It acks at once, and does the rest on a thread of its own.
 */
public final class CollectBolt extends BaseRichBolt {
    /** From the sinks: what they have stored, and a time before which they have told all. */
    public static final String STORED = "stored";

    public static final String JOBS = "jobs";

    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(CollectBolt.class);
    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(5));
    private static final long SAVE_MILLIS = 4_000;

    /** The rest after a fit is at least this, and longer after many rows, so that an archive's trends take a small share of the time. */
    private static final long LEAST_REST_MILLIS = 500;

    private static final long LONGEST_REST_MILLIS = 15_000;
    private static final int FAILURES_AT_THE_END = 12;

    /** Posts that wait while the thread is busy or held up, at some 25 bytes each. */
    private static final long MOST_WAITING = 3_000_000;

    private record Told(int sink, Stored[] chunks, long settledBefore) {
        int posts() {
            return Arrays.stream(chunks).mapToInt(chunk -> chunk.times().length).sum();
        }
    }

    private interface Attempt {
        void run() throws IOException, InterruptedException;
    }

    private final Settings settings;
    private final String run;
    private final long submittedAt = System.currentTimeMillis();

    private transient OutputCollector collector;
    private transient RunObserver observer;
    private transient AsterixClient client;
    private transient Meters meters;
    private transient Shifts shifts;
    private transient BoltCrew crew;
    private transient Keeper keeper;
    private transient BlockingQueue<Told> told;
    private transient Map<Integer, Long> settled;
    private transient AtomicLong waiting;
    private transient Helpers helper;

    public CollectBolt(Settings settings, String run) {
        this.settings = settings;
        this.run = run;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        this.collector = collector;
        observer = RunObserver.of(run);
        meters = new Meters(context, settings, observer::notice);
        shifts = new Shifts(meters, Topic.all(settings));
        crew = new BoltCrew(
                context.getComponentTasks(
                        requireNonNull(context.getThisTargets().get(JOBS))
                                .keySet()
                                .iterator()
                                .next()),
                this::emit);
        client = new AsterixClient(settings.get(Keys.URL));
        TrendStore store = new TrendStore(client, settings);
        keeper = new Keeper(store, Keeper.nameOf(settings), Topic.all(settings), settings, crew, shifts::note);
        told = new LinkedBlockingQueue<>();
        waiting = new AtomicLong();
        settled = new HashMap<>();
        context.getThisSources().keySet().stream()
                .filter(source -> source.get_streamId().equals(STORED))
                .forEach(source ->
                        context.getComponentTasks(source.get_componentId()).forEach(sink -> settled.put(sink, 0L)));
        helper = new Helpers("trends", 1, this::keep);
    }

    private synchronized void emit(int task, Values job) {
        collector.emitDirect(task, JOBS, job);
    }

    @Override
    public void execute(Tuple tuple) {
        helper.rethrow();
        if (tuple.getSourceStreamId().equals(STORED)) {
            Told next = new Told(tuple.getSourceTask(), (Stored[]) tuple.getValue(0), tuple.getLong(1));
            if (waiting.get() > MOST_WAITING) {
                // The replay comes after a pause, which holds the sources back.
                synchronized (this) {
                    collector.fail(tuple);
                }
                return;
            }
            waiting.addAndGet(next.posts());
            told.add(next);
        } else {
            crew.answered(tuple);
        }
        synchronized (this) {
            collector.ack(tuple);
        }
    }

    private void keep() throws InterruptedException {
        try {
            persist(() -> keeper.open(submittedAt));
            follow();
            persist(keeper::fit);
            persist(() -> keeper.save(false));
            persist(keeper::reconcile);
            if (keeper.repeats() > 0) {
                observer.notice(String.format(
                        Locale.ROOT,
                        "The trends had counted %,d of these posts before. If they, the topics or the model have changed since, run: tweetstorm trends rebuild",
                        keeper.repeats()));
            }
        } catch (RuntimeException | Error e) {
            if (!RunObserver.REGISTERED.containsKey(run)) {
                throw e;
            }
            observer.failed(e);
        }
        observer.trendsDone();
        Thread.sleep(Long.MAX_VALUE);
    }

    /** Returns when a local run has stored all that it read, and that has been added. */
    private void follow() throws InterruptedException {
        AtomicLong fitAt = new AtomicLong();
        long saveAt = 0;
        while (!observer.isDrained() || !told.isEmpty()) {
            for (Told next = told.poll(50, TimeUnit.MILLISECONDS);
                    next != null;
                    next = keeper.isFull() ? null : told.poll()) {
                waiting.addAndGet(-next.posts());
                Arrays.stream(next.chunks).forEach(keeper::add);
                settled.put(next.sink, next.settledBefore);
                keeper.settle(Collections.min(settled.values()));
            }
            if (keeper.isFull() || (System.currentTimeMillis() >= fitAt.get() && !observer.isDrained())) {
                persist(() -> {
                    int rows = keeper.fit();
                    fitAt.set(
                            rows == 0
                                    ? 0
                                    : System.currentTimeMillis()
                                            + Math.min(LONGEST_REST_MILLIS, LEAST_REST_MILLIS + rows));
                });
                if (keeper.isFull() || System.currentTimeMillis() >= saveAt) {
                    persist(() -> keeper.save(true));
                    saveAt = System.currentTimeMillis() + SAVE_MILLIS;
                }
            }
        }
    }

    private void persist(Attempt attempt) throws InterruptedException {
        for (int failures = 1, atTheEnd = 0; ; failures++) {
            try {
                attempt.run();
                return;
            } catch (IOException e) {
                if (observer.isDrained() && ++atTheEnd == FAILURES_AT_THE_END) {
                    throw UserException.cannot(
                            "finish the trends; the tweets are stored, and the next run counts them", e);
                }
                if (failures == 1) {
                    LOG.warn("Trends wait for AsterixDB: {}", Excerpt.withheldFrom(StatementException.describe(e)));
                }
                Thread.sleep(BACKOFF.after(failures).toMillis());
            }
        }
    }

    @Override
    public void cleanup() {
        helper.stop();
        client.close();
        meters.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declareStream(JOBS, true, new Fields("id", "job"));
    }
}
