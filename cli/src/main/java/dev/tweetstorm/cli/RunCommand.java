package dev.tweetstorm.cli;

import dev.tweetstorm.asterixdb.server.DataFolder;
import dev.tweetstorm.asterixdb.server.Signals;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.FolderShelf;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.topology.LocalRun;
import dev.tweetstorm.topology.LocalStorm;
import dev.tweetstorm.topology.Progress;
import dev.tweetstorm.tweets.UserException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Score tweets on Storm in this process, and store them in AsterixDB.")
final class RunCommand implements Callable<Integer> {
    private static final Duration TICK = Duration.ofMillis(250);

    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description =
                    "A file, a folder, - for standard input, kafka://HOST:PORT/TOPIC, socket://HOST:PORT, jetstream (or its wss:// address), or dataset:NAME.")
    List<String> names;

    @Option(names = "--corpus", paramLabel = "NAME", description = "A label for what this run stores.")
    @Nullable
    String corpus;

    @Option(names = "--name", paramLabel = "NAME", description = "The topology's name, and by default its Kafka group.")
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

    private final AtomicInteger interrupts = new AtomicInteger();

    @Override
    public Integer call() throws InterruptedException {
        Settings settings = flags.settings();
        Limits.of(settings).requireHeap(Runtime.getRuntime().maxMemory());
        Path log = settings.get(Keys.DATA_DIR).resolve("logs/run.log");
        System.setProperty("tweetstorm.log", log.toString());
        new Sources(names, settings).check(Terminal::say);
        Model model = Models.load(settings.get(Keys.MODEL));
        Engines.Choice choice = Engines.open(settings.get(Keys.ENGINE), model);
        choice.engine().close();
        DataFolder.open(settings.get(Keys.DATA_DIR));

        FolderShelf shelf = LocalStorm.shelf(settings, model);
        try (Database database = new Database(settings)) {
            CompletableFuture<String> url = database.isEmbedded()
                    ? CompletableFuture.supplyAsync(database::connect)
                    : CompletableFuture.completedFuture(database.connect());
            Terminal.progress("Starting Storm");
            try (LocalStorm storm = new LocalStorm(settings.get(Keys.WORKERS))) {
                url.join();
                Sources sources = new Sources(names, database.forSink());
                LocalRun run = storm.submit(
                        sources, Deployment.of(settings.get(Keys.MODEL), model).on(shelf), Terminal::say);
                watchForEnd(run, log);
                boolean drained = follow(run, database, settings.get(Keys.DRAIN_TIMEOUT));
                Summary summary = new Summary(run.progress(), choice, model, settings);
                summary.print(flags.json, database.describe());
                if (!drained) {
                    throw new UserException(Terminal.format(
                            "gave up waiting for AsterixDB: %,d records that were read are not stored; run this again to store them",
                            run.progress().pending()));
                }
                return run.failure().map(Main::report).orElse(0);
            }
        } finally {
            shelf.discard();
        }
    }

    private void watchForEnd(LocalRun run, Path log) {
        for (String signal : List.of("INT", "TERM")) {
            Signals.handle(signal, () -> {
                if (interrupts.incrementAndGet() == 1) {
                    Terminal.say("Stopping: storing what has been read. Ctrl-C again gives up on that.");
                }
                run.stop();
            });
        }
        // This command ends by halting, so hooks run only when Storm ends the JVM over an error.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Terminal.error("the topology failed; see " + log)));
    }

    /** Shows progress until the run has drained, which gives true, or until draining is given up. */
    private boolean follow(LocalRun run, Database database, Duration drainTimeout) throws InterruptedException {
        Instant deadline = Instant.MAX;
        while (!run.await(TICK)) {
            Progress now = run.progress();
            Terminal.progress(Terminal.format(
                            "%,d read  %,d stored  %,d rejected  %,d tweets/s",
                            now.read(), now.totals().stored(), now.totals().rejected(), now.tweetsPerSecond())
                    + (now.shed().total() > 0
                            ? Terminal.format("  %,d shed", now.shed().total())
                            : ""));
            if (run.isStopping() && deadline.equals(Instant.MAX)) {
                deadline = Instant.now().plus(drainTimeout);
            }
            if (interrupts.get() > 1 || Instant.now().isAfter(deadline)) {
                return false;
            }
            database.revive();
        }
        return true;
    }
}
