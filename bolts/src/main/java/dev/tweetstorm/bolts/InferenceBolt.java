package dev.tweetstorm.bolts;

import com.codahale.metrics.Counter;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.Spread;
import dev.tweetstorm.metrics.Thousands;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.LiveModel;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.Window;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
 * Scores each window in one call of an engine, with the model that tokenized it. There is one in each worker, and it picks its
 * engine there.
 */
public final class InferenceBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(InferenceBolt.class);

    private final Deployment deployment;
    private final Settings settings;
    private final String run;
    private transient OutputCollector collector;
    private transient Meters meters;
    private transient Counter rescored;
    private transient Spread time;
    private transient Thousands thousands;
    private transient LiveModel live;
    private transient int task;
    private transient volatile List<String> scorer;
    private transient String lastFault;
    private transient Model model;
    private transient Engine engine;
    private transient Backlog backlog;

    public InferenceBolt(Deployment deployment, Settings settings, String run) {
        this.run = run;
        this.deployment = deployment;
        this.settings = settings;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        this.collector = collector;
        meters = new Meters(context, settings, RunObserver.of(run)::notice);
        rescored = meters.counter(Metric.WINDOWS_RESCORED);
        time = meters.spread(Metric.STAGE_SECONDS, "score");
        thousands = new Thousands(() -> collector.emit(Thousands.SCORED, List.of()));
        lastFault = "";
        task = context.getThisTaskId();
        live = ModelTasks.join(deployment, settings, run, configuration, task);
        model = live.current();
        engine = open(model);
        scorer = List.of(engine.name(), model.id());
        meters.info(Metric.SCORER, () -> scorer);
        backlog = new Backlog(collector, "score", 1, Duration.ZERO, this::score);
    }

    private Engine open(Model next) {
        Engines.Choice choice = Engines.open(settings.get(Keys.ENGINE), next);
        LOG.info("Scoring with model {} on engine {}", next.id(), choice.describe());
        return choice.engine();
    }

    /** False if the model is gone, or another worker took one that this worker's engine cannot run. */
    private boolean switchTo(String id) {
        Optional<Model> next = live.find(id);
        if (next.isEmpty()) {
            return false;
        }
        try {
            Engine opened = open(next.get());
            engine.close();
            engine = opened;
            model = next.get();
            return true;
        } catch (EngineUnavailableException e) {
            return false;
        }
    }

    @Override
    public void execute(Tuple tuple) {
        backlog.accept(tuple);
    }

    private void score(Tuple tuple) {
        Window window = (Window) tuple.getValue(0);
        if (!window.model().equals(model.id()) && !switchTo(window.model())) {
            // Its token ids mean nothing to another model. The replay is tokenized afresh.
            backlog.fail(tuple);
            return;
        }
        long start = System.nanoTime();
        List<ScoredChunk> chunks = new Scorer(model, engine).score(window);
        engine.fault().ifPresent(this::rescored);
        time.addSince(start);
        scorer = List.of(engine.name(), model.id());
        chunks.forEach(each -> live.offer(each.chunk().tweets()));
        ScoredWindow scored = new ScoredWindow(chunks);
        backlog.finish(List.of(tuple), () -> {
            collector.emit(tuple, new Values(scored));
            thousands.add(scored.size());
        });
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
        backlog.helpers.stop();
        if (backlog.helpers.awaitEnd()) {
            engine.close();
        }
        live.leave(task);
        meters.close();
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
        return Backlog.configuration(settings);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("window"));
        declarer.declareStream(Thousands.SCORED, new Fields());
    }
}
