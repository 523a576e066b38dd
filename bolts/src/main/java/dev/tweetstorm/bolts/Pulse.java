package dev.tweetstorm.bolts;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Metric;
import dev.tweetstorm.metrics.Readings;
import dev.tweetstorm.trends.Keeper;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Writes a worker's health into the dataset Health, where a dashboard on any machine finds it. For one thread. */
final class Pulse {
    private static final long PERIOD_MILLIS = 1_000;

    /** Rates are over this many periods. A worker that has read nothing in them writes only once in as many. */
    private static final int SPAN = 5;

    record ClassHealth(String name, long targetMillis, double delayMillis, double tweets, double shed) {}

    record Health(
            String id,
            String topology,
            String corpus,
            long savedAt,
            double tweetsPerSecond,
            double latencyMillis,
            double windowFill,
            String engine,
            String model,
            List<ClassHealth> classes) {}

    private final Settings settings;
    private final Meters meters;
    private final AsterixClient client;
    private final int worker;
    private final Deque<Readings> past = new ArrayDeque<>();
    private long beats;

    Pulse(Settings settings, Meters meters, AsterixClient client, int worker) {
        this.settings = settings;
        this.meters = meters;
        this.client = client;
        this.worker = worker;
    }

    void beat() throws InterruptedException {
        Thread.sleep(PERIOD_MILLIS);
        Readings now = meters.ofWorker();
        past.add(now);
        Readings then = past.size() > SPAN ? past.remove() : past.element();
        boolean busy = now.total(Metric.RECORDS_READ) > then.total(Metric.RECORDS_READ)
                || now.total(Metric.RECORDS) > then.total(Metric.RECORDS);
        if (beats++ % SPAN == 0 || busy) {
            try {
                client.upsert(
                        Schema.use(settings.get(Keys.DATAVERSE))
                                + "UPSERT INTO Health AS r (SELECT VALUE x FROM parse_json($p) x) RETURNING r.id;",
                        List.of(health(then, now)),
                        1);
            } catch (IOException outage) {
                // The sink tells of that.
            }
        }
    }

    private Health health(Readings then, Readings now) {
        List<ClassHealth> classes = PriorityClass.all(settings).stream()
                .map(each -> new ClassHealth(
                        each.name(),
                        each.target().toMillis(),
                        1e3 * now.meanSince(then, Metric.CLASS_DELAY_SECONDS, each.name()),
                        now.rateSince(then, Metric.CLASS_TWEETS, each.name()),
                        now.rateSince(then, Metric.CLASS_SHED, each.name())))
                .toList();
        List<String> scorer = now.labels(Metric.SCORER);
        return new Health(
                Keeper.nameOf(settings) + "/" + worker,
                settings.get(Keys.NAME),
                settings.get(Keys.CORPUS),
                System.currentTimeMillis(),
                now.rateSince(then, Metric.RECORDS, "stored"),
                1e3 * now.meanSince(then, Metric.LATENCY_SECONDS),
                now.meanSince(then, Metric.WINDOW_FILL_RATIO),
                scorer.isEmpty() ? "" : scorer.get(0),
                scorer.isEmpty() ? "" : scorer.get(1),
                classes);
    }
}
