package dev.tweetstorm.bolts;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.ModelRef;
import dev.tweetstorm.tweets.Chunk;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Adds the model's features to each chunk. */
public final class TokenizerBolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    private final ModelRef modelRef;
    private transient @Nullable Model model;

    public TokenizerBolt(ModelRef modelRef) {
        this.modelRef = modelRef;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context) {
        model = modelRef.load();
    }

    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
        collector.emit(new Values(requireNonNull(model).encode((Chunk) tuple.getValue(0))));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("chunk"));
    }
}
