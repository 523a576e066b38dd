package dev.tweetstorm.spouts.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.tweets.Retry;
import dev.tweetstorm.tweets.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;

/** Decodes messages by the schemas of a Confluent Schema Registry, each of which it asks for once. For one thread. */
final class SchemaRegistry {
    private static final int REMEMBERED = 1_000;
    private static final int MOST_REFERENCES = 100;
    private static final JsonMapper JSON = new JsonMapper();
    private static final GenericData AVRO;

    static {
        // Avro would make room for any length that a damaged message claims.
        System.getProperties().putIfAbsent("org.apache.avro.limits.collectionItems.maxLength", "1000000");
        List.of("string", "bytes").forEach(type -> System.getProperties()
                .putIfAbsent("org.apache.avro.limits." + type + ".maxLength", Integer.toString(8 << 20)));
        AVRO = new GenericData().setFastReaderEnabled(false);
        List.of(
                        new TimeConversions.DateConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion())
                .forEach(AVRO::addLogicalTypeConversion);
    }

    /** Asking again would not help. */
    static final class Unreadable extends Exception {
        Unreadable(String why) {
            super(why);
        }
    }

    private interface Decoder {
        byte[] json(byte[] body) throws Unreadable;
    }

    private final HttpUrl url;
    private final OkHttpClient http = new OkHttpClient.Builder()
            .followRedirects(false)
            .callTimeout(Duration.ofSeconds(20))
            .build();
    private final Map<Integer, Decoder> decoders = new HashMap<>();

    private SchemaRegistry(HttpUrl url) {
        this.url = url;
    }

    /** That of our own setting, or else of the client's settings, under the names that Confluent's clients use. */
    static Optional<SchemaRegistry> of(Settings settings, Map<String, Object> client) {
        Map<String, Object> resolved = new AbstractConfig(new ConfigDef(), client, false).originals();
        String address = settings.get(Keys.SCHEMA_REGISTRY).isEmpty()
                ? resolved.getOrDefault("schema.registry.url", "").toString()
                : settings.get(Keys.SCHEMA_REGISTRY);
        if (address.isEmpty()) {
            return Optional.empty();
        }
        HttpUrl url = Optional.ofNullable(HttpUrl.parse(address))
                .orElseThrow(() ->
                        new UsageException("the Schema Registry needs one address, such as http://localhost:8081"));
        String[] login =
                resolved.getOrDefault("basic.auth.user.info", "").toString().split(":", 2);
        return Optional.of(new SchemaRegistry(
                login.length == 2
                        ? url.newBuilder().username(login[0]).password(login[1]).build()
                        : url));
    }

    /** Waits while the registry is away. */
    byte[] json(int id, byte[] body, Intake intake) throws Unreadable {
        if (!decoders.containsKey(id)) {
            if (decoders.size() == REMEMBERED) {
                decoders.clear();
            }
            try {
                decoders.put(
                        id,
                        Retry.FOREVER
                                .sleepingWith(intake::rest)
                                .onlyWhile((failures, fault) -> {
                                    intake.trouble(
                                            this,
                                            "cannot ask the Schema Registry at " + url.host() + ":" + url.port() + ": "
                                                    + fault.getMessage() + "; trying again");
                                    return !intake.isStopped();
                                })
                                .call(() -> decoder(id)));
            } catch (IOException stopped) {
                throw new CancellationException();
            }
            intake.mended(this);
        }
        return requireNonNull(decoders.get(id)).json(body);
    }

    private Decoder decoder(int id) throws IOException {
        try {
            JsonNode found = get("schemas", "ids", Integer.toString(id));
            String type = found.path("schemaType").asText("AVRO");
            if (type.equals("JSON")) {
                return body -> body;
            }
            if (!type.equals("AVRO")) {
                throw new Unreadable(
                        "the message is " + type + ", with schema " + id + "; only Avro and JSON are read");
            }
            Schema schema = parse(found, new Schema.Parser(), new HashSet<>());
            GenericDatumReader<Object> reader = new GenericDatumReader<>(schema, schema, AVRO);
            return body -> {
                try {
                    return AVRO.toString(reader.read(null, DecoderFactory.get().binaryDecoder(body, null)))
                            .getBytes(UTF_8);
                } catch (IOException | RuntimeException | StackOverflowError e) {
                    throw new Unreadable("the message does not fit its Avro schema " + id);
                }
            };
        } catch (Unreadable | AvroRuntimeException e) {
            return body -> {
                throw new Unreadable(String.valueOf(e.getMessage()));
            };
        }
    }

    private Schema parse(JsonNode found, Schema.Parser parser, Set<String> known) throws IOException, Unreadable {
        for (JsonNode reference : found.path("references")) {
            if (known.size() < MOST_REFERENCES
                    && known.add(reference.path("name").asText())) {
                parse(
                        get(
                                "subjects",
                                reference.path("subject").asText(),
                                "versions",
                                reference.path("version").asText()),
                        parser,
                        known);
            }
        }
        return parser.parse(found.path("schema").asText());
    }

    private JsonNode get(String... path) throws IOException, Unreadable {
        HttpUrl.Builder address = url.newBuilder().username("").password("");
        Stream.of(path).forEach(address::addPathSegment);
        Request.Builder request = new Request.Builder().url(address.build());
        if (!url.username().isEmpty()) {
            request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
        }
        try (Response response = http.newCall(request.build()).execute()) {
            String body = response.peekBody(8 << 20).string();
            // A plain 404 is more likely a wrong address.
            if (response.code() == 404 && body.matches("(?s).*\"error_code\"\\s*:\\s*404\\d\\d.*")) {
                throw new Unreadable("the Schema Registry has nothing at " + String.join("/", path));
            }
            if (!response.isSuccessful()) {
                throw new IOException("it answers HTTP " + response.code());
            }
            return JSON.readTree(body);
        }
    }
}
