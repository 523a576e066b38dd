package dev.tweetstorm.bench.queries;

import dev.tweetstorm.bench.measure.Report;
import dev.tweetstorm.bench.rig.Corpus;
import dev.tweetstorm.bench.rig.Job;
import dev.tweetstorm.bench.rig.Rig;
import dev.tweetstorm.bench.rig.Sender;
import dev.tweetstorm.bench.rig.SocketDestination;
import dev.tweetstorm.bench.rig.Workload;
import dev.tweetstorm.cli.generate.Destination;
import dev.tweetstorm.cli.generate.Generator;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.why.Why;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.trends.Recount;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A stream of fifty posts a second into a large corpus, and questions and changes meanwhile, beside one plain scan of the stored records. */
public final class QueriesBench {
    /** A larger corpus is scanned only once. */
    private static final long MOST_SCANNED_OFTEN = 10_000_000;

    private static final Duration WARMING = Duration.ofSeconds(30);
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final int LAGS = 12;

    private final Rig rig;
    private final Workload workload;
    private final History history;
    private final int rounds;
    private final Report report;

    public QueriesBench(Rig rig, Workload workload, Corpus texts, long count, int rounds) {
        this.rig = rig;
        this.workload = workload;
        this.rounds = rounds;
        history = new History(rig, texts, workload.model(), count);
        report = new Report(workload.title(String.format(Locale.ROOT, "A stream on top of %,d stored tweets", count)));
    }

    /** @param length how long to watch the CPU */
    public Report run(Duration length) throws IOException, InterruptedException {
        Settings settings = rig.emptyDataverse();
        long start = history.store(settings);
        long bytes = FileUtils.sizeOfDirectory(rig.file("asterixdb").toFile());
        add("bytes a post, with the server's log", (double) bytes / (double) history.count());
        String url = Sender.url(Rig.freePort());
        Generator stream = new Generator(workload.tweets(), History.RATE, 0);
        try (Store store = new Store(settings);
                Job job = Job.storing(rig, settings, url)) {
            long streamStart =
                    System.currentTimeMillis() - Duration.ofMinutes(1).toMillis();
            CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> {
                try (Destination socket = new SocketDestination(url)) {
                    stream.send(Long.MAX_VALUE, socket);
                }
            });
            try {
                watch(new Figures(store, store.corpora().get(settings.get(Keys.CORPUS))), streamStart, length);
                ask(store, settings.get(Keys.CORPUS), start);
            } finally {
                stream.stop();
                sending.join();
            }
            job.await(stream.sent(), () -> {});
        }
        rig.settle();
        try (Store store = new Store(settings)) {
            Rig.require(
                    history.count() + stream.sent() - rounds,
                    store.posts().summaries().get(0).posts());
        }
        return report;
    }

    private void watch(Figures figures, long since, Duration length) throws IOException, InterruptedException {
        Thread.sleep(WARMING.toMillis());
        Duration before = cpu();
        Thread.sleep(length.toMillis());
        add("cores kept busy", (double) cpu().minus(before).toMillis() / (double) length.toMillis());
        ManagementFactory.getMemoryMXBean().gc();
        add(
                "live heap, MiB",
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1_048_576.0);

        DoubleSummaryStatistics lags = new DoubleSummaryStatistics();
        for (int i = 0; i < LAGS; i++) {
            Thread.sleep(i * 250L);
            long now = System.currentTimeMillis();
            AtomicLong labelled = new AtomicLong();
            AtomicLong counted = new AtomicLong();
            do {
                Thread.sleep(200);
                // A post that was sent at that time is in the trends once they have more than all that had arrived by
                // then.
                Stream.of(labelled, counted).forEach(each -> each.set(0));
                figures.fromTrends(
                        Topic.ALL,
                        since - since % figures.interval(),
                        TimeSpans.LAST_TIME,
                        (topic, time, posts, models) -> counted.addAndGet(posts.posts()));
                figures.forEachPost(
                        since - since % figures.interval(), now, post -> labelled.addAndGet(post.hasMood() ? 1 : 0));
            } while (counted.get() <= labelled.get());
            lags.accept((System.currentTimeMillis() - now) / 1e3);
        }
        add("until a post is in the trends, mean seconds", lags.getAverage());
        add("the same, longest", lags.getMax());
    }

    private Duration cpu() {
        return rig.serverCpu()
                .plus(ProcessHandle.current().info().totalCpuDuration().orElseThrow());
    }

    private void ask(Store store, String corpus, long start) throws IOException, InterruptedException {
        int scans = history.count() > MOST_SCANNED_OFTEN ? 1 : rounds;
        String count = rig.use() + "SELECT t.sentiment, count(*) AS n FROM %s t GROUP BY t.sentiment;";
        time("a plain scan", scans, () -> rig.run(count.formatted("TweetBatches b UNNEST b.tweets")));
        if (history.count() <= MOST_SCANNED_OFTEN) {
            time("count Tweets by sentiment", scans, () -> rig.run(count.formatted("Tweets")));
        }
        long middle = start + history.count() * 500 / History.RATE;
        time(
                "count TweetsBetween, an hour",
                rounds,
                () -> rig.run(count.formatted("TweetsBetween('" + Instant.ofEpochMilli(middle) + "', '"
                        + Instant.ofEpochMilli(middle + HOUR) + "')")));
        for (String word : List.of("good", History.RARE)) {
            Filter filter = Filter.of(corpus);
            filter.query = word;
            time("search " + word, rounds, () -> store.posts().search(filter, Posts.Order.NEWEST, 100, post -> {}));
        }
        Figures figures = new Figures(store, store.corpora().get(corpus));
        long end = (System.currentTimeMillis() / HOUR + 1) * HOUR;
        time("the dashboard's figures and posts, for a day", rounds, () -> {
            store.trends(corpus, figures.corpus().seconds()).series(Topic.ALL, end - 24 * HOUR, end, HOUR / 12, 0);
            figures.overview(end - 48 * HOUR, end - 24 * HOUR, end);
            store.posts().first(Filter.of(corpus, Topic.ALL, end - 24 * HOUR, end), Posts.Order.NEWEST, 21);
        });
        Why why = new Why(figures, Topic.ALL, Sentiment.NEGATIVE, middle, middle + HOUR);
        time("why, for an hour", rounds, () -> why.ask(20, new Events(figures).coverage(why.from(), why.to())));
        AtomicLong next = new AtomicLong(history.count() / 2);
        time("delete --id", rounds, () -> {
            Filter one = Filter.of(corpus);
            one.ids = List.of(History.id(next.incrementAndGet()));
            Rig.require(1, store.posts().count(one));
            Recount.upkeep(store).delete(one);
        });
    }

    private void time(String what, int times, Task.Step step) throws IOException, InterruptedException {
        double[] seconds = new double[times];
        for (int round = 0; round < times; round++) {
            long start = System.nanoTime();
            step.run();
            seconds[round] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds);
        add(what + ", seconds", seconds[times / 2]);
    }

    private void add(String what, double value) {
        rig.notices().accept(what + ": " + Report.hundredths(value));
        report.add("measure", what, "value", Report.hundredths(value));
    }
}
