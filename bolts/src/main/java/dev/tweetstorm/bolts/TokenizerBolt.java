package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.metrics.Distribution;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.LiveModel;
import dev.tweetstorm.models.deploy.ModelLease;
import dev.tweetstorm.pipeline.Run;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.Excerpt;
import dev.tweetstorm.tweets.read.Labels;
import java.util.Map;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;

/** Adds the annotations, the topics, people's labels and the model's features to each chunk. */
public final class TokenizerBolt extends StageBolt {
    private final Deployment deployment;
    private final Task.StorageFactory storage;
    private final ModelSource.Factory annotators;

    private transient ModelSource models;
    private transient Labels labels;
    private transient boolean hasWarned;
    private transient @Nullable Tagger lastTagger;
    private transient LiveModel live;
    private transient Distribution time;
    private transient LiveTopics topics;
    private transient boolean onlyTracked;

    public TokenizerBolt(Run run, Deployment deployment, Task.StorageFactory storage, ModelSource.Factory annotators) {
        super(run);
        this.storage = storage;
        this.annotators = annotators;
        this.deployment = deployment;
    }

    @Override
    void start(Map<String, Object> storm) {
        SourceStorage own = storage.apply(task.settings);
        topics = new LiveTopics(task, own);
        models = annotators.open(task.settings, own, task::alarm);
        labels = new Labels(task.settings.get(Keys.LABELS));
        onlyTracked = task.settings.get(Keys.ONLY_TRACKED);
        time = task.meters.distribution(Metric.STAGE_SECONDS, "tokenize");
        live = join(deployment, storm);
    }

    @Override
    void process(Tuple tuple) {
        long start = System.nanoTime();
        try (ModelLease current = live.current()) {
            EncodedChunk encoded = current.model.encode(tagged((Chunk) tuple.getValue(0)));
            time.addSince(start);
            collector.emit(tuple, new Values(encoded));
        }
        collector.ack(tuple);
    }

    private Chunk tagged(Chunk chunk) {
        Tagger tagger = topics.tagger();
        if (!tagger.equals(lastTagger)) {
            models.release();
            lastTagger = tagger;
        }
        return tagger.tag(
                tagger.annotate(chunk.with(labels.asChecked(chunk.tweets(), this::warn)), models), onlyTracked);
    }

    private void warn(String label) {
        if (!hasWarned) {
            task.notice("Labels such as " + Excerpt.of(label) + " are left out; say what they mean with --labels");
        }
        hasWarned = true;
    }

    @Override
    void stop() {
        models.release();
        topics.close();
        live.leave(task.context.getThisTaskId());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declare(new Fields("chunk"));
    }
}
