package dev.tweetstorm.asterixdb.client;

import dev.tweetstorm.tweets.Backoff;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Totals;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores scored chunks, and does not return until every record of them is durable as a tweet or as a dead letter.
 *
 * <p>AsterixDB reports a bad record just as it does a passing fault. So a refused write is followed by a probe: if that
 * fails too, the server is at fault and the write waits; if not, the write is halved until single tweets are refused.
 * Any thread may call it.
 */
public final class TweetStore implements AutoCloseable {
    /** Escaping can make JSON seven times as long, and the server takes requests of 200 MB. */
    private static final int MAX_WRITE_BYTES = 24 << 20;

    /** A tweet is rejected when it is refused this often in a row, each time by a server that takes the probe. */
    private static final int REFUSALS = 3;

    private static final Backoff BACKOFF = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    /**
     * How a chunk's records ended.
     *
     * @param refused the tweets that the server would not take
     * @param records the ids of its TweetBatch records, in order
     */
    public record Receipt(Totals totals, List<DeadLetter> refused, BitSet refusedRows, List<String> records) {}

    /** What to do between attempts. */
    public interface Waiter {
        void await(Duration pause, IOException fault) throws InterruptedException;
    }

    private interface Attempt {
        void run() throws IOException;
    }

    private final RecordWriter writer;
    private final String corpus;
    private final int tweetsPerRecord;
    private final Waiter waiter;

    TweetStore(RecordWriter writer, String corpus, int tweetsPerRecord, Waiter waiter) {
        this.writer = writer;
        this.corpus = corpus;
        this.tweetsPerRecord = tweetsPerRecord;
        this.waiter = waiter;
    }

    public static TweetStore open(AsterixClient client, Target target, Waiter waiter, Consumer<String> notices) {
        RecordWriter http = new HttpWriter(client, target.dataverse(), target.timeout(), InstantSource.system());
        RecordWriter writer = target.feedSocket().isEmpty()
                ? http
                : new FeedWriter(client, target, http, InstantSource.system(), notices);
        return new TweetStore(writer, target.corpus(), target.tweetsPerRecord(), waiter);
    }

    @Override
    public void close() {
        writer.close();
    }

    /** Returns one receipt for each chunk, in order. */
    public List<Receipt> store(List<ScoredChunk> chunks) throws InterruptedException {
        List<BatchRecord> records = new ArrayList<>();
        for (ScoredChunk scored : chunks) {
            for (int from = 0, size = scored.chunk().size(); from < size; from += tweetsPerRecord) {
                records.add(BatchRecord.of(corpus, scored, from, Math.min(size, from + tweetsPerRecord)));
            }
        }
        List<Refusal> refusals = new ArrayList<>();
        for (List<BatchRecord> write : inWrites(records, BatchRecord::bytes)) {
            writeOrBisect(write, refusals);
        }

        List<Receipt> receipts = new ArrayList<>();
        Iterator<BatchRecord> inOrder = records.iterator();
        List<DeadLetter> letters = new ArrayList<>();
        for (ScoredChunk scored : chunks) {
            List<Refusal> own = refusals.stream()
                    .filter(refusal -> refusal.tweet.scored().equals(scored))
                    .toList();
            BitSet rows = new BitSet();
            own.forEach(refusal -> rows.set(refusal.tweet.from()));
            List<DeadLetter> refused = own.stream().map(Refusal::letter).toList();
            receipts.add(new Receipt(
                    Totals.of(scored.chunk(), scored.scores(), rows),
                    refused,
                    rows,
                    Stream.generate(() -> inOrder.next().id())
                            .limit((scored.chunk().size() + tweetsPerRecord - 1) / tweetsPerRecord)
                            .toList()));
            letters.addAll(scored.chunk().rejected());
            letters.addAll(refused);
        }
        for (List<DeadLetter> write : inWrites(
                letters, letter -> 300 + letter.header().length() + letter.raw().length())) {
            persist(() -> writer.writeDeadLetters(corpus, write));
        }
        return receipts;
    }

    private static <T> List<List<T>> inWrites(List<T> items, ToIntFunction<T> bytesOf) {
        List<List<T>> writes = new ArrayList<>();
        long bytes = MAX_WRITE_BYTES;
        for (T item : items) {
            if (bytes >= MAX_WRITE_BYTES) {
                writes.add(new ArrayList<>());
                bytes = 0;
            }
            writes.get(writes.size() - 1).add(item);
            bytes += bytesOf.applyAsInt(item);
        }
        return writes;
    }

    private void writeOrBisect(List<BatchRecord> records, List<Refusal> refusals) throws InterruptedException {
        BatchRecord first = records.get(0);
        boolean single = records.size() == 1 && first.size() == 1;
        StatementException refusal = refusalOf(records, single ? REFUSALS : 1);
        if (refusal == null) {
            return;
        }
        if (single) {
            refusals.add(new Refusal(first, String.valueOf(refusal.getMessage())));
        } else if (records.size() == 1) {
            int middle = first.from() + first.size() / 2;
            writeOrBisect(List.of(first.part(first.from(), middle)), refusals);
            writeOrBisect(List.of(first.part(middle, first.to())), refusals);
        } else {
            writeOrBisect(records.subList(0, records.size() / 2), refusals);
            writeOrBisect(records.subList(records.size() / 2, records.size()), refusals);
        }
    }

    /** Writes until it works, which gives null, or until a healthy server has refused it {@code times} in a row. */
    private @Nullable StatementException refusalOf(List<BatchRecord> records, int times) throws InterruptedException {
        int refused = 0;
        for (int failures = 1; ; failures++) {
            IOException fault = faultOf(() -> writer.write(records));
            if (fault == null) {
                return null;
            }
            if (fault instanceof StatementException refusal && faultOf(writer::probe) == null) {
                if (++refused == times) {
                    return refusal;
                }
            } else {
                refused = 0;
            }
            waiter.await(BACKOFF.after(failures), fault);
        }
    }

    private void persist(Attempt attempt) throws InterruptedException {
        IOException fault;
        for (int failures = 1; (fault = faultOf(attempt)) != null; failures++) {
            waiter.await(BACKOFF.after(failures), fault);
        }
    }

    private static @Nullable IOException faultOf(Attempt attempt) {
        try {
            attempt.run();
            return null;
        } catch (IOException e) {
            return e;
        }
    }

    private record Refusal(BatchRecord tweet, String why) {
        DeadLetter letter() {
            return DeadLetter.ofPost(
                    tweet.scored().chunk(),
                    tweet.from(),
                    DeadLetter.Cause.REFUSED,
                    "AsterixDB refuses it: " + Excerpt.of(why));
        }
    }
}
