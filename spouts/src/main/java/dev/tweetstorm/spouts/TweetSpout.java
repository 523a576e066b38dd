package dev.tweetstorm.spouts;

import com.codahale.metrics.Counter;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.UiTweetCounter;
import dev.tweetstorm.overload.Spool;
import dev.tweetstorm.pipeline.Run;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.ModelSpeed;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.priority.ClassedIntake;
import dev.tweetstorm.spouts.priority.SpoolReader;
import dev.tweetstorm.tweets.SourceStorage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/** Emits the chunks that its sources read, and sends each again until it is acked. */
public final class TweetSpout extends BaseRichSpout {

    /** An empty tuple on this stream says that the sources have ended, and all that they read is on its way. */
    public static final String ENDED = "sources-ended";

    /** This says how long a stop waits for a source that cannot be interrupted, such as one blocked on standard input. */
    private static final Duration STOP_GRACE = Duration.ofSeconds(3);

    /** Records that wait this long with none being stored make a worker unhealthy. */
    private static final Duration STALL = Duration.ofSeconds(30);

    private final Run run;
    private final Sources sources;
    private final Task.StorageFactory storageFactory;
    private final String model;
    private final ModelSpeed speed;
    private transient Task task;
    private transient SourceStorage storage;
    private transient SpoutOutputCollector collector;
    private transient Intake intake;
    private transient Spool spool;
    private transient volatile SourceThreads threads;
    private transient Replays replays;
    private transient LoadBalancer balancer;

    private transient Counter read;
    private transient Counter replayed;
    private transient UiTweetCounter uiCounter;
    private transient boolean started;
    private transient boolean active;

    /** This says whether the sources were stopped by a deactivation, and are to be opened again after it. */
    private transient boolean paused;

    private transient boolean emittedEnd;
    private transient boolean isOver;
    private transient boolean drained;
    private transient long busyAt;
    private transient volatile long movedAt;
    private transient boolean working;

    /** @param model the model's id, which a file's checkpoint has to match */
    public TweetSpout(Run run, Sources sources, Task.StorageFactory storageFactory, String model, ModelSpeed speed) {
        this.speed = speed;
        this.run = run;
        this.sources = sources;
        this.storageFactory = storageFactory;
        this.model = model;
    }

    @Override
    public void open(Map<String, Object> configuration, TopologyContext context, SpoutOutputCollector collector) {
        this.collector = collector;
        task = new Task(run, context, collector);
        Meters meters = task.meters;
        replays = new Replays();
        balancer = new LoadBalancer(task.targets(Utils.DEFAULT_STREAM_ID));
        storage = storageFactory.apply(task.settings);
        intake = sources.hasPriorityClasses()
                ? new ClassedIntake(task, speed, storage, sources::isNamed)
                : new Intake(Limits.of(task.settings).pendingBytes(), speed, task);
        spool = new Spool(task.settings, run.id());
        threads = new SourceThreads(List.of(), List.of(), intake);
        working = true;
        read = meters.counter(Metric.RECORDS_READ);
        replayed = meters.counter(Metric.REPLAYS);
        meters.gauge(Metric.PENDING_RATIO, intake::heldShare);
        meters.gauge(Metric.SOURCE_LAG_RECORDS, () -> (double) threads.lag().records());
        meters.gauge(Metric.SOURCE_LAG_SECONDS, () -> threads.lag().seconds(System.currentTimeMillis()));
        movedAt = run.nanos().getAsLong();
        meters.check(() -> Stream.concat(intake.problems.current().stream(), stall().stream())
                .toList());
        uiCounter = new UiTweetCounter(() -> collector.emit(UiTweetCounter.READ, List.of()));
    }

    private Optional<String> stall() {
        Duration waited = Duration.ofNanos(run.nanos().getAsLong() - movedAt);
        return intake.isEmpty() || waited.compareTo(STALL) < 0
                ? Optional.empty()
                : Optional.of("records are waiting, and none has been stored for " + waited.toSeconds() + " s");
    }

    private void openSources() {
        List<SourceReader> readers = new ArrayList<>(sources.open(new Source.Context(storage, task.context, model)));
        readers.add(new SpoolReader(
                spool,
                sources.hasPriorityClasses(),
                task.settings.get(Keys.DRAIN_TIMEOUT).dividedBy(2)));
        threads = new SourceThreads(
                readers, intake instanceof ClassedIntake classed ? classed.jobs(spool) : List.of(), intake);
        threads.start();
        emittedEnd = false;
    }

    @Override
    public void nextTuple() {
        guarded(this::step);
        if (working && !drained && isOver) {
            drained = true;
            threads.failure().ifPresent(cause -> task.fail(cause, true));
            run.shutdown().drained();
        }
    }

    private void guarded(Task.Step step) {
        working = working && task.attempt(step);
    }

    private void step() {
        if (!started) {
            started = true;
            run.listener().opened();
            openSources();
        } else if (paused && threads.areDone()) {
            paused = false;
            intake.resume();
            openSources();
        }
        long now = run.nanos().getAsLong();
        if (intake.isEmpty()) {
            movedAt = now;
        }
        if (paused || !intake.isStopped() || !intake.isEmpty()) {
            busyAt = now;
        }
        if (run.shutdown().isStopping() && !intake.isStopped()) {
            intake.stop();
        }
        boolean hasEnded = !threads.areReading();
        boolean isIdle = !emitNext(now);
        if (hasEnded && isIdle && !emittedEnd) {
            emittedEnd = true;
            collector.emit(ENDED, List.of());
        }
        isOver = isIdle
                && !paused
                && (threads.areDone() || (threads.areReading() && now - busyAt > STOP_GRACE.toNanos()))
                && intake.isEmpty();
    }

    private boolean emitNext(long nowNanos) {
        Intake.Entry entry = replays.nextDue(nowNanos);
        if (entry != null) {
            replayed.inc();
        } else if ((entry = intake.poll()) != null) {
            replays.sent(entry);
            read.inc(entry.chunk().records());
            uiCounter.add(entry.chunk().size());
        } else {
            return false;
        }
        long serial = entry.chunk().serial();
        collector.emitDirect(balancer.assign(serial, entry.bytes()), new Values(entry.chunk()), serial);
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
        guarded(this::emitAll);
    }

    @Override
    public void ack(Object serial) {
        guarded(() -> {
            balancer.acked((Long) serial);
            movedAt = run.nanos().getAsLong();
            Intake.Entry entry = replays.acked((Long) serial);
            if (entry != null) {
                run.listener().acked(entry.chunk().serial());
                intake.stored(entry);
            }
        });
    }

    @Override
    public void fail(Object serial) {
        balancer.failed((Long) serial);
        replays.failed((Long) serial, run.nanos().getAsLong());
        if (!active) {
            guarded(this::emitAll);
        }
    }

    @Override
    public void close() {
        threads.close(Duration.ofMillis(500));
        spool.close();
        storage.close();
        task.close();
        if (!drained) {
            run.shutdown().abandoned();
        }
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
        return sources.all().stream()
                .map(Source::forStormUi)
                .filter(each -> !each.isEmpty())
                .findFirst()
                .orElse(Map.of());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(true, new Fields("chunk"));
        declarer.declareStream(ENDED, new Fields());
        declarer.declareStream(UiTweetCounter.READ, new Fields());
    }
}
