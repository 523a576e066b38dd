package dev.tweetstorm.spouts;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Counter;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.Thousands;
import dev.tweetstorm.overload.Spool;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.UserException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Emits the chunks that its sources read, and sends each again until it is acked. */
public final class TweetSpout extends BaseRichSpout {
    private static final long serialVersionUID = 1;

    /** A source that is blocked on standard input cannot be woken, and is not waited for beyond this. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(3);

    private final Sources sources;
    private final String model;
    private final String run;
    private transient TopologyContext context;
    private transient SpoutOutputCollector collector;
    private transient RunObserver observer;
    private transient Intake intake;
    private transient Spool spool;
    private transient volatile SourceThreads threads;
    private transient Replays replays;
    private transient Dealer dealer;
    private transient Meters meters;
    private transient Counter read;
    private transient Counter replayed;
    private transient Thousands thousands;
    private transient boolean started;
    private transient boolean active;

    /** Whether the sources were stopped by a deactivation, and are to be opened again after it. */
    private transient boolean paused;

    private transient boolean drained;
    private transient long busyAt;
    private transient volatile @Nullable Throwable failure;

    /** @param model the model's id, which a file's checkpoint has to match */
    public TweetSpout(Sources sources, String model, String run) {
        this.sources = sources;
        this.model = model;
        this.run = run;
    }

    @Override
    public void open(Map<String, Object> configuration, TopologyContext context, SpoutOutputCollector collector) {
        this.context = context;
        this.collector = collector;
        observer = RunObserver.of(run);
        replays = new Replays();
        String next = requireNonNull(context.getThisTargets().get(Utils.DEFAULT_STREAM_ID))
                .keySet()
                .iterator()
                .next();
        dealer = new Dealer(context.getComponentTasks(next));
        meters = new Meters(context, sources.settings(), observer::notice);
        long firstSerial = (long) context.getThisTaskId() << 44;
        intake = sources.isClassed()
                ? new ClassedIntake(sources.settings(), firstSerial, observer, meters)
                : new Intake(Limits.of(sources.settings()).pendingBytes(), firstSerial, observer);
        spool = new Spool(sources.settings(), run);
        threads = openSources();
        read = meters.counter(Metric.RECORDS_READ);
        replayed = meters.counter(Metric.REPLAYS);
        meters.gauge(Metric.PENDING_RATIO, intake::heldShare);
        meters.gauge(Metric.SOURCE_LAG_RECORDS, () -> (double) threads.lag().records());
        meters.gauge(Metric.SOURCE_LAG_SECONDS, () -> threads.lag().seconds(System.currentTimeMillis()));
        thousands = new Thousands(() -> collector.emit(Thousands.READ, List.of()));
    }

    private SourceThreads openSources() {
        List<Source> all = new ArrayList<>(sources.open(context, model));
        if (intake instanceof ClassedIntake classed) {
            all.addAll(classed.helpers(spool));
        }
        if (!sources.settings().get(Keys.URL).isEmpty()) {
            all.add(new SpoolSource(
                    spool,
                    sources.isClassed(),
                    sources.settings().get(Keys.DRAIN_TIMEOUT).dividedBy(2)));
        }
        return new SourceThreads(all, intake, cause -> {
            failure = cause;
            observer.failed(cause);
        });
    }

    @Override
    public void nextTuple() {
        if (!started) {
            started = true;
            observer.opened();
            threads.start();
        } else if (paused && threads.areDone()) {
            paused = false;
            failure = null;
            intake.resume();
            threads = openSources();
            threads.start();
        }
        String alarm = intake.pollAlarm();
        if (alarm != null) {
            collector.reportError(new UserException(alarm));
        }
        long now = System.nanoTime();
        if (paused || !intake.isStopped() || !intake.isEmpty()) {
            busyAt = now;
        }
        if (observer.isStopping() && !intake.isStopped()) {
            intake.stop();
        }
        if (!emitNext(now)
                && !paused
                && !drained
                && (threads.areDone() || (threads.areReading() && now - busyAt > STOP_GRACE.toNanos()))
                && intake.isEmpty()) {
            drained = true;
            observer.drained();
            // On a cluster nobody observes the run, and Storm has to start the source again.
            if (failure != null && !RunObserver.REGISTERED.containsKey(run)) {
                throw new IllegalStateException("a source failed", Excerpt.withheldFrom(failure));
            }
        }
    }

    private boolean emitNext(long nowNanos) {
        Intake.Entry entry = replays.nextDue(nowNanos);
        if (entry != null) {
            replayed.inc();
        } else if ((entry = intake.poll()) != null) {
            replays.sent(entry);
            read.inc(entry.chunk().records());
            thousands.add(entry.chunk().size());
        } else {
            return false;
        }
        long serial = entry.chunk().serial();
        collector.emitDirect(dealer.deal(serial, entry.bytes()), new Values(entry.chunk()), serial);
        return true;
    }

    /** Emits all that is waiting, replays that are not yet due included, because Storm will not ask for it. */
    private void emitAll() {
        while (emitNext(Long.MAX_VALUE)) {}
    }

    @Override
    public void activate() {
        active = true;
    }

    /** Storm calls this for deactivate, rebalance and kill. The sources save their positions once what they have read is acked. */
    @Override
    public void deactivate() {
        active = false;
        if (threads.areReading() && !intake.isStopped()) {
            paused = true;
            intake.stop();
            threads.awaitReadingEnd(STOP_GRACE);
        }
        emitAll();
    }

    @Override
    public void ack(Object serial) {
        dealer.returned((Long) serial);
        Intake.Entry entry = replays.acked((Long) serial);
        if (entry != null) {
            observer.acked(entry.chunk().serial());
            intake.stored(entry);
        }
    }

    @Override
    public void fail(Object serial) {
        dealer.returned((Long) serial);
        replays.failed((Long) serial, System.nanoTime());
        if (!active) {
            emitAll();
        }
    }

    @Override
    public void close() {
        threads.close(Duration.ofMillis(500));
        spool.close();
        meters.close();
        if (!drained) {
            observer.failed(new IllegalStateException("Storm closed the spout before it had drained"));
        }
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
        return sources.forLagPanel();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(true, new Fields("chunk"));
        declarer.declareStream(Thousands.READ, new Fields());
    }
}
