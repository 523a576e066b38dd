package dev.tweetstorm.models.deploy;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The model that a worker tokenizes with, which follows the topology's plan. The tasks of one topology in one JVM share it, and
 * any thread may call it. Loading is done on a thread of its own, and tweets flow meanwhile.
 */
public final class LiveModel {
    private static final Map<String, LiveModel> BY_RUN = new HashMap<>();

    private final Deployment deployment;
    private final String engine;
    private final long memory;
    private final Consumer<String> notices;
    private final @Nullable Shelf shelf;
    private final Set<Integer> tasks = new ConcurrentSkipListSet<>();
    private final String reportKey = Report.PREFIX + UUID.randomUUID();
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(daemon("models"));

    private volatile Model current;
    private volatile @Nullable Shadow shadow;

    // These belong to the watcher's thread.
    private @Nullable Long planVersion;

    private Report report = new Report("", List.of(), "", "", "", Comparison.NONE);
    private @Nullable Report written;
    private boolean unreachable;

    private LiveModel(
            Deployment deployment, String engine, long memory, Map<String, Object> storm, Consumer<String> notices) {
        this.deployment = deployment;
        this.engine = engine;
        this.memory = memory;
        this.notices = notices;
        shelf = deployment.shelf() == null ? null : deployment.shelf().open(storm);
        current = first();
    }

    public static LiveModel join(
            Deployment deployment,
            String run,
            String engine,
            long memory,
            Map<String, Object> storm,
            int task,
            Consumer<String> notices) {
        synchronized (BY_RUN) {
            LiveModel live =
                    BY_RUN.computeIfAbsent(run, key -> new LiveModel(deployment, engine, memory, storm, notices));
            if (live.tasks.isEmpty() && live.shelf != null) {
                long pause = live.shelf instanceof FolderShelf ? 250 : 1_000;
                var unused = live.watcher.scheduleWithFixedDelay(live::look, pause, pause, TimeUnit.MILLISECONDS);
            }
            live.tasks.add(task);
            return live;
        }
    }

    /** A worker that starts again while Nimbus is away takes the first model, so that tweets flow, and catches up later. */
    private Model first() {
        try {
            return shelf == null
                    ? deployment.load(deployment.id(), null, memory)
                    : tried(Notes.plan(shelf).model());
        } catch (IOException | UserException e) {
            notices.accept("starting with model " + deployment.id() + ", as the deployed one is not to be had: "
                    + e.getMessage());
            try {
                return deployment.load(deployment.id(), null, memory);
            } catch (IOException second) {
                throw new UncheckedIOException(second);
            }
        }
    }

    private Model tried(String id) throws IOException {
        try (Scorer trial = Scorer.open(deployment.load(id, shelf, memory), engine)) {
            return trial.model();
        }
    }

    public Model current() {
        return current;
    }

    /** The model that a window was tokenized by, which may be another than the current one. */
    public Optional<Model> find(String id) {
        try {
            return Optional.of(deployment.load(id, shelf, memory));
        } catch (IOException | UserException e) {
            return Optional.empty();
        }
    }

    /** Shows tweets to the candidate, if there is one. It never waits. */
    public void offer(Tweets tweets) {
        Shadow now = shadow;
        if (now != null) {
            now.offer(tweets);
        }
    }

    void lookNow() {
        watcher.execute(this::look);
    }

    private void look() {
        Shelf at = requireNonNull(shelf);
        try {
            Long version = at.version(Plan.KEY);
            if (!version.equals(planVersion)) {
                follow(Notes.plan(at));
                planVersion = version;
            }
            Shadow now = shadow;
            report = new Report(
                    report.serial(),
                    List.copyOf(tasks),
                    current.id(),
                    report.engine(),
                    report.refusal(),
                    now == null ? Comparison.NONE : now.comparison());
            if (!report.equals(written)) {
                Notes.write(at, reportKey, report);
                written = report;
            }
            unreachable = false;
        } catch (IOException | RuntimeException e) {
            if (!unreachable && !watcher.isShutdown()) {
                notices.accept(
                        "cannot look for a new model, and going on with " + current.id() + ": " + e.getMessage());
            }
            unreachable = true;
        }
    }

    private void follow(Plan plan) throws IOException {
        try (Scorer trial = Scorer.open(deployment.load(plan.model(), shelf, memory), engine)) {
            Model model = trial.model();
            Shadow next = null;
            if (!plan.shadow().isEmpty()) {
                Scorer candidate = Scorer.open(deployment.load(plan.shadow(), shelf, memory), engine);
                next = new Shadow(Scorer.open(model, engine), candidate, plan.share());
            }
            replaceShadow(next);
            if (!model.id().equals(current.id())) {
                notices.accept("Now scoring with model " + model.id());
            }
            current = model;
            report = new Report(plan.serial(), List.of(), "", trial.engine().name(), "", Comparison.NONE);
        } catch (UserException e) {
            notices.accept("refused a model, and going on with " + current.id() + ": " + e.getMessage());
            report = new Report(
                    plan.serial(), List.of(), "", report.engine(), String.valueOf(e.getMessage()), Comparison.NONE);
        }
    }

    private void replaceShadow(@Nullable Shadow next) {
        Shadow before = shadow;
        shadow = next;
        if (before != null) {
            before.close();
        }
    }

    public void leave(int task) {
        synchronized (BY_RUN) {
            if (tasks.remove(task) && tasks.isEmpty()) {
                BY_RUN.values().remove(this);
                watcher.execute(() -> replaceShadow(null));
                if (shelf != null) {
                    watcher.execute(shelf::close);
                }
                watcher.shutdown();
            }
        }
    }

    static ThreadFactory daemon(String name) {
        return job -> {
            Thread thread = new Thread(job, "tweetstorm-" + name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
