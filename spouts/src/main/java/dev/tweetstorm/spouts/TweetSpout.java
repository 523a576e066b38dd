package dev.tweetstorm.spouts;

import dev.tweetstorm.config.Limits;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.UserException;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Emits the chunks that its sources read, and sends each again until it is acked. */
public final class TweetSpout extends BaseRichSpout {
    private static final long serialVersionUID = 1;

    /** A source that is blocked on standard input cannot be woken, and is not waited for beyond this. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(3);

    private final Sources sources;
    private final String run;

    private transient SpoutOutputCollector collector;
    private transient RunObserver observer;
    private transient Intake intake;
    private transient SourceThreads threads;
    private transient Replays replays;
    private transient boolean started;
    private transient boolean drained;
    private transient long busyAt;
    private transient volatile @Nullable Throwable failure;

    public TweetSpout(Sources sources, String run) {
        this.sources = sources;
        this.run = run;
    }

    @Override
    public void open(Map<String, Object> configuration, TopologyContext context, SpoutOutputCollector collector) {
        this.collector = collector;
        observer = RunObserver.of(run);
        replays = new Replays();
        intake = new Intake(
                Limits.of(sources.settings()).pendingBytes(), (long) context.getThisTaskId() << 44, observer);
        threads = new SourceThreads(sources.open(context), intake, cause -> {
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
        }
        String alarm = intake.pollAlarm();
        if (alarm != null) {
            collector.reportError(new UserException(alarm));
        }
        long now = System.nanoTime();
        if (!intake.isStopped() || !intake.isEmpty()) {
            busyAt = now;
        }
        if (observer.isStopping() && !intake.isStopped()) {
            intake.stop();
        }
        Intake.Entry entry = replays.nextDue(now);
        entry = entry != null ? entry : intake.poll();
        if (entry != null) {
            replays.sent(entry);
            collector.emit(new Values(entry.chunk()), entry.chunk().serial());
        } else if (!drained && (threads.areDone() || now - busyAt > STOP_GRACE.toNanos()) && intake.isEmpty()) {
            drained = true;
            observer.drained();
            // On a cluster nobody observes the run, and Storm has to start the source again.
            if (failure != null && !RunObserver.REGISTERED.containsKey(run)) {
                throw new IllegalStateException("a source failed", failure);
            }
        }
    }

    @Override
    public void ack(Object serial) {
        Intake.Entry entry = replays.acked((Long) serial);
        if (entry != null) {
            observer.acked(entry.chunk().serial());
            intake.stored(entry);
        }
    }

    @Override
    public void fail(Object serial) {
        replays.failed((Long) serial, System.nanoTime());
    }

    @Override
    public void close() {
        threads.close(Duration.ofMillis(500));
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
        declarer.declare(new Fields("chunk"));
    }
}
