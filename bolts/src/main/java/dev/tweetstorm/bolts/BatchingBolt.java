package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.EncodedChunk;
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
    private transient Batcher<Tuple> batcher;
    private transient Helpers timer;

    public BatchingBolt(Settings settings) {
        this.settings = settings;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        batcher = new Batcher<>(
                settings.get(Keys.BATCH_SIZE),
                Limits.of(settings).pendingBytes() / 2,
                settings.get(Keys.BATCH_MAX_WAIT),
                () -> UUID.randomUUID().toString(),
                (window, anchors) -> {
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
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("window"));
    }
}
