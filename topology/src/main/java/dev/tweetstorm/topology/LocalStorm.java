package dev.tweetstorm.topology;

import dev.tweetstorm.bolts.AsterixSinkBolt;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.deploy.Deployer;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.FolderShelf;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.metricstore.NoOpMetricStore;
import org.apache.storm.topology.IRichBolt;

/** Storm's local cluster, whose port and files are its owner's alone. */
public final class LocalStorm implements AutoCloseable {
    /** A worker that Storm took for dead would start its sources again, so a laptop's sleep must not look like that. */
    private static final int PATIENCE_SECONDS = (int) Duration.ofDays(3).toSeconds();

    private static final String TEMPORARY = "java.io.tmpdir";

    private final Path folder;
    private final PrivateZooKeeper zookeeper = new PrivateZooKeeper();
    final LocalCluster cluster;

    public LocalStorm(int workers) {
        this(workers, Map.of());
    }

    LocalStorm(int workers, Map<String, Object> daemonSettings) {
        // Storm makes its folders there, for anyone to read, and they hold the settings with their passwords.
        String temporary = System.getProperty(TEMPORARY);
        try {
            folder = Files.createTempDirectory("tweetstorm-storm");
            zookeeper.start(folder, PATIENCE_SECONDS * 1_000);
            System.setProperty(TEMPORARY, folder.toString());
            cluster = new LocalCluster.Builder()
                    .withSupervisors(1)
                    .withPortsPerSupervisor(workers)
                    .withDaemonConf(configuration(zookeeper.getLocalPort(), daemonSettings))
                    .build();
        } catch (Exception e) {
            throw new IllegalStateException("Storm's local cluster did not start", e);
        } finally {
            System.setProperty(TEMPORARY, temporary);
        }
    }

    private static Map<String, Object> configuration(int zookeeperPort, Map<String, Object> more) {
        Map<String, Object> config = new HashMap<>(more);
        config.put(
                Config.STORM_ZOOKEEPER_SERVERS,
                List.of(InetAddress.getLoopbackAddress().getHostAddress()));
        config.put(Config.STORM_ZOOKEEPER_PORT, zookeeperPort);
        config.put(Config.STORM_ZOOKEEPER_SESSION_TIMEOUT, PATIENCE_SECONDS * 1_000);
        config.put(Config.STORM_LOCAL_HOSTNAME, "localhost");
        config.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true);
        config.put(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1);
        config.put(DaemonConfig.STORM_METRIC_STORE_CLASS, NoOpMetricStore.class.getName());
        config.put(DaemonConfig.STORM_DAEMON_METRICS_REPORTER_PLUGINS, List.of());
        config.put(DaemonConfig.NIMBUS_TASK_TIMEOUT_SECS, PATIENCE_SECONDS);
        config.put(DaemonConfig.NIMBUS_TASK_LAUNCH_SECS, PATIENCE_SECONDS);
        config.put(DaemonConfig.NIMBUS_SUPERVISOR_TIMEOUT_SECS, PATIENCE_SECONDS);
        config.put(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, PATIENCE_SECONDS);
        config.put(Config.WORKER_MAX_TIMEOUT_SECS, PATIENCE_SECONDS);
        return config;
    }

    /** Makes the shelf through which {@code model deploy} reaches a run in this process. The caller discards it. */
    public static FolderShelf shelf(Settings settings, Model first) {
        try {
            FolderShelf shelf = FolderShelf.create(settings.get(Keys.DATA_DIR), settings.get(Keys.NAME));
            Deployer.begin(shelf, first.id(), Wiring.modelTasks(settings));
            return shelf;
        } catch (IOException e) {
            throw UserException.cannot("use data folder " + settings.get(Keys.DATA_DIR), e);
        }
    }

    /** Starts the topology with the AsterixDB sink. The settings name the server, whose schema must be in place. */
    public LocalRun submit(Sources sources, Deployment model, Consumer<String> notices) {
        return submit(sources, model, notices, run -> new AsterixSinkBolt(sources.settings(), run));
    }

    /** Starts the topology with a sink that is made from the run's id. */
    public LocalRun submit(
            Sources sources, Deployment model, Consumer<String> notices, Function<String, IRichBolt> sink) {
        String id = UUID.randomUUID().toString();
        String name = sources.settings().get(Keys.NAME);
        Wiring wiring = Wiring.of(sources.planned(notices), model, sink.apply(id), id);
        LocalRun run =
                new LocalRun(sources.tasks(), wiring.topology().get_bolts().containsKey(Wiring.COLLECT), notices);

        RunObserver.REGISTERED.put(id, run);
        submit(name, wiring.configuration(), wiring.topology());
        return run;
    }

    /** Starts any topology. */
    public void submit(String name, Config configuration, StormTopology topology) {
        try {
            cluster.submitTopology(name, configuration, topology);
        } catch (org.apache.storm.thrift.TException e) {
            throw new IllegalStateException("Storm refused the topology", e);
        }
    }

    @Override
    public void close() {
        try {
            cluster.close();
        } catch (Exception e) {
            throw new IllegalStateException("Storm's local cluster did not stop", e);
        } finally {
            zookeeper.shutdown();
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
