package dev.tweetstorm.topology;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.access.Passwords;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.bolts.AsterixSinkBolt;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.SettingsFile;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.models.deploy.Deployer;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.Shelf;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.storm.StormSubmitter;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** The main class for {@code storm jar}: submits the topology to a cluster. */
public final class TweetTopology {
    private static final String USAGE =
            "usage: TweetTopology [--config FILE] [--set KEY=VALUE]... [--name NAME] [--track NAME=KEYWORDS]... SOURCE...";

    private static final String STORM_FILE = "storm.conf.file";

    private TweetTopology() {}

    public static void main(String[] arguments) {
        try {
            Sources sources = parse(Stream.concat(reclaimedConfig().stream(), Stream.of(arguments))
                    .toList());
            submit(sources, prepare(sources));
        } catch (UserException e) {
            System.err.println(Passwords.hiddenIn("tweetstorm: " + e.getMessage()));
            System.exit(e instanceof UsageException ? 2 : 1);
        }
    }

    private static void submit(Sources sources, Wiring wiring) {
        Settings settings = sources.settings();
        String name = settings.get(Keys.NAME);
        String prefix = (String) requireNonNull(wiring.configuration().get(BlobShelf.PREFIX_KEY));
        Map<String, Object> storm = Utils.readStormConfig();
        try (BlobShelf shelf = new BlobShelf(storm, prefix);
                Shelf namesakes = new BlobShelf(storm, BlobShelf.Address.prefixOf(name))) {
            try {
                Deployer.begin(shelf, Deployer.upload(shelf, settings.get(Keys.MODEL)), Wiring.modelTasks(settings));
                StormSubmitter.submitTopology(name, wiring.configuration(), wiring.topology());
            } catch (IOException | TException | RuntimeException e) {
                if (!shelf.mayBeInUse(name)) {
                    for (String key : shelf.keys()) {
                        shelf.delete(key);
                    }
                }
                throw new UserException(
                        "Storm did not take the topology " + name + ": "
                                + requireNonNullElse(
                                        ExceptionUtils.getRootCause(e).getMessage(), e.toString()),
                        e);
            }
            // Storm took the name, so whatever else lies under it was left by topologies that have ended.
            for (String key : namesakes.keys()) {
                if (!(BlobShelf.Address.prefixOf(name) + key).startsWith(prefix)) {
                    namesakes.delete(key);
                }
            }
        } catch (IOException e) {
            throw UserException.cannot("keep the model on the cluster", e);
        }
    }

    /** {@code storm jar} takes --config for its own, and has Storm read that file in place of storm.yaml. One that says nothing of
     * Storm or Nimbus is ours.
     */
    private static List<String> reclaimedConfig() {
        String file = System.getProperty(STORM_FILE, "");
        if (file.isEmpty()
                || Utils.findAndReadConfigFile(file, false).keySet().stream()
                        .anyMatch(key -> key.startsWith("storm.") || key.startsWith("nimbus."))) {
            return List.of();
        }
        System.clearProperty(STORM_FILE);
        return List.of("--config", file);
    }

    /** Named flags win over --set, and that over the file. */
    static Sources parse(List<String> arguments) {
        Map<String, String> file = Map.of();
        Map<String, String> assigned = new HashMap<>();
        Map<String, String> named = new HashMap<>();
        List<String> sources = new ArrayList<>();
        for (Iterator<String> words = arguments.iterator(); words.hasNext(); ) {
            String word = words.next();
            if (!word.startsWith("--")) {
                sources.add(word);
                continue;
            }
            if (word.equals("--only-tracked")) {
                named.put(Keys.ONLY_TRACKED.key(), "true");
                continue;
            }
            String[] flag = word.split("=", 2);
            if (flag.length == 1 && !words.hasNext()) {
                throw new UsageException(USAGE);
            }
            String value = flag.length == 2 ? flag[1] : words.next();
            if (flag[0].equals("--config")) {
                file = SettingsFile.read(Path.of(value));
            } else if (flag[0].equals("--set") && value.contains("=")) {
                assigned.put(value.substring(0, value.indexOf('=')), value.substring(value.indexOf('=') + 1));
            } else if (flag[0].equals("--track")) {
                Topic.track(value, named);
            } else if (Keys.flags().containsKey(flag[0])) {
                named.put(Keys.flags().get(flag[0]).key(), value);
            } else {
                throw new UsageException("cannot use " + flag[0] + "; " + USAGE);
            }
        }
        if (sources.isEmpty()) {
            throw new UsageException(USAGE);
        }
        Map<String, String> values = new HashMap<>(file);
        values.putAll(assigned);
        values.putAll(named);
        return new Sources(sources, Settings.DEFAULTS.with(values));
    }

    /** Checks all that can be checked before a worker starts, and sees to the schema. */
    static Wiring prepare(Sources sources) {
        Settings settings = sources.settings();
        if (settings.get(Keys.URL).isEmpty()) {
            throw new UsageException("a cluster cannot use the embedded AsterixDB; set asterixdb.url");
        }
        Limits.of(settings).requireHeap(settings.get(Keys.WORKER_HEAP));
        if (!settings.get(Keys.ENGINE).equals(Engines.AUTO)) {
            var unused = Engines.provider(settings.get(Keys.ENGINE));
        }
        sources.checkForCluster(System.err::println);
        // A JVM can use a little less than the heap that it is given.
        var unusedMemory = settings.modelMemory(settings.get(Keys.WORKER_HEAP) / 8 * 7);
        Model first = Models.load(settings.get(Keys.MODEL), 0);
        if (first.ownEngine().isPresent() && !settings.get(Keys.ENGINE).equals(Engines.AUTO)) {
            throw new UsageException("model " + first.id() + " has an engine of its own; leave the engine at auto");
        }
        Deployment model = Deployment.of(settings.get(Keys.MODEL), first);
        try (AsterixClient client = new AsterixClient(settings.get(Keys.URL))) {
            Schema.ensure(client, settings.get(Keys.DATAVERSE));
        }
        String run = UUID.randomUUID().toString();
        BlobShelf.Address shelf =
                new BlobShelf.Address(BlobShelf.Address.prefixOf(settings.get(Keys.NAME)) + run + ".");
        return Wiring.of(
                sources.planned(System.err::println), model.on(shelf), new AsterixSinkBolt(settings, run), run);
    }
}
