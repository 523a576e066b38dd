package dev.tweetstorm.spouts.kafka;

import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.tweets.read.TweetReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** Makes JSON of a Kafka message. A Schema Registry's serializer puts a zero and the schema's id, in four bytes, before its JSON or Avro. For one thread. */
final class Framing {
    private static final int HEAD = 5;

    /** By their first bytes, in hexadecimal. */
    private static final Map<String, String> OTHERS = Map.of(
            "4f626a01",
            "an Avro container file",
            "c301",
            "Avro's single-object encoding",
            "0300",
            "AWS Glue's framing",
            "0305",
            "AWS Glue's framing",
            "1f8b",
            "gzip",
            "28b52ffd",
            "zstd",
            "aced",
            "Java's serialization",
            "3a290a",
            "Smile",
            "d9d9f7",
            "CBOR");

    private final Optional<SchemaRegistry> registry;

    Framing(Optional<SchemaRegistry> registry) {
        this.registry = registry;
    }

    void read(long offset, byte[] message, TweetReader reader, Intake intake) {
        try {
            reader.readMessage(offset, message.length == 0 || message[0] == '{' ? message : json(message, intake));
        } catch (SchemaRegistry.Unreadable e) {
            reader.rejectMessage(offset, String.valueOf(e.getMessage()), message);
        }
    }

    private byte[] json(byte[] message, Intake intake) throws SchemaRegistry.Unreadable {
        if (message[0] != 0 || message.length <= HEAD) {
            String start = HexFormat.of().formatHex(message, 0, Math.min(4, message.length));
            Optional<String> other = OTHERS.entrySet().stream()
                    .filter(each -> start.startsWith(each.getKey()))
                    .map(Map.Entry::getValue)
                    .findAny();
            if (other.isPresent() || (message[0] >= 0 && message[0] < '\t')) {
                throw new SchemaRegistry.Unreadable("the message is in "
                        + other.orElse("a binary framing, such as Protobuf or Avro with no schema id")
                        + "; only JSON, and Avro with a Schema Registry, are read");
            }
            return message;
        }
        int id = ByteBuffer.wrap(message).getInt(1);
        byte[] body = Arrays.copyOfRange(message, HEAD, message.length);
        if (registry.isPresent()) {
            return registry.get().json(id, body, intake);
        }
        if (body[0] != '{' && body[0] != '[') {
            throw new SchemaRegistry.Unreadable("the message is Avro or Protobuf, with schema " + id
                    + " of a Schema Registry; set kafka.schema-registry.url, and read it again with --from-offset");
        }
        return body;
    }
}
