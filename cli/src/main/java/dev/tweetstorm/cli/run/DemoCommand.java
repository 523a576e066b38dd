package dev.tweetstorm.cli.run;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.spouts.Sources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description = "Run on generated posts, with the dashboard, until Ctrl-C. They go to the corpus demo.")
public final class DemoCommand implements Callable<Integer> {
    private static final Map<String, String> PRESET = Map.of(
            Keys.CORPUS.key(),
            "demo",
            Keys.NAME.key(),
            "demo",
            Keys.INTERVAL.key(),
            "5s",
            Keys.BATCH_MAX_WAIT.key(),
            "250ms",
            "topics.coffee",
            "coffee",
            "topics.trains",
            "train",
            "topics.weather",
            "weather");

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    SettingFlags.Alert alert;

    @Override
    public Integer call() throws IOException, InterruptedException {
        new LocalJob(List.of(Sources.DEMO), flags.settingsOver(PRESET), true, flags.json).run();
        return 0;
    }
}
