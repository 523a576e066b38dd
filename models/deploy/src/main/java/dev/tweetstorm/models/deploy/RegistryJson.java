package dev.tweetstorm.models.deploy;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Plans and reports in a registry, as JSON. A command may be of a later release than the topology, so they carry a version. */
final class RegistryJson {
    private static final String VERSION_FIELD = "formatVersion";
    private static final int VERSION = 1;
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private RegistryJson() {}

    static void write(ModelRegistry registry, String key, Record note) throws IOException {
        ObjectNode json = JSON.valueToTree(note);
        registry.write(key, new ByteArrayInputStream(JSON.writeValueAsBytes(json.put(VERSION_FIELD, VERSION))));
    }

    static <T extends Record> Optional<T> read(ModelRegistry registry, String key, Class<T> type) throws IOException {
        try (InputStream in = registry.read(key).orElse(null)) {
            if (in == null) {
                return Optional.empty();
            }
            JsonNode json = JSON.readTree(in);
            if (json.path(VERSION_FIELD).asInt() != VERSION) {
                throw new IOException("its " + key + " is of another release of Tweetstorm");
            }
            return Optional.of(JSON.treeToValue(json, type));
        }
    }

    static Plan plan(ModelRegistry registry) throws IOException {
        return read(registry, Plan.KEY, Plan.class).orElseThrow(() -> new IOException("it is starting or has ended"));
    }
}
