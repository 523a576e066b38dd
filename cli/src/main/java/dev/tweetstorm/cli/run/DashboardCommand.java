package dev.tweetstorm.cli.run;

import dev.tweetstorm.asterixdb.server.Signals;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.dashboard.Dashboard;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.store.Store;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dashboard",
        description = "Serve the live page of trends, for the embedded AsterixDB or any other, until Ctrl-C.")
public final class DashboardCommand implements Callable<Integer> {
    @Option(
            names = "--corpus",
            paramLabel = "NAME",
            description = "The one to open on (default: the most lately counted).")
    @Nullable
    String corpus;

    @Option(
            names = "--model",
            paramLabel = "NAME|PATH",
            description = "The one with which to try sentences when no run is live.")
    @Nullable
    String model;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = flags.settings();
        Model loaded = Models.load(settings.model(), Terminal.DOWNLOADS);
        try (Dashboard dashboard = new Dashboard(settings);
                Database database = new Database(settings);
                Store store = new Store(database.connect())) {
            Database.catchUp(store, settings, null);
            CountDownLatch stopped = new CountDownLatch(1);
            List.of("INT", "TERM").forEach(signal -> Signals.handle(signal, stopped::countDown));
            String url = dashboard.serve(store, new DeployedModel(settings, loaded), Database.upkeep(store, settings));
            Terminal.result(flags.json, Terminal.object().put("url", url), "The dashboard is at %s", url);
            while (!stopped.await(1, TimeUnit.SECONDS)) {
                database.revive();
            }
        }
        return 0;
    }
}
