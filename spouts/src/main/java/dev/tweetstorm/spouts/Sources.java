package dev.tweetstorm.spouts;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Setting;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.file.DatasetSource;
import dev.tweetstorm.spouts.file.FileSource;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.jetstream.JetstreamSource;
import dev.tweetstorm.spouts.kafka.KafkaSource;
import dev.tweetstorm.spouts.mastodon.MastodonSource;
import dev.tweetstorm.spouts.socket.SocketSource;
import dev.tweetstorm.spouts.x.XSource;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The sources that a user has named, and the settings with which to read them. */
public record Sources(List<String> names, Settings settings, List<Source> all) implements Serializable {
    public static final String DEMO = "demo:";

    /** @param own the settings that are valid only with such a source */
    private record Type(String regex, String syntax, BiFunction<String, Settings, Source> parse, Setting<?>... own) {}

    /** A name is of the first of these that it matches, and otherwise a file. */
    private static final List<Type> TYPES = List.of(
            new Type("kafka://.*", "kafka://", KafkaSource::new, Keys.FROM_OFFSET),
            new Type("socket://.*", "socket://", SocketSource::new),
            new Type("x:(?!/).*", "x:", XSource::new, Keys.MAX_POSTS),
            new Type(
                    "mastodon://.*|wss?://[^/]*/api/v1/streaming.*",
                    "mastodon://",
                    MastodonSource::new,
                    Keys.KEYWORDS,
                    Keys.LANGUAGES),
            new Type("jetstream|wss?://.*", "jetstream", JetstreamSource::new, Keys.KEYWORDS, Keys.LANGUAGES),
            new Type("dataset:.*", "dataset:NAME", DatasetSource::new),
            new Type(DEMO, DEMO, (name, settings) -> new DemoSource(settings)));

    /** @throws UsageException if a name is not well formed */
    public Sources(List<String> names, Settings settings) {
        this(List.copyOf(names), settings, parse(names, settings));
    }

    private static List<Source> parse(List<String> names, Settings settings) {
        List<Source> sources = new ArrayList<>();
        List<String> files = new ArrayList<>(names);
        Set<Setting<?>> used = new HashSet<>();
        for (Type type : TYPES) {
            List<String> own =
                    files.stream().filter(name -> name.matches(type.regex)).toList();
            own.forEach(name -> sources.add(type.parse.apply(name, settings)));
            own.forEach(name -> used.addAll(List.of(type.own)));
            files.removeAll(own);
        }
        for (Setting<?> setting :
                TYPES.stream().flatMap(type -> Stream.of(type.own)).toList()) {
            if (!used.contains(setting) && !settings.isDefault(setting)) {
                throw new UsageException(Keys.flagOf(setting) + " needs a "
                        + TYPES.stream()
                                .filter(type -> List.of(type.own).contains(setting))
                                .map(Type::syntax)
                                .sorted()
                                .collect(joining(" or "))
                        + " source");
            }
        }
        if (sources.stream().filter(XSource.class::isInstance).count() > 1) {
            throw new UsageException("give X as a source once, as each post would be paid for twice");
        }
        for (String name : files) {
            if (name.matches("\\w+://.*")) {
                throw new UsageException("there is no source " + name.substring(0, name.indexOf("://") + 3)
                        + "; give a file, a folder, -, "
                        + TYPES.stream().map(Type::syntax).collect(joining(", ")));
            }
        }
        if (!files.isEmpty()) {
            sources.add(0, new FileSource(files, settings));
        }
        return sources;
    }

    /** Fails at once on a source that is missing or cannot be read there. */
    public void check(boolean onCluster, Consumer<String> notices) {
        all.forEach(source -> source.check(onCluster, notices));
        List<PriorityClass> classes = PriorityClass.all(settings);
        if (!classes.isEmpty() && !hasPriorityClasses()) {
            notices.accept("Priority classes are for streams; nothing is shed from files and datasets, which can wait");
            return;
        }
        classes.forEach(each -> each.sources().stream()
                .filter(name -> !names.contains(name)
                        && all.stream().noneMatch(source -> source.aliases().contains(name)))
                .forEach(name -> notices.accept("Class " + each.name() + " names " + name
                        + ", which is neither a source of this run nor one of its Kafka topics")));
    }

    /** Returns whether a chunk of this origin comes from the source or Kafka topic that a priority class names. */
    boolean isNamed(String origin, String named) {
        return all.stream().anyMatch(source -> source.isNamed(origin, named));
    }

    /** Returns whether there are priority classes and a stream that they apply to. */
    boolean hasPriorityClasses() {
        return !PriorityClass.all(settings).isEmpty() && hasStream();
    }

    public boolean hasStream() {
        return all.stream().anyMatch(Source::isStream);
    }

    /** See {@link Source#planned}. */
    public Sources planned(Checkpoints checkpoints, Consumer<String> notices) throws IOException {
        List<Source> planned = new ArrayList<>();
        for (Source source : all) {
            planned.add(source.planned(checkpoints, notices));
        }
        return new Sources(names, settings, planned);
    }

    public int tasks() {
        return all.stream().anyMatch(Source::isPartitioned) ? settings.get(Keys.WORKERS) : 1;
    }

    List<SourceReader> open(Source.Context context) {
        return all.stream()
                .filter(source -> source.isPartitioned() || context.task().getThisTaskIndex() == 0)
                .map(source -> source.open(context))
                .toList();
    }
}
