package dev.tweetstorm.spouts.priority;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Limits;
import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.overload.Governor;
import dev.tweetstorm.overload.Router;
import dev.tweetstorm.overload.Sample;
import dev.tweetstorm.overload.Spool;
import dev.tweetstorm.pipeline.Task;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.IntakeJob;
import dev.tweetstorm.spouts.intake.ModelSpeed;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.SourceStorage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The intake when there are priority classes. It splits what streams bring by class, sheds what the governor will not
 * keep, and gives the spout the rest in the governor's order. Input that can wait, such as files and the spool, gets
 * the capacity that the classes leave.
 */
public final class ClassedIntake extends Intake {
    /** Tweets that are not yet in the spool, and the callback to run once they are. */
    record Deferral(Chunk chunk, Runnable whenSpooled) {}

    /** The approximate size of a post in a small chunk. */
    private static final long POST_BYTES = 256;

    private final List<PriorityClass> classes;
    private final Router router;
    private final Governor<Entry> governor;
    private final List<ClassMeters> meters;
    private final ShedCounter shedCounts;
    private final long budget;

    /** The bytes that each queue may hold: one for each class, one for input that can wait, and one for deferrals. */
    private final long queueBudget;

    private final long[] queuedBytes;
    private final Map<Long, Governor.Ticket<Entry>> underWay = new HashMap<>();
    private final BlockingQueue<Deferral> deferrals = new LinkedBlockingQueue<>();
    private long deferredBytes;
    private long bytesUnderWay;

    public ClassedIntake(Task task, ModelSpeed speed, SourceStorage storage, BiPredicate<String, String> isNamed) {
        // The queues may hold as many bytes as are in flight. They hold no token ids or requests, so the heap has room.
        super(Limits.of(task.settings).pendingBytes() * 2, speed, task);
        Settings settings = task.settings;
        classes = PriorityClass.all(settings);
        router = new Router(classes, isNamed);
        governor = new Governor<>(classes, settings.get(Keys.POLICY), settings.get(Keys.FEEDBACK), now());
        meters = classes.stream().map(each -> ClassMeters.of(each, task.meters)).toList();
        shedCounts = new ShedCounter(settings, storage);
        budget = Limits.of(settings).pendingBytes();
        queueBudget = budget / (classes.size() + 2);
        queuedBytes = new long[classes.size() + 1];
    }

    /** Returns the jobs that have to run alongside the sources. */
    public List<IntakeJob> jobs(Spool spool) {
        return List.of(shedCounts, new SpoolWriter(spool, deferrals));
    }

    private long now() {
        return TimeUnit.NANOSECONDS.toMillis(task.run.nanos().getAsLong());
    }

    @Override
    public synchronized void take(Chunk chunk, Runnable whenStored) {
        waitUntil(() -> queuedBytes[classes.size()] < queueBudget);
        enqueue(chunk.inLane(classes.size()), now(), whenStored);
    }

    @Override
    public void admitLive(Chunk chunk, Runnable whenStored) {
        inPieces(chunk, whenStored, this::takeLive);
    }

    private void takeLive(Chunk chunk, Runnable whenStored) {
        int[][] rows = router.split(chunk);
        long arrivedAt = now() - Math.max(0, System.currentTimeMillis() - chunk.arrivedAt());
        AtomicInteger open = new AtomicInteger(1);
        Runnable settle = () -> {
            if (open.decrementAndGet() == 0) {
                whenStored.run();
            }
        };
        Supplier<Runnable> part = () -> {
            open.incrementAndGet();
            return settle;
        };
        for (int k = 0; k < rows.length; k++) {
            if (rows[k].length > 0) {
                admitClass(chunk, k, rows[k], arrivedAt, Math.min(queueBudget, POST_BYTES * speed.mostPosts()), part);
            }
        }
        if (chunk.records() > chunk.size()) {
            super.take(chunk.withoutTweets(), part.get());
        }
        settle.run();
    }

    private synchronized void admitClass(
            Chunk chunk, int k, int[] rows, long arrivedAt, long mostUnshed, Supplier<Runnable> part) {
        PriorityClass.Shedding shedding = classes.get(k).shed();
        waitUntil(() -> switch (shedding) {
            case NEVER -> queuedBytes[k] < mostUnshed;
            case DEFER -> deferredBytes < queueBudget;
            case DROP -> true;
        });
        meters.get(k).arrived().inc(rows.length);
        double share = governor.arrive(k, rows.length, arrivedAt, now());
        boolean full = shedding != PriorityClass.Shedding.NEVER && queuedBytes[k] >= queueBudget;
        Sample sample = Sample.of(rows, isStopped() ? 1 : full ? 0 : share, ThreadLocalRandom.current());
        if (sample.kept().length > 0) {
            enqueue(chunk.select(sample.kept()).inLane(k), arrivedAt, part.get());
        }
        if (sample.shed().length > 0 && shedding == PriorityClass.Shedding.DROP) {
            count(k, chunk, sample.shed());
        } else if (sample.shed().length > 0) {
            shed(hold(chunk.select(sample.shed()).inLane(k), part.get()));
        }
    }

    private void enqueue(Chunk chunk, long arrivedAt, Runnable whenStored) {
        Entry entry = hold(chunk, whenStored);
        queuedBytes[chunk.priorityClass()] += entry.bytes();
        governor.enqueue(chunk.priorityClass(), chunk.size(), arrivedAt, entry);
    }

    private void count(int k, Chunk chunk, int[] rows) {
        String name = classes.get(k).name();
        meters.get(k).shed().inc(rows.length);
        shedCounts.add(name, defers(k), chunk, rows);
        task.run.listener().shed(name, defers(k), rows.length);
    }

    private boolean defers(int k) {
        return classes.get(k).shed() == PriorityClass.Shedding.DEFER;
    }

    private void shed(Entry entry) {
        Chunk chunk = entry.chunk();
        count(chunk.priorityClass(), chunk, IntStream.range(0, chunk.size()).toArray());
        if (defers(chunk.priorityClass())) {
            deferredBytes += entry.bytes();
            deferrals.add(new Deferral(chunk, () -> spooled(entry)));
        } else {
            super.stored(entry);
        }
    }

    private synchronized void spooled(Entry entry) {
        deferredBytes -= entry.bytes();
        super.stored(entry);
    }

    /** After a stop, all queued chunks are released at once. */
    @Override
    public synchronized @Nullable Entry poll() {
        Entry tweetless = super.poll();
        if (tweetless != null) {
            return tweetless;
        }
        long now = now();
        if (!isStopped()) {
            governor.expire(now, late -> shed(dequeued(late)));
        }
        Governor.Ticket<Entry> ticket =
                isStopped() ? governor.force(now) : bytesUnderWay < budget ? governor.next(now) : null;
        if (ticket == null) {
            return null;
        }
        Entry entry = number(dequeued(ticket.item()));
        underWay.put(entry.chunk().serial(), ticket);
        bytesUnderWay += entry.bytes();
        return entry;
    }

    private synchronized Entry dequeued(Entry entry) {
        queuedBytes[entry.chunk().priorityClass()] -= entry.bytes();
        notifyAll();
        return entry;
    }

    @Override
    public synchronized void stored(Entry entry) {
        Governor.Ticket<Entry> ticket = underWay.remove(entry.chunk().serial());
        if (ticket != null) {
            bytesUnderWay -= entry.bytes();
            governor.done(ticket, now());
            if (ticket.lane() < classes.size()) {
                meters.get(ticket.lane()).delaySeconds().add((now() - ticket.arrivedAt()) / 1e3);
            }
        }
        super.stored(entry);
    }
}
