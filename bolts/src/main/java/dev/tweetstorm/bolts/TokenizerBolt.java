package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.Spread;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.LiveModel;
import dev.tweetstorm.trends.Tagger;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.RunObserver;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Adds the topics and the model's features to each chunk. */
public final class TokenizerBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    private final Deployment deployment;
    private final Settings settings;
    private final String run;
    private transient OutputCollector collector;
    private transient LiveModel live;
    private transient int task;
    private transient Meters meters;
    private transient Spread time;
    private transient Tagger tagger;
    private transient boolean onlyTracked;

    public TokenizerBolt(Deployment deployment, Settings settings, String run) {
        this.deployment = deployment;
        this.settings = settings;
        this.run = run;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        this.collector = collector;
        task = context.getThisTaskId();
        tagger = new Tagger(Topic.all(settings));
        onlyTracked = settings.get(Keys.ONLY_TRACKED);
        live = ModelTasks.join(deployment, settings, run, configuration, task);
        meters = new Meters(context, settings, RunObserver.of(run)::notice);
        time = meters.spread(Metric.STAGE_SECONDS, "tokenize");
    }

    @Override
    public void execute(Tuple tuple) {
        long start = System.nanoTime();
        EncodedChunk encoded = live.current().encode(tagger.tag((Chunk) tuple.getValue(0), onlyTracked));
        time.addSince(start);
        collector.emit(tuple, new Values(encoded));
        collector.ack(tuple);
    }

    @Override
    public void cleanup() {
        live.leave(task);
        meters.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("chunk"));
    }
}
