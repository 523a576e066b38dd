package dev.tweetstorm.bolts;

import com.codahale.metrics.Counter;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.metrics.Distribution;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.UiTweetCounter;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.LeasedScorer;
import dev.tweetstorm.models.deploy.LiveModel;
import dev.tweetstorm.models.deploy.ModelLease;
import dev.tweetstorm.pipeline.Run;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.Window;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scores each window in one call of an engine, with the model that tokenized it. There is one in each worker, and it picks its engine there. */
public final class InferenceBolt extends BacklogBolt {

    private static final Logger LOG = LoggerFactory.getLogger(InferenceBolt.class);

    private final Deployment deployment;
    private final boolean onStream;
    private transient Counter rescored;
    private transient Distribution time;
    private transient UiTweetCounter uiCounter;
    private transient LiveModel live;
    private transient volatile LeasedScorer open;
    private transient volatile List<String> labels;
    private transient @Nullable String lastFault;
    private transient @Nullable List<String> topics;
    private transient @Nullable Tagger tagger;

    public InferenceBolt(Run run, Deployment deployment, boolean onStream) {
        super(run);
        this.onStream = onStream;
        this.deployment = deployment;
    }

    @Override
    void start(Map<String, Object> storm) throws IOException {
        rescored = task.meters.counter(Metric.WINDOWS_RESCORED);
        time = task.meters.distribution(Metric.STAGE_SECONDS, "score");
        uiCounter = new UiTweetCounter(() -> collector.emit(UiTweetCounter.SCORED, List.of()));
        live = join(deployment, storm);
        try (ModelLease current = live.current()) {
            open = open(current.model.id());
            labels = List.of(open.scorer().engine().name(), current.model.id());
        }
        task.meters.info(Metric.SCORER, () -> labels);
        startThreads("score", 1, Duration.ZERO, this::score);
    }

    private LeasedScorer open(String model) throws IOException {
        LeasedScorer opened = live.open(model);
        if (onStream) {
            opened.scorer().keepUp();
        }
        LOG.info(
                "Scoring with model {} on engine {}",
                model,
                opened.scorer().choice().describe());
        return opened;
    }

    private void score(Tuple tuple) {
        Window window = (Window) tuple.getValue(0);
        if (!window.model().equals(open.lease().model.id())) {
            try {
                LeasedScorer before = open;
                open = open(window.model());
                before.close();
            } catch (IOException | UserException e) {
                // The model is gone, or this worker's engine cannot run it. The replay is tokenized afresh.
                fail(tuple);
                return;
            }
        }
        long start = System.nanoTime();
        ScoredWindow scored = new ScoredWindow(
                open.scorer().score(window).stream().map(this::withTopics).toList());
        time.addSince(start);
        Engine engine = open.scorer().engine();
        labels = List.of(engine.name(), window.model());
        open.scorer().fault().ifPresent(fault -> {
            rescored.inc();
            if (!fault.equals(lastFault)) {
                task.alarm(fault + "; scoring on the CPU with " + engine.name());
            }
            lastFault = fault;
        });
        scored.chunks().forEach(each -> live.offer(each.chunk().tweets()));
        finish(List.of(tuple), () -> {
            collector.emit(tuple, new Values(scored));
            uiCounter.add(scored.size());
        });
    }

    private ScoredChunk withTopics(ScoredChunk scored) {
        List<String> pending = scored.chunk().origin().pendingTopics();
        if (pending.isEmpty()) {
            return scored;
        }
        if (tagger == null || !pending.equals(topics)) {
            topics = pending;
            tagger = new Tagger(Topic.ofFlat(pending));
        }
        return tagger.finish(
                scored, task.settings.get(Keys.ONLY_TRACKED), open.scorer().targets());
    }

    @Override
    void stop() {
        if (task.awaitThreads()) {
            open.close();
        }
        live.leave(task.context.getThisTaskId());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("window"));
        declarer.declareStream(UiTweetCounter.SCORED, new Fields());
    }
}
