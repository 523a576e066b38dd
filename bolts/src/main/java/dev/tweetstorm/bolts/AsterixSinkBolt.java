package dev.tweetstorm.bolts;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Target;
import dev.tweetstorm.asterixdb.client.TweetStore;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;

/**
 * Acks a window once AsterixDB has confirmed all of it. Writing is left to other threads, so this one is never blocked:
 * during an outage every pending window gets here, and is kept from timing out. The spouts' budgets bound how many.
 */
public final class AsterixSinkBolt extends BaseRichBolt {
    private static final long serialVersionUID = 1;

    /** Windows that are waiting are written together, up to this many tweets, as each write costs the server a query. */
    private static final int TWEETS_PER_WRITE = 100_000;

    private final Settings settings;
    private final String run;
    private transient OutputCollector collector;
    private transient RunObserver observer;
    private transient AsterixClient client;
    private transient Outages outages;
    private transient TweetStore store;
    private transient BlockingQueue<Tuple> waiting;
    private transient Set<Tuple> held;
    private transient Helpers writers;

    public AsterixSinkBolt(Settings settings, String run) {
        this.settings = settings;
        this.run = run;
    }

    @Override
    public void prepare(Map<String, Object> configuration, TopologyContext context, OutputCollector collector) {
        this.collector = collector;
        observer = RunObserver.of(run);
        client = new AsterixClient(settings.get(Keys.URL));
        outages = new Outages(observer);
        Target target = new Target(
                settings.get(Keys.DATAVERSE),
                settings.get(Keys.CORPUS),
                settings.get(Keys.TWEETS_PER_RECORD),
                settings.get(Keys.WRITE_TIMEOUT),
                settings.get(Keys.WRITER) == Keys.Writer.FEED ? settings.get(Keys.FEED_SOCKET) : Optional.empty());
        store = TweetStore.open(
                client,
                target,
                (pause, fault) -> {
                    outages.failed(fault);
                    Thread.sleep(pause.toMillis());
                },
                outages::report);
        waiting = new LinkedBlockingQueue<>();
        held = Collections.newSetFromMap(new IdentityHashMap<>());
        writers = new Helpers("writer", settings.get(Keys.WRITERS), this::writeWaiting);
    }

    @Override
    public synchronized void execute(Tuple tuple) {
        writers.rethrow();
        if (TupleUtils.isTick(tuple)) {
            held.forEach(collector::resetTimeout);
        } else {
            held.add(tuple);
            waiting.add(tuple);
        }
    }

    private void writeWaiting() throws InterruptedException {
        List<Tuple> tuples = new ArrayList<>();
        List<ScoredChunk> chunks = new ArrayList<>();
        int tweets = 0;
        for (Tuple tuple = waiting.take(); tuple != null; tuple = tweets < TWEETS_PER_WRITE ? waiting.poll() : null) {
            ScoredWindow window = (ScoredWindow) tuple.getValue(0);
            tuples.add(tuple);
            chunks.addAll(window.chunks());
            tweets += window.size();
        }
        List<TweetStore.Receipt> receipts = store.store(chunks);
        outages.succeeded();
        for (int i = 0; i < chunks.size(); i++) {
            observer.written(
                    chunks.get(i), receipts.get(i).totals(), receipts.get(i).refused());
        }
        ack(tuples);
    }

    private synchronized void ack(List<Tuple> tuples) {
        for (Tuple tuple : tuples) {
            held.remove(tuple);
            collector.ack(tuple);
        }
    }

    @Override
    public void cleanup() {
        writers.stop();
        store.close();
        client.close();
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
        return Map.of(
                Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS,
                Math.max(1, Limits.of(settings).timeoutSeconds() / 4));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
