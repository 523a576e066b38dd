package dev.tweetstorm.spouts;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.CursorStore;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.read.TweetFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.storm.task.TopologyContext;

/** The sources that a user has named, and the settings with which to read them. */
public record Sources(List<String> names, Settings settings, Map<KafkaAddress, KafkaStart> starts)
        implements Serializable {
    /** Generated posts. */
    public static final String DEMO = DemoSource.NAME;

    private enum Kind {
        DEMO,
        FILE,
        KAFKA,
        SOCKET,
        JETSTREAM,
        DATASET
    }

    public Sources {
        names = List.copyOf(names);
    }

    public Sources(List<String> names, Settings settings) {
        this(names, settings, Map.of());
    }

    private static Kind kindOf(String name) {
        if (name.equals(DEMO)) {
            return Kind.DEMO;
        }
        if (name.equals(JetstreamSource.NAME) || name.matches("wss?://.*")) {
            return Kind.JETSTREAM;
        }
        Kind kind = name.startsWith(KafkaAddress.SCHEME)
                ? Kind.KAFKA
                : name.startsWith(SocketAddresses.SCHEME)
                        ? Kind.SOCKET
                        : name.startsWith(DatasetSource.SCHEME) ? Kind.DATASET : Kind.FILE;
        if (kind == Kind.FILE && name.matches("\\w+://.*")) {
            throw new UsageException("there is no source " + name.substring(0, name.indexOf("://") + 3)
                    + "; give a file, a folder, -, kafka://, socket://, jetstream, wss:// or dataset:NAME");
        }
        return kind;
    }

    private List<String> named(Kind kind) {
        return names.stream().filter(name -> kindOf(name) == kind).toList();
    }

    private List<KafkaGroup> groups() {
        return named(Kind.KAFKA).stream()
                .map(KafkaAddress::parse)
                .map(address -> new KafkaGroup(
                        address,
                        starts.containsKey(address)
                                ? settings.with(
                                        Keys.KAFKA_GROUP, starts.get(address).group())
                                : settings))
                .toList();
    }

    /** Fails at once on a source that is missing or cannot be read in this process. */
    public void check(Consumer<String> notices) {
        checkAnywhere(notices);
        TweetFile.expand(named(Kind.FILE)).forEach(file -> file.check(settings.readOptions()));
        named(Kind.SOCKET).forEach(name -> new SocketSource(name, settings).check());
    }

    /** A file is on one machine, and a worker that starts again would read it again from its start. */
    public void checkForCluster(Consumer<String> notices) {
        if (!named(Kind.FILE).isEmpty()) {
            throw new UsageException("a cluster cannot read the file "
                    + named(Kind.FILE).get(0) + "; use tweetstorm run, or send it to Kafka with tweetstorm generate");
        }
        checkAnywhere(notices);
    }

    private void checkAnywhere(Consumer<String> notices) {
        requireFor(Kind.KAFKA, settings.get(Keys.FROM_OFFSET).isPresent(), "--from-offset needs a kafka:// source");
        requireFor(
                Kind.JETSTREAM,
                !settings.get(Keys.KEYWORDS).isEmpty()
                        || !settings.get(Keys.LANGUAGES).isEmpty(),
                "--keywords and --languages need a jetstream source");
        named(Kind.SOCKET).forEach(SocketAddresses::parse);
        named(Kind.JETSTREAM).stream()
                .filter(name -> !name.equals(JetstreamSource.NAME))
                .forEach(JetstreamSource::subscription);
        named(Kind.DATASET).forEach(DatasetSource::sqlName);
        checkClasses(notices);
        groups().forEach(group -> group.check(notices));
    }

    private void checkClasses(Consumer<String> notices) {
        List<PriorityClass> classes = PriorityClass.all(settings);
        if (!classes.isEmpty() && !isClassed()) {
            notices.accept("Priority classes are for streams; nothing is shed from files and datasets, which can wait");
            return;
        }
        Set<String> known = new HashSet<>(names);
        for (KafkaGroup group : groups()) {
            group.address
                    .topics()
                    .forEach(topic ->
                            known.addAll(List.of(topic, KafkaAddress.SCHEME + group.address.brokers() + "/" + topic)));
        }
        named(Kind.JETSTREAM).forEach(name -> known.add(JetstreamSource.NAME));
        classes.forEach(each -> each.sources().stream()
                .filter(source -> !known.contains(source))
                .forEach(source -> notices.accept("Class " + each.name() + " names " + source
                        + ", which is neither a source of this run nor one of its Kafka topics")));
    }

    /** Whether there are priority classes, and a stream for them. */
    boolean isClassed() {
        return !PriorityClass.all(settings).isEmpty()
                && names.stream().map(Sources::kindOf).anyMatch(kind -> kind != Kind.FILE && kind != Kind.DATASET);
    }

    private void requireFor(Kind kind, boolean given, String otherwise) {
        if (given && named(kind).isEmpty()) {
            throw new UsageException(otherwise);
        }
    }

    /** Works out where Kafka is to be read from, and changes nothing. Call it just before the topology is submitted. */
    public Sources planned(Consumer<String> notices) {
        Map<KafkaAddress, KafkaStart> planned = new HashMap<>();
        for (KafkaGroup group : groups()) {
            try (AsterixClient client = new AsterixClient(settings.get(Keys.URL))) {
                planned.put(
                        group.address,
                        KafkaStart.plan(
                                group, settings, new CursorStore(client, settings.get(Keys.DATAVERSE)), notices));
            } catch (IOException e) {
                throw UserException.cannot("read how far Kafka is stored", e);
            }
        }
        return new Sources(names, settings, planned);
    }

    private Checkpoints checkpoints() {
        return new CursorStore(new AsterixClient(settings.get(Keys.URL)), settings.get(Keys.DATAVERSE));
    }

    /** Kafka's partitions are shared among one task in each worker. The first task alone reads the other sources. */
    public int tasks() {
        return named(Kind.KAFKA).isEmpty() ? 1 : settings.get(Keys.WORKERS);
    }

    Map<String, Object> forLagPanel() {
        return groups().stream().findFirst().map(KafkaGroup::forLagPanel).orElse(Map.of());
    }

    /** A pipe cannot be read again, and a sink that stores nothing leaves nowhere to keep a checkpoint. */
    private Source files(String model) {
        List<TweetFile> files = TweetFile.expand(named(Kind.FILE));
        return !files.isEmpty()
                        && files.stream().allMatch(TweetFile::isRegular)
                        && !settings.get(Keys.URL).isEmpty()
                ? new ResumingFileSource(files, settings, model, checkpoints())
                : new FileSource(files, settings.readOptions());
    }

    List<Source> open(TopologyContext task, String model) {
        List<Source> sources = new ArrayList<>();
        groups().forEach(group -> sources.add(new KafkaSource(
                group, new KafkaOffsets(requireNonNull(starts.get(group.address)), checkpoints()), settings, task)));
        if (task.getThisTaskIndex() == 0) {
            sources.add(files(model));
            named(Kind.DEMO).forEach(name -> sources.add(new DemoSource(settings)));
            named(Kind.SOCKET).forEach(name -> sources.add(new SocketSource(name, settings)));
            named(Kind.JETSTREAM).forEach(name -> sources.add(new JetstreamSource(name, settings, checkpoints())));
            named(Kind.DATASET).forEach(name -> sources.add(new DatasetSource(name, settings)));
        }
        return sources;
    }
}
