package dev.tweetstorm.spouts.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Every;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.Lag;
import dev.tweetstorm.spouts.intake.Ledger;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.intake.StreamGate;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.TweetReader;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** Reads one task's share of some topics into chunks, and saves an offset only when all before it is stored. */
final class KafkaReader implements SourceReader {
    private static final byte[] TOMBSTONE = {};

    private final KafkaGroup group;
    private final Settings settings;
    private final TopologyContext task;
    private final KafkaOffsets offsets;
    private final Map<TopicPartition, Partition> partitions = new HashMap<>();
    private @Nullable KafkaConsumer<byte[], byte[]> connected;
    private boolean troubled;

    /** When the last poll but one began, and the last. */
    private final long[] polledAt = new long[2];

    private volatile Lag lag = Lag.NONE;

    private static final class Partition {
        final Ledger<Long> ledger = new Ledger<>();
        final ChunkBuilder chunks;
        final TweetReader reader;
        /** The first offset that is not wholly read. A batch fills many chunks, and counts only with the last. */
        long next;

        /** When the record that is being read came to Kafka, and when the first one in the open chunk did. */
        long arrivedAt;

        long chunkArrivedAt;

        /** A time at which nothing was left to read. No later record has waited longer, whatever clock has stamped it. */
        long caughtUpAt;

        /** @param timed whether a chunk's arrival is that in Kafka, and not here */
        Partition(TopicPartition id, long start, StreamGate gate, ReadOptions options, boolean timed) {
            next = start;
            ledger.reach(start);
            chunks = new ChunkBuilder("kafka:" + id.topic() + "/" + id.partition(), InstantSource.system(), chunk -> {
                gate.admit(
                        timed ? chunk.arrived(Math.min(chunk.arrivedAt(), chunkArrivedAt)) : chunk,
                        ledger.expect(next));
                chunkArrivedAt = arrivedAt;
            });
            reader = new TweetReader(chunks, options, gate::notice);
        }

        void read(ConsumerRecord<byte[], byte[]> record) {
            arrivedAt = record.timestamp() > 0 ? Math.max(record.timestamp(), caughtUpAt) : Long.MAX_VALUE;
            chunkArrivedAt = chunks.isHolding() ? chunkArrivedAt : arrivedAt;
            reader.readMessage(record.offset(), requireNonNullElse(record.value(), TOMBSTONE));
            next = record.offset() + 1;
        }

        void flushIfOlderThan(Duration age) {
            chunks.flushIfOlderThan(age);
            if (!chunks.isHolding()) {
                ledger.reach(next);
            }
        }
    }

    KafkaReader(KafkaGroup group, KafkaOffsets offsets, Settings settings, TopologyContext task) {
        this.offsets = offsets;
        this.group = group;
        this.settings = settings;
        this.task = task;
    }

    @Override
    public void run(Intake intake) {
        try {
            connected = group.connect();
            poll(connected, intake);
        } catch (InterruptException e) {
            throw new CancellationException();
        } catch (KafkaException e) {
            throw group.address.explain(e);
        }
        partitions.values().forEach(partition -> partition.flushIfOlderThan(Duration.ZERO));
    }

    private void poll(KafkaConsumer<byte[], byte[]> consumer, Intake intake) {
        StreamGate gate = new StreamGate(intake, settings);
        Every refresh = new Every(Duration.ofMillis(group.config.getPartitionRefreshPeriodMs()));
        Every commit = new Every(Duration.ofMillis(group.config.getOffsetsCommitPeriodMs()));
        Duration idle = Duration.ofMillis(group.config.getPollTimeoutMs());
        while (!intake.isStopped()) {
            try {
                if (refresh.isDue()) {
                    assign(consumer, gate, intake);
                }
                if (partitions.isEmpty()) {
                    intake.rest(idle);
                    continue;
                }
                boolean holding = partitions.values().stream().anyMatch(partition -> partition.chunks.isHolding());
                polledAt[0] = polledAt[1];
                polledAt[1] = System.currentTimeMillis();
                ConsumerRecords<byte[], byte[]> records = consumer.poll(holding ? TweetReader.LINGER : idle);
                lag = lagAt(records, consumer);
                take(records, intake);
                noteCaughtUp(consumer);
                if (commit.isDue()) {
                    offsets.advance(safeOffsets(), consumer, fault -> report(fault, intake));
                }
            } catch (OffsetOutOfRangeException e) {
                restart(consumer, e.offsetOutOfRangePartitions(), intake);
            } catch (RetriableException e) {
                report(e, intake);
            }
        }
    }

    /** What a poll returns may have been fetched as early as the poll before. */
    private void noteCaughtUp(KafkaConsumer<byte[], byte[]> consumer) {
        partitions.forEach((id, partition) -> {
            if (consumer.currentLag(id).orElse(1) == 0) {
                partition.caughtUpAt = polledAt[0];
            }
        });
    }

    /** It is noted before the records are taken, so that its seconds go on growing while they wait for room. */
    private Lag lagAt(ConsumerRecords<byte[], byte[]> polled, KafkaConsumer<byte[], byte[]> consumer) {
        long records = partitions.keySet().stream()
                .mapToLong(id -> consumer.currentLag(id).orElse(0))
                .sum();
        long since = polled.partitions().stream()
                .mapToLong(id -> polled.records(id).get(0).timestamp())
                .filter(time -> time > 0)
                .min()
                .orElse(records == 0 ? System.currentTimeMillis() : lag.since());
        return new Lag(records, since);
    }

    @Override
    public Lag lag() {
        return lag;
    }

    private void take(ConsumerRecords<byte[], byte[]> records, Intake intake) {
        for (TopicPartition id : records.partitions()) {
            Partition partition = requireNonNull(partitions.get(id));
            for (ConsumerRecord<byte[], byte[]> record : records.records(id)) {
                if (intake.isStopped()) {
                    return;
                }
                partition.read(record);
            }
        }
        // These are past transaction markers, aborted records and the gaps that compaction leaves.
        records.nextOffsets().forEach((id, offset) -> requireNonNull(partitions.get(id)).next = offset.offset());
        partitions.values().forEach(partition -> partition.flushIfOlderThan(TweetReader.LINGER));
    }

    private void assign(KafkaConsumer<byte[], byte[]> consumer, StreamGate gate, Intake intake) {
        List<TopicPartition> all = group.config.getTopicFilter().getAllSubscribedPartitions(consumer).stream()
                .sorted(Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition))
                .toList();
        Set<TopicPartition> own = group.config.getTopicPartitioner().getPartitionsForThisTask(all, task);
        if (own.equals(partitions.keySet())) {
            return;
        }
        Map<TopicPartition, Long> starts = new HashMap<>(consumer.beginningOffsets(own));
        Map<TopicPartition, String> identities = group.identities(own);
        // The task that takes a partition over reads again what this one has not saved.
        partitions.keySet().retainAll(own);
        starts.putAll(offsets.load(identities, intake));
        consumer.assign(own);
        for (TopicPartition id : own) {
            if (!partitions.containsKey(id)) {
                long start = requireNonNull(starts.get(id));
                consumer.seek(id, start);
                Partition partition = new Partition(
                        id,
                        start,
                        gate,
                        settings.readOptions(),
                        !PriorityClass.all(settings).isEmpty());
                partition.chunks.stream(requireNonNull(identities.get(id)), false);
                partitions.put(id, partition);
            }
        }
    }

    private void restart(KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> gone, Intake intake) {
        consumer.seekToBeginning(gone.keySet());
        gone.forEach((id, offset) ->
                intake.alarm("offset " + offset + " of " + id + " is no longer in Kafka, so records may have been"
                        + " removed before they were read; going on from the earliest that it has"));
    }

    private Map<TopicPartition, Long> safeOffsets() {
        return partitions.entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey, each -> each.getValue().ledger.safe().orElseThrow()));
    }

    /** Tells of the first fault in a row. Null ends the row. */
    private void report(@Nullable Exception fault, Intake intake) {
        if (fault != null && !troubled) {
            intake.notice(group.address.explain(fault).getMessage() + "; trying again");
        }
        troubled = fault != null;
    }

    @Override
    public void finish() throws IOException {
        if (connected == null) {
            return;
        }
        try {
            offsets.finish(safeOffsets(), connected);
        } catch (KafkaException e) {
            throw group.address.explain(e);
        } finally {
            connected.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
