package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.Spread;
import dev.tweetstorm.trends.Keeper;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.RunObserver;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Holds chunks, unacked, until they make a window, and emits that anchored to them all. Storm's windowed bolt would never
 * emit the last partial window, and its tick tuples come only in whole seconds, hence the timer thread.
 */
public final class BatchingBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final Settings settings;
    private final String run;
    private transient Batcher<Tuple> batcher;
    private transient Helpers timer;
    private transient Meters meters;

    public BatchingBolt(Settings settings, String run) {
        this.run = run;
        this.settings = settings;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        meters = new Meters(context, settings, RunObserver.of(run)::notice);
        Spread fill = meters.spread(Metric.WINDOW_FILL_RATIO);
        Spread wait = meters.spread(Metric.STAGE_SECONDS, "batch");
        String counter = Keeper.nameOf(settings);
        int size = settings.get(Keys.BATCH_SIZE);
        batcher = new Batcher<>(
                size,
                Limits.of(settings).pendingBytes() / 2,
                Limits.of(settings).windowWaits(),
                () -> counter + ":" + UUID.randomUUID(),
                (window, anchors) -> {
                    fill.add(window.chunks().stream()
                                    .mapToInt(each -> each.chunk().size())
                                    .sum()
                            / (double) size);
                    wait.add(Math.max(
                                    0,
                                    System.currentTimeMillis()
                                            - window.chunks().get(0).chunk().arrivedAt())
                            / 1e3);
                    collector.emit(anchors, new Values(window));
                    anchors.forEach(collector::ack);
                });
        timer = new Helpers("batch-timer", 1, () -> TimeUnit.NANOSECONDS.sleep(flushDue()));
    }

    private synchronized long flushDue() {
        return batcher.flushDue(System.nanoTime());
    }

    @Override
    public synchronized void execute(Tuple tuple) {
        timer.rethrow();
        batcher.add((EncodedChunk) tuple.getValue(0), tuple, System.nanoTime());
    }

    @Override
    public void cleanup() {
        timer.stop();
        meters.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("window"));
    }
}
