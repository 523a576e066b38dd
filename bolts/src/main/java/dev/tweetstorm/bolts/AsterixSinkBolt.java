package dev.tweetstorm.bolts;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Target;
import dev.tweetstorm.asterixdb.client.TweetStore;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.metrics.Meters;
import dev.tweetstorm.metrics.Thousands;
import dev.tweetstorm.trends.Stored;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** Acks a window once AsterixDB has confirmed all of it. */
public final class AsterixSinkBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    /** Windows that are waiting are written together, up to this many tweets, as each write costs the server a query. */
    private static final int TWEETS_PER_WRITE = 100_000;

    private final Settings settings;
    private final String run;

    private transient RunObserver observer;
    private transient AsterixClient client;
    private transient Outages outages;
    private transient TweetStore store;
    private transient Meters meters;
    private transient SinkMeters measured;
    private transient Thousands thousands;
    private transient Backlog backlog;
    private transient OutputCollector collector;
    private transient Helpers pulse;
    private transient boolean withTrends;

    /** When each write that is under way began. */
    private transient Map<Thread, Long> writing;

    public AsterixSinkBolt(Settings settings, String run) {
        this.settings = settings;
        this.run = run;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        observer = RunObserver.of(run);
        meters = new Meters(context, settings, observer::notice);
        measured = new SinkMeters(meters);
        thousands = new Thousands(() -> collector.emit(Thousands.STORED, List.of()));
        client = new AsterixClient(settings.get(Keys.URL));
        outages = new Outages(observer, collector);
        // Small windows spend their time waiting for a look-up, which is dear, and which any number of writes through a
        // feed can share.
        boolean small = !PriorityClass.all(settings).isEmpty() && settings.get(Keys.WRITER) == Keys.Writer.FEED;
        Duration apart = small ? Collections.max(Limits.of(settings).windowWaits()) : Duration.ZERO;
        Target target = new Target(
                settings.get(Keys.DATAVERSE),
                settings.get(Keys.CORPUS),
                settings.get(Keys.TWEETS_PER_RECORD),
                settings.get(Keys.WRITE_TIMEOUT),
                settings.get(Keys.WRITER) == Keys.Writer.FEED ? settings.get(Keys.FEED_SOCKET) : Optional.empty(),
                Collections.min(List.of(apart.multipliedBy(3), Duration.ofMillis(100))));
        store = TweetStore.open(
                client,
                target,
                (pause, fault) -> {
                    measured.retries.inc();
                    outages.failed(fault);
                    Thread.sleep(pause.toMillis());
                },
                outages::report);
        this.collector = collector;
        withTrends = settings.get(Keys.FILTER) != Keys.Filter.OFF;
        writing = new ConcurrentHashMap<>();
        pulse = new Helpers("pulse", 1, new Pulse(settings, meters, client, context.getThisTaskIndex())::beat);
        backlog = new Backlog(collector, "writer", settings.get(Keys.WRITERS) * (small ? 4 : 1), apart, this::write);
    }

    @Override
    public void execute(Tuple tuple) {
        pulse.rethrow();
        backlog.accept(tuple);
        if (TupleUtils.isTick(tuple)) {
            backlog.finish(List.of(), () -> tellTrends(List.of(), new Stored[0]));
        }
    }

    /** All that this task stored before the time that goes with it has been told, now or earlier. */
    private void tellTrends(List<Tuple> anchors, Stored[] chunks) {
        writing.remove(Thread.currentThread());
        if (withTrends) {
            long now = System.currentTimeMillis();
            collector.emit(
                    CollectBolt.STORED,
                    anchors,
                    new Values(chunks, writing.values().stream().reduce(now, Math::min)));
        }
    }

    private void write(Tuple first) throws InterruptedException {
        List<Tuple> tuples = new ArrayList<>();
        List<ScoredChunk> chunks = new ArrayList<>();
        int tweets = 0;
        for (Tuple tuple = first; tuple != null; tuple = tweets < TWEETS_PER_WRITE ? backlog.poll() : null) {
            ScoredWindow window = (ScoredWindow) tuple.getValue(0);
            tuples.add(tuple);
            chunks.addAll(window.chunks());
            tweets += window.size();
        }
        writing.put(Thread.currentThread(), System.currentTimeMillis());
        long start = System.nanoTime();
        List<TweetStore.Receipt> receipts = store.store(chunks);
        measured.wrote(start);
        outages.succeeded();
        for (int i = 0; i < chunks.size(); i++) {
            measured.durable(chunks.get(i).chunk(), receipts.get(i).totals());
            observer.written(
                    chunks.get(i), receipts.get(i).totals(), receipts.get(i).refused());
        }
        int perRecord = settings.get(Keys.TWEETS_PER_RECORD);
        Stored[] stored = IntStream.range(0, withTrends ? chunks.size() : 0)
                .filter(i -> !chunks.get(i).chunk().origin().span().isEmpty())
                .mapToObj(i -> Stored.of(chunks.get(i), receipts.get(i), perRecord))
                .toArray(Stored[]::new);
        backlog.finish(tuples, () -> {
            receipts.forEach(receipt -> thousands.add(receipt.totals().stored()));
            tellTrends(tuples, stored);
        });
    }

    @Override
    public void cleanup() {
        backlog.helpers.stop();
        pulse.stop();
        meters.close();
        store.close();
        client.close();
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
        return Backlog.configuration(settings);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
        declarer.declareStream(Thousands.STORED, new Fields());
        declarer.declareStream(CollectBolt.STORED, new Fields("chunks", "settledBefore"));
    }
}
