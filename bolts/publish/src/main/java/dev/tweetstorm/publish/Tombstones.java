package dev.tweetstorm.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.SourceStorage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** A storage that also publishes a tombstone for each post that a source deletes. An edited post needs none, as its new text has the same key. */
public final class Tombstones implements SourceStorage {
    private final SourceStorage storage;
    private final OutputTopics topics;
    private @Nullable KafkaProducer<byte[], byte[]> producer;

    private Tombstones(SourceStorage storage, Settings settings) {
        this.storage = storage;
        topics = new OutputTopics(settings);
    }

    /** Returns the storage itself unless the settings ask for tombstones. */
    public static SourceStorage around(SourceStorage storage, Settings settings) {
        return settings.get(Keys.TOMBSTONES) ? new Tombstones(storage, settings) : storage;
    }

    @Override
    public synchronized void recordDeletions(List<Removal> removals, boolean spooled) throws IOException {
        try {
            KafkaProducer<byte[], byte[]> own = requireNonNullElseGet(producer, topics::connect);
            producer = own;
            for (Future<RecordMetadata> sent : removals.stream()
                    .filter(removal -> removal.kind() == Removal.Kind.POST)
                    .map(removal -> own.send(
                            new ProducerRecord<>(topics.topic(), removal.name().getBytes(UTF_8), null)))
                    .toList()) {
                sent.get();
            }
        } catch (InterruptedException | InterruptException e) {
            throw new CancellationException();
        } catch (ExecutionException | KafkaException e) {
            disconnect();
            throw new IOException("Kafka has not taken the tombstones: " + e.getMessage(), e);
        }
        storage.recordDeletions(removals, spooled);
    }

    private synchronized void disconnect() {
        Optional.ofNullable(producer).ifPresent(own -> own.close(Duration.ZERO));
        producer = null;
    }

    @Override
    public boolean holdsOwnPosts(String dataset) {
        return storage.holdsOwnPosts(dataset);
    }

    @Override
    public Checkpoints checkpoints() {
        return storage.checkpoints();
    }

    @Override
    public void scan(String dataset, Consumer<byte[]> records) throws IOException {
        storage.scan(dataset, records);
    }

    @Override
    public Optional<List<String>> topics() throws IOException {
        return storage.topics();
    }

    @Override
    public Optional<String> themes(String id) throws IOException {
        return storage.themes(id);
    }

    @Override
    public void saveShed(List<ShedCount> counts) throws IOException {
        storage.saveShed(counts);
    }

    @Override
    public void close() {
        disconnect();
        storage.close();
    }
}
