package dev.tweetstorm.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** A real KRaft broker, on loopback: one plain port, and one with SASL over TLS. */
public final class TestKafka implements AutoCloseable {
    public static final String PASSWORD = "test-only";

    public final String plain;
    public final String secured;
    public final Path keys;
    final Admin admin;
    private final Runnable stop;

    /** Starts a broker from its file of settings, and returns how to stop it. */
    public interface Starter {
        Runnable start(Path settings) throws IOException;
    }

    /** In this JVM. */
    public TestKafka(Path folder) throws IOException, InterruptedException {
        this(folder, Host.LOOPBACK, file -> {
            Properties properties = new Properties();
            properties.load(new StringReader(Files.readString(file)));
            KafkaRaftServer server = new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM);
            server.startup();
            return () -> {
                server.shutdown();
                server.awaitShutdown();
            };
        });
    }

    public TestKafka(Path folder, Host host, Starter starter) throws IOException, InterruptedException {
        plain = host.address() + ":" + Ports.free();
        secured = host.address() + ":" + Ports.free();
        keys = folder.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        keys.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        String controller = host.address() + ":" + Ports.free();
        Path file = Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%1$s
                controller.listener.names=CONTROLLER
                listeners=CONTROLLER://%1$s,PLAINTEXT://%2$s,SASL_SSL://%3$s
                listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="%5$s";
                ssl.keystore.location=%4$s
                ssl.keystore.password=%5$s
                log.dirs=%6$s
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.backoff.ms=200
                log.cleaner.dedupe.buffer.size=2097152
                """.formatted(
                        controller, plain, secured, keys, PASSWORD, folder.resolve("kafka")));
        StorageTool.execute(
                new String[] {"format", "-t", Uuid.randomUuid().toString().replace('-', 'A'), "-c", file.toString()},
                new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        stop = starter.start(file);
        admin = Admin.create(Map.of("bootstrap.servers", plain));
    }

    /** Creates the topic, and returns its address. */
    public String create(String topic, int partitions, Map<String, String> settings) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                .all()
                .get();
        await().atMost(Runs.PATIENCE).ignoreExceptions().until(() -> ends(topic).size() == partitions);
        return "kafka://" + plain + "/" + topic;
    }

    public KafkaProducer<String, String> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.putAll(Map.of("bootstrap.servers", plain, "max.request.size", 20 << 20));
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    void send(String topic, int partition, List<String> messages) throws Exception {
        List<Future<?>> sent = new ArrayList<>();
        try (KafkaProducer<String, String> producer = producer(Map.of())) {
            messages.forEach(message -> sent.add(producer.send(new ProducerRecord<>(topic, partition, null, message))));
        }
        for (Future<?> each : sent) {
            each.get();
        }
    }

    /** Passes on every record that the topic has now. */
    public void read(String topic, Consumer<ConsumerRecord<String, String>> records) throws Exception {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", plain), new StringDeserializer(), new StringDeserializer())) {
            Map<Integer, Long> ends = ends(topic);
            consumer.assign(ends.keySet().stream()
                    .map(partition -> new TopicPartition(topic, partition))
                    .toList());
            consumer.seekToBeginning(List.of());
            while (consumer.assignment().stream().anyMatch(id -> consumer.position(id) < ends.get(id.partition()))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records);
            }
        }
    }

    public Map<Integer, Long> ends(String topic) throws Exception {
        Map<Integer, Long> ends = new TreeMap<>();
        for (var partition : admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()) {
            TopicPartition id = new TopicPartition(topic, partition.partition());
            ends.put(
                    id.partition(),
                    admin.listOffsets(Map.of(id, OffsetSpec.latest()))
                            .partitionResult(id)
                            .get()
                            .offset());
        }
        return ends;
    }

    public Map<Integer, Long> committed(String group) throws Exception {
        Map<Integer, Long> offsets = new TreeMap<>();
        admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get()
                .forEach((id, offset) -> offsets.put(id.partition(), offset.offset()));
        return offsets;
    }

    @Override
    public void close() {
        admin.close();
        stop.run();
    }
}
