package dev.tweetstorm.bolts;

import com.codahale.metrics.Counter;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.ModelRef;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scores each window in one call of the engine. There is one in each worker, and it picks its engine there. */
public final class InferenceBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(InferenceBolt.class);

    private final ModelRef modelRef;
    private final String engineName;
    private final String run;
    private transient OutputCollector collector;
    private transient Counter rescored;
    private transient String lastFault;
    private transient Model model;
    private transient Engine engine;

    public InferenceBolt(ModelRef modelRef, String engineName, String run) {
        this.run = run;
        this.modelRef = modelRef;
        this.engineName = engineName;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        this.collector = collector;
        rescored = context.registerCounter("windows-rescored-on-cpu");
        lastFault = "";
        model = modelRef.load();
        Engines.Choice choice = Engines.open(engineName, model);
        engine = choice.engine();
        LOG.info("Scoring with model {} on engine {}", model.id(), choice.describe());
    }

    @Override
    public void execute(Tuple tuple) {
        Window window = (Window) tuple.getValue(0);
        if (!window.model().equals(model.id())) {
            // Its token ids mean nothing to this model. The replay is tokenized afresh.
            collector.fail(tuple);
            return;
        }
        List<float[]> probabilities = engine.probabilities(
                window.chunks().stream().map(EncodedChunk::features).toList());
        engine.fault().ifPresent(this::rescored);
        List<ScoredChunk> scored = new ArrayList<>();
        for (EncodedChunk encoded : window.chunks()) {
            Scores scores = Verdicts.of(model, encoded.features(), probabilities.get(scored.size()));
            scored.add(new ScoredChunk(encoded.chunk(), window.id(), model.id(), engine.name(), scores));
        }
        collector.emit(tuple, new Values(new ScoredWindow(scored)));
        collector.ack(tuple);
    }

    private void rescored(String fault) {
        rescored.inc();
        if (!fault.equals(lastFault)) {
            lastFault = fault;
            String message = fault + "; scoring on the CPU with " + engine.name();
            LOG.error("{}", message);
            collector.reportError(new UserException(message));
            RunObserver.of(run).notice(message);
        }
    }

    @Override
    public void cleanup() {
        engine.close();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("window"));
    }
}
