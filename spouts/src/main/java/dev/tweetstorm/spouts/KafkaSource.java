package dev.tweetstorm.spouts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.config.PriorityClass;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.TweetReader;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** Reads one task's share of some topics into chunks, and commits an offset only when all before it is stored. */
final class KafkaSource implements Source {
    private static final byte[] TOMBSTONE = {};
    private static final Duration CLOSING = Duration.ofSeconds(5);

    private final KafkaGroup group;
    private final Settings settings;
    private final TopologyContext task;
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

        long committed = -1;

        /** When the record that is being read came to Kafka, and when the first one in the open chunk did. */
        long arrivedAt;

        long chunkArrivedAt;

        /** A time at which nothing was left to read. No later record has waited longer, whatever clock has stamped it. */
        long caughtUpAt;

        /** @param timed whether a chunk's arrival is that in Kafka, and not here */
        Partition(TopicPartition id, long start, StreamGate gate, ReadOptions options, boolean timed) {
            next = start;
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

    KafkaSource(KafkaGroup group, Settings settings, TopologyContext task) {
        this.group = group;
        this.settings = settings;
        this.task = task;
    }

    @Override
    public void read(Intake intake) {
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
                    assign(consumer, gate);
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
                    commit(consumer, intake);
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

    private void assign(KafkaConsumer<byte[], byte[]> consumer, StreamGate gate) {
        List<TopicPartition> all = group.config.getTopicFilter().getAllSubscribedPartitions(consumer).stream()
                .sorted(Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition))
                .toList();
        Set<TopicPartition> own = group.config.getTopicPartitioner().getPartitionsForThisTask(all, task);
        if (own.equals(partitions.keySet())) {
            return;
        }
        Map<TopicPartition, OffsetAndMetadata> committed = consumer.committed(own);
        Map<TopicPartition, Long> beginnings = consumer.beginningOffsets(own);
        Map<String, String> identities =
                group.identities(own.stream().map(TopicPartition::topic).collect(Collectors.toSet()));
        // The task that takes a partition over reads again what this one has not committed.
        partitions.keySet().retainAll(own);
        consumer.assign(own);
        for (TopicPartition id : own) {
            if (!partitions.containsKey(id)) {
                long start = committed.get(id) == null
                        ? requireNonNull(beginnings.get(id))
                        : committed.get(id).offset();
                consumer.seek(id, start);
                Partition partition = new Partition(
                        id,
                        start,
                        gate,
                        settings.readOptions(),
                        !PriorityClass.all(settings).isEmpty());
                partition.chunks.stream(identities.get(id.topic()) + "/" + id.partition(), false);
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

    private Map<TopicPartition, OffsetAndMetadata> uncommitted() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        partitions.forEach((id, partition) -> partition
                .ledger
                .safe()
                .filter(safe -> safe != partition.committed)
                .ifPresent(safe -> offsets.put(id, new OffsetAndMetadata(safe))));
        return offsets;
    }

    private void commit(KafkaConsumer<byte[], byte[]> consumer, Intake intake) {
        Map<TopicPartition, OffsetAndMetadata> offsets = uncommitted();
        if (offsets.isEmpty()) {
            return;
        }
        consumer.commitAsync(offsets, (done, fault) -> {
            if (fault != null) {
                report(fault, intake);
                return;
            }
            troubled = false;
            offsets.forEach((id, offset) -> Optional.ofNullable(partitions.get(id))
                    .ifPresent(partition -> partition.committed = offset.offset()));
        });
    }

    private void report(Exception fault, Intake intake) {
        if (!troubled) {
            intake.notice(group.address.explain(fault).getMessage() + "; trying again");
        }
        troubled = true;
    }

    @Override
    public void finish() {
        if (connected == null) {
            return;
        }
        try {
            connected.commitSync(uncommitted(), CLOSING);
        } catch (KafkaException e) {
            throw group.address.explain(e);
        } finally {
            connected.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
