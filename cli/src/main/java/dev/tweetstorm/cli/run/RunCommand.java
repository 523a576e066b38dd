package dev.tweetstorm.cli.run;

import dev.tweetstorm.config.SettingFlags;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Score tweets on Storm in this process, and store them in AsterixDB.")
public final class RunCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description =
                    "A file, a folder, - for standard input, kafka://HOST:PORT/TOPIC, socket://HOST:PORT, jetstream (or its wss:// address), x:, x:search, mastodon://HOST, or dataset:NAME.")
    List<String> names;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Topology topology;

    @Option(names = "--dashboard", description = "Serve the live page of trends while it runs.")
    boolean dashboard;

    @Override
    public Integer call() throws IOException, InterruptedException {
        new LocalJob(names, InputLabels.resolve(names, flags.settings()), dashboard, flags.json).run();
        return 0;
    }
}
