package dev.tweetstorm.cli;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Score tweets on Storm in this process, and store them in AsterixDB.")
final class RunCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description =
                    "A file, a folder, - for standard input, kafka://HOST:PORT/TOPIC, socket://HOST:PORT, jetstream (or its wss:// address), or dataset:NAME.")
    List<String> names;

    @Option(names = "--corpus", paramLabel = "NAME", description = "A label for what this run stores.")
    @Nullable
    String corpus;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The topology's name. Each name keeps its own position in a stream.")
    @Nullable
    String name;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    SettingFlags.Keep keep;

    @Mixin
    SettingFlags.Input input;

    @Mixin
    SettingFlags.Streams streams;

    @Mixin
    SettingFlags.Track track;

    @Option(names = "--only-tracked", description = "Store only the posts that have a tracked topic.")
    boolean onlyTracked;

    @Option(names = "--dashboard", description = "Serve the live page of trends while it runs.")
    boolean dashboard;

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = flags.settings();
        return new LocalJob(
                        names, onlyTracked ? settings.with(Keys.ONLY_TRACKED, "true") : settings, dashboard, flags.json)
                .run();
    }
}
