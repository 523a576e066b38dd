package dev.tweetstorm.store;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Retry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Writes through a feed, which costs the server a third of what an UPSERT does but gives no receipt and drops records
 * silently. So each record is then looked up, and what is not there is written over HTTP.
 *
 * <p>A record that a query finds is durable: its lock is held until its commit is in the log on disk.
 */
final class FeedWriter implements RecordWriter {
    /** The window tells this write of a record from an earlier one, which another model may have scored. */
    private static final String FIND = """
            SELECT VALUE [b.id, b.`window`] FROM parse_json($p) wanted, TweetBatches b
            WHERE to_string(wanted) /*+ indexnl */ = b.id;""";

    private static final Retry POLLS = Retry.FOREVER.pausing(Duration.ofMillis(10), Duration.ofMillis(500));

    /** Records are given up for lost when this many look-ups in a row, over about two seconds, find none of them. */
    private static final int FRUITLESS_POLLS = 9;

    /** How long HTTP alone is used after the feed has failed. */
    private static final Retry RESTS = Retry.FOREVER.pausing(Duration.ofSeconds(1), Duration.ofMinutes(5));

    private final Dataverse dataverse;
    private final Settings settings;
    private final Duration lookUpsApart;
    private final Feed feed;
    private final RecordWriter http;

    private final Consumer<String> notices;
    /** The writes that have been sent, and lack some records. One look-up serves them all, and there is one at a time. */
    private final Set<Unconfirmed> waiting = ConcurrentHashMap.newKeySet();

    private final ReentrantLock looking = new ReentrantLock(true);

    private long nextLookUpAt = System.nanoTime();

    private static final class Unconfirmed {
        /** Of two records with one id, the later overwrites the earlier. */
        final Map<String, BatchRecord> missing = new ConcurrentHashMap<>();

        /** When the latest look-up that had its records began. Guarded by {@code looking}. */
        long lookedAt = System.nanoTime();
    }

    private int failures;
    private Instant restsUntil = Instant.MIN;

    FeedWriter(
            Dataverse dataverse,
            Settings settings,
            Duration lookUpsApart,
            RecordWriter http,
            Consumer<String> notices) {
        this.dataverse = dataverse;
        this.settings = settings;
        this.lookUpsApart = lookUpsApart;
        this.feed = new Feed(
                dataverse,
                settings.get(Keys.WRITE_TIMEOUT),
                settings.get(Keys.FEED_SOCKET).orElseThrow());
        this.http = http;
        this.notices = notices;
    }

    @Override
    public void write(List<BatchRecord> records) throws IOException {
        List<BatchRecord> missing = isResting() ? records : throughFeed(records);
        if (!missing.isEmpty()) {
            http.write(missing);
        }
    }

    /** Returns the records that the feed did not store. */
    private List<BatchRecord> throughFeed(List<BatchRecord> records) throws IOException {
        Unconfirmed own = new Unconfirmed();
        Map<String, BatchRecord> missing = own.missing;
        records.forEach(record -> missing.put(record.id(), record));
        try {
            feed.send(BatchRecord.array(records));
            long sentAt = System.nanoTime();
            waiting.add(own);
            for (int fruitless = 1; !missing.isEmpty() && fruitless <= FRUITLESS_POLLS; ) {
                int before = missing.size();
                LockSupport.parkNanos(POLLS.pauseAfter(fruitless).toNanos());
                lookUp(own);
                fruitless = missing.size() < before ? 1 : fruitless + 1;
            }
            if (missing.isEmpty()) {
                feed.proved(sentAt);
                worked();
            } else {
                failed("it lost " + missing.size() + " of " + records.size() + " records");
            }
        } catch (IOException e) {
            failed(String.valueOf(e.getMessage()));
        }
        waiting.remove(own);
        return missing.isEmpty()
                ? List.of()
                : records.stream()
                        .filter(record -> missing.remove(record.id(), record))
                        .toList();
    }

    /** Returns when a look-up that began after this call has ended. */
    private void lookUp(Unconfirmed own) throws IOException {
        long askedAt = System.nanoTime();
        looking.lock();
        try {
            if (isResting()) {
                throw new IOException("it has failed for another write");
            }
            if (own.lookedAt - askedAt < 0 && !own.missing.isEmpty()) {
                LockSupport.parkNanos(nextLookUpAt - System.nanoTime());
                long start = System.nanoTime();
                nextLookUpAt = start + lookUpsApart.toNanos();
                List<Unconfirmed> all = List.copyOf(waiting);
                removeFound(all);
                all.forEach(each -> each.lookedAt = start);
            }
        } finally {
            looking.unlock();
        }
    }

    private void removeFound(List<Unconfirmed> writes) throws IOException {
        String ids = writes.stream()
                .flatMap(write -> write.missing.keySet().stream())
                .collect(joining("\",\"", "[\"", "\"]"));
        dataverse.run(
                FIND,
                Map.of("p", ids),
                settings.get(Keys.WRITE_TIMEOUT),
                found -> writes.forEach(write -> write.missing.computeIfPresent(
                        found.path(0).asText(),
                        (id, record) ->
                                record.scored().window().equals(found.path(1).asText()) ? null : record)));
    }

    private synchronized boolean isResting() {
        return Instant.now().isBefore(restsUntil);
    }

    private synchronized void worked() {
        failures = 0;
    }

    private synchronized void failed(String why) {
        if (isResting()) {
            return;
        }
        if (failures++ == 0) {
            notices.accept("the feed failed, so writes go over HTTP until it works again: " + why);
        }
        feed.stop();
        restsUntil = Instant.now().plus(RESTS.pauseAfter(failures));
    }

    @Override
    public void writeDeadLetters(String corpus, List<DeadLetter> letters) throws IOException {
        http.writeDeadLetters(corpus, letters);
    }

    @Override
    public void probe() throws IOException {
        http.probe();
    }

    /** While a feed runs, its dataset can be neither indexed nor dropped. Another writer that needs it starts it again. */
    @Override
    public void close() {
        feed.stop();
        http.close();
    }
}
