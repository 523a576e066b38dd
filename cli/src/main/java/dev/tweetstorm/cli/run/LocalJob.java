package dev.tweetstorm.cli.run;

import dev.tweetstorm.asterixdb.server.Signals;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.LogFile;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.common.TopicCounts;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.dashboard.Dashboard;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.checked.Sampler;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.FolderRegistry;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.topology.Annotators;
import dev.tweetstorm.topology.KeptModels;
import dev.tweetstorm.topology.LocalRun;
import dev.tweetstorm.topology.LocalStorm;
import dev.tweetstorm.topology.Output;
import dev.tweetstorm.topology.Progress;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs a topology in this process, with the checks before it and the summary after it. */
record LocalJob(List<String> names, Settings settings, boolean withDashboard, boolean json) {
    private static final Duration TICK = Duration.ofMillis(250);

    void run() throws IOException, InterruptedException {
        Limits.of(settings).requireHeap(Runtime.getRuntime().maxMemory());
        if (withDashboard && !settings.get(Keys.STORE)) {
            throw new UsageException("the dashboard needs the database, and output.store is off");
        }
        if (settings.get(Keys.URL).isEmpty() && settings.get(Keys.STORE)) {
            // This check comes before anything is written to the data folder.
            Database.embedded(settings).requireIntact();
        }
        KeptModels kept = new KeptModels(settings);
        boolean isModelKnown = kept.isFamilyKnown() || !settings.get(Keys.STORE);
        if (isModelKnown) {
            Models.prefetch(settings.get(Keys.MODEL));
        }
        Path log = LogFile.use(settings, "run");
        // Remarks are held back until all checks have passed, so that a mistake prints only one line.
        List<String> remarks = new ArrayList<>();
        Output.check(new Sources(names, settings), false, remarks::add);
        Annotators.check(settings, Terminal.DOWNLOADS);
        long firstOrder = 0;
        Scorer trial = isModelKnown ? checkedScorer(settings) : null;
        FolderRegistry registry = null;
        LocalRun run;
        boolean drained;
        RunSummary.Outcome outcome;
        try (Dashboard dashboard = withDashboard ? new Dashboard(settings) : null;
                Database database = settings.get(Keys.STORE) ? new Database(settings) : null) {
            CompletableFuture<Settings> connected = database == null
                    ? CompletableFuture.completedFuture(settings)
                    : settings.get(Keys.URL).isEmpty()
                            ? CompletableFuture.supplyAsync(database::connect)
                            : CompletableFuture.completedFuture(database.connect());
            remarks.forEach(Terminal::say);
            Terminal.progress("Starting Storm");
            try (LocalStorm storm = new LocalStorm(settings.get(Keys.WORKERS));
                    Store store = database == null ? null : new Store(connected.join(), Terminal::say)) {
                Settings scoring = store == null ? settings : kept.recall(store, Terminal::say);
                trial = trial != null && scoring.model().equals(settings.model()) ? trial : checkedScorer(scoring);
                Model model = trial.model();
                registry = LocalStorm.registry(scoring, model, Terminal::say);
                if (store != null) {
                    kept.remember(store, scoring.model(), model);
                    if (dashboard != null) {
                        Terminal.say("The dashboard is at "
                                + dashboard.serve(
                                        store, new DeployedModel(settings, model), Database.upkeep(store, settings)));
                    }
                    Database.upkeep(store, settings).finishDeletions();
                    if (settings.readOptions().labelled()) {
                        Database.upkeep(store, settings).settle(settings.get(Keys.CORPUS));
                        firstOrder = store.corpora().mergedOrder(settings.get(Keys.CORPUS));
                    }
                }
                run = storm.submit(
                        new Sources(names, forAlerts(connected.join(), dashboard)),
                        Deployment.of(scoring.model(), model).on(registry),
                        Terminal::say);
                drained = follow(run, watchForEnd(run, log), database == null ? () -> {} : database::revive);
            }
            boolean merges = drained && run.isComplete() && database != null;
            outcome = merges ? finish(connected.join(), run, firstOrder) : RunSummary.Outcome.UNKNOWN;
        } finally {
            Optional.ofNullable(registry).ifPresent(FolderRegistry::retire);
        }
        // The summary comes last, so that its time includes the stopping of the server.
        new RunSummary(run.progress(), outcome, trial, settings).print(json);
        requireSuccess(run, drained);
    }

    /** Loads the model, and checks that its engine can run. */
    private static Scorer checkedScorer(Settings settings) {
        Scorer trial = Scorer.open(Models.load(settings.model(), Terminal.DOWNLOADS), settings.get(Keys.ENGINE));
        trial.close();
        return trial;
    }

    /** Turns alerts off for files, and points their links at this run's dashboard, without its token. */
    private Settings forAlerts(Settings connected, @Nullable Dashboard dashboard) {
        if (!settings.get(Keys.ALERT).isEmpty() && !names.contains("-") && !new Sources(names, settings).hasStream()) {
            Terminal.say(
                    "Alerts are for streams, so these files send none; tweetstorm events lists what happened in them");
            return connected.with(Keys.ALERT, "");
        }
        return dashboard == null ? connected : connected.with(Keys.DASHBOARD, dashboard.socket());
    }

    /** Merges what the run stored, now that its sinks are closed. */
    private static RunSummary.Outcome finish(Settings connected, LocalRun run, long firstOrder)
            throws InterruptedException {
        try (Store store = new Store(connected, Terminal::say)) {
            Database.catchUp(store, connected, connected.get(Keys.CORPUS));
            Corpus corpus = store.corpora().get(connected.get(Keys.CORPUS));
            OptionalLong fresh = store.posts().firstStoredBy(corpus.id(), run.id);
            if (connected.readOptions().labelled()) {
                Terminal.say(new Sampler(new Figures(store, corpus), Database.upkeep(store, connected))
                        .adoptInputLabels(firstOrder, run.progress().totals().stored(), fresh.orElse(0)));
            }
            return new RunSummary.Outcome(fresh, Optional.of(TopicCounts.of(store, corpus)));
        } catch (IOException | UserException e) {
            // All is stored, and the next command does the rest.
            return RunSummary.Outcome.UNKNOWN;
        }
    }

    private void requireSuccess(LocalRun run, boolean drained) {
        if (!drained && !run.isDrained()) {
            throw new UserException(Terminal.format(
                    "gave up waiting for %s: %,d records that were read are not stored; run this again to store them, and send again any from a socket or a pipe",
                    settings.sinkNames(), run.progress().pending()));
        }
        run.failure().ifPresent(cause -> {
            throw new CompletionException(cause);
        });
        if (!run.isComplete()) {
            throw new UserException("the posts are stored, but the trends are behind; the next command catches up");
        }
    }

    /** Returns the live count of the signals that have asked the run to stop. */
    private static AtomicInteger watchForEnd(LocalRun run, Path log) {
        AtomicInteger interrupts = new AtomicInteger();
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
        return interrupts;
    }

    /** Shows progress until the run ends. Returns false if it gives up waiting for the run to drain. */
    private boolean follow(LocalRun run, AtomicInteger interrupts, Runnable revive) throws InterruptedException {
        Instant deadline = Instant.MAX;
        long done = 0;
        while (!run.await(TICK)) {
            Progress now = run.progress();
            Terminal.progress(Terminal.format(
                            "%,d read  %,d stored  %,d rejected  %,d tweets/s",
                            now.read(), now.totals().stored(), now.totals().rejected(), now.tweetsPerSecond())
                    + (now.shed().total() > 0
                            ? Terminal.format("  %,d shed", now.shed().total())
                            : ""));
            // Progress extends the deadline, as a slow model may need longer for what was already read.
            if (run.isStopping()
                    && (deadline.equals(Instant.MAX) || now.totals().read() > done)) {
                done = now.totals().read();
                deadline = Instant.now().plus(settings.get(Keys.DRAIN_TIMEOUT));
            }
            if (interrupts.get() > 1 || Instant.now().isAfter(deadline)) {
                return false;
            }
            revive.run();
        }
        return true;
    }
}
