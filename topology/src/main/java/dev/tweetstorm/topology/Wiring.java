package dev.tweetstorm.topology;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.bolts.BatchingBolt;
import dev.tweetstorm.bolts.InferenceBolt;
import dev.tweetstorm.bolts.SinkBolt;
import dev.tweetstorm.bolts.TokenizerBolt;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.Lineage;
import dev.tweetstorm.models.deploy.LiveModel;
import dev.tweetstorm.pipeline.Run;
import dev.tweetstorm.pipeline.SideFeature;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.spouts.TweetSpout;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.policy.WaitStrategyProgressive;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;

/** The topology and its Storm configuration. A run waits for its {@code finishers}, which are side features. */
record Wiring(StormTopology topology, Config configuration, Deployment model, int finishers) {
    static final String SPOUT = "read";
    static final String TOKENIZER = "tokenize";
    static final String BATCHER = "batch";
    static final String INFERENCE = "score";
    static final String SINK = SideFeature.SINK;

    /** The length of Storm's queues. It leaves room for all that a deactivated spout emits, as that spout cannot wait. */
    private static final int QUEUE_TUPLES = 2_048;

    /** Returns how many tasks take part in a model swap: a tokenizer and an inference task for each worker. */
    static int modelTasks(Settings settings) {
        return 2 * settings.get(Keys.WORKERS);
    }

    static Lineage lineage(Settings settings, String model) {
        return new Lineage(
                settings.get(Keys.DATAVERSE) + "." + settings.get(Keys.CORPUS),
                model,
                settings.isSet(Keys.MODEL) || settings.isSet(Keys.ESCALATE));
    }

    static Wiring of(Run run, Sources sources, Deployment model, Output output, Consumer<String> notices) {
        Settings settings = run.settings();
        int workers = settings.get(Keys.WORKERS);
        String runId = run.id();
        boolean isLive = sources.hasStream();
        double workersPerSpout = (double) workers / sources.tasks();
        double annotating = Annotation.secondsPerPost(settings);
        TopologyBuilder builder = new TopologyBuilder();
        try (SourceStorage storage = output.storage().apply(settings)) {
            builder.setSpout(
                    SPOUT,
                    new TweetSpout(
                            run,
                            sources.planned(storage.checkpoints(), notices),
                            output.storage(),
                            model.id(),
                            () -> (LiveModel.secondsPerPost(model, runId, isLive) + annotating) / workersPerSpout),
                    sources.tasks());
        } catch (IOException e) {
            throw UserException.cannot("read how far the sources are stored", e);
        }
        // Even with a spout in each worker, a topic may have too few partitions to give them all work.
        builder.setBolt(TOKENIZER, new TokenizerBolt(run, model, output.storage(), StoredModels::new), workers)
                .directGrouping(SPOUT);
        builder.setBolt(BATCHER, new BatchingBolt(run), workers)
                .localOrShuffleGrouping(TOKENIZER)
                .allGrouping(SPOUT, TweetSpout.ENDED);
        BoltDeclarer inference = builder.setBolt(INFERENCE, new InferenceBolt(run, model, isLive), workers)
                .localOrShuffleGrouping(BATCHER);
        if (settings.get(Keys.GPUS) > 0) {
            inference.addResource("gpu.count", settings.get(Keys.GPUS));
        }
        builder.setBolt(SINK, new SinkBolt(run, output.sink(), isLive), workers).localOrShuffleGrouping(INFERENCE);
        Config configuration = configuration(settings);
        int finishers = 0;
        for (SideFeature feature : output.sideFeatures()) {
            finishers += feature.attach(builder, configuration, run) ? 1 : 0;
        }
        if (model.registry() instanceof BlobRegistry.Address blobs) {
            configuration.put(BlobRegistry.PREFIX_KEY, blobs.prefix());
        }
        return new Wiring(builder.createTopology(), configuration, model, finishers);
    }

    private static Config configuration(Settings settings) {
        Config config = new Config();
        config.setNumWorkers(settings.get(Keys.WORKERS));
        config.setNumAckers(settings.get(Keys.WORKERS));
        config.setMessageTimeoutSecs(Limits.of(settings).timeoutSeconds());
        config.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
        config.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, QUEUE_TUPLES);
        config.put(Config.TOPOLOGY_TRANSFER_BUFFER_SIZE, QUEUE_TUPLES);
        config.put(Config.TOPOLOGY_STATS_SAMPLE_RATE, 1.0);
        // Storm measures load by queue length, which means nothing here; the spout balances by bytes.
        config.put(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true);
        Serializers.register(config);
        spreadEachStage(config, settings);
        config.put(
                Config.TOPOLOGY_WORKER_CHILDOPTS,
                "--add-modules=jdk.incubator.vector -Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=0 -XX:+UseParallelGC -Xmx"
                        + (settings.get(Keys.WORKER_HEAP) >> 20) + "m");
        // An idle executor sleeps at once instead of spinning: tuples are few and large, and the cores are needed.
        long longestWait = Collections.max(Limits.of(settings).windowWaits()).toMillis();
        boolean hasClasses = !PriorityClass.all(settings).isEmpty();
        long nap = Math.max(1, Math.min(10, longestWait / (hasClasses ? 10 : 5)));
        // On a slow stream, the waking of idle bolts is most of a worker's work.
        long boltNap = hasClasses || longestWait < 1_000 ? nap : 25;
        for (String waiter : List.of("spout", "bolt", "backpressure")) {
            config.put("topology." + waiter + ".wait.strategy", WaitStrategyProgressive.class.getName());
            config.put("topology." + waiter + ".wait.progressive.level1.count", 0);
            config.put("topology." + waiter + ".wait.progressive.level2.count", 0);
            config.put(
                    "topology." + waiter + ".wait.progressive.level3.sleep.millis",
                    waiter.equals("bolt") ? boltNap : nap);
        }
        return config;
    }

    /**
     * Keeps two executors of a stage out of one worker, as the default scheduler does by itself. The resource-aware one packs executors by their memory, and heeds constraints
     * only with this strategy.
     */
    private static void spreadEachStage(Config config, Settings settings) {
        List<String> components = List.of(SPOUT, TOKENIZER, BATCHER, INFERENCE, SINK);
        config.setTopologyStrategy(
                "org.apache.storm.scheduler.resource.strategies.scheduling.ConstraintSolverStrategy");
        config.put(
                Config.TOPOLOGY_RAS_CONSTRAINTS,
                components.stream()
                        .collect(toMap(name -> name, name -> Map.of("incompatibleComponents", List.of(name)))));
        long heap = settings.get(Keys.WORKER_HEAP) >> 20;
        // An acker and the trend bolts need room too.
        long share =
                heap / (components.size() + 2 + settings.get(Keys.FILTER_BOLTS).orElse(1));
        config.setTopologyWorkerMaxHeapSize(heap);
        config.put(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB, share);
        config.put(Config.TOPOLOGY_ACKER_RESOURCES_ONHEAP_MEMORY_MB, share);
    }
}
