package dev.tweetstorm.models.transformer;

import ai.onnxruntime.platform.Fp16Conversions;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;

/** The tensors of safetensors files, which stay on the disk until they are read. */
final class Tensors {
    private static final int MOST_HEADER_BYTES = 100_000_000;

    private record Place(Path file, String type, List<Long> shape, long start, long end) {}

    private final Config config;
    private final Map<String, Place> places = new HashMap<>();

    Tensors(Config config, List<Path> files) throws IOException {
        this.config = config;
        for (Path file : files) {
            try (InputStream in = Files.newInputStream(file)) {
                long length = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(Long.BYTES), Long.BYTES))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getLong();
                if (length < 2 || length > Math.min(MOST_HEADER_BYTES, Files.size(file) - Long.BYTES)) {
                    throw config.refusal("is damaged: " + file.getFileName()
                            + " is cut short, or is not safetensors. A clone needs git lfs pull");
                }
                Config.JSON
                        .readTree(in.readNBytes((int) length))
                        .forEachEntry((name, entry) -> places.put(
                                name.replaceFirst("^(bert|roberta|distilbert)\\.", "")
                                        .replaceFirst("\\.gamma$", ".weight")
                                        .replaceFirst("\\.beta$", ".bias"),
                                new Place(
                                        file,
                                        entry.path("dtype").asText(),
                                        entry.path("shape")
                                                .valueStream()
                                                .map(JsonNode::asLong)
                                                .toList(),
                                        Long.BYTES
                                                + length
                                                + entry.at("/data_offsets/0").asLong(),
                                        Long.BYTES
                                                + length
                                                + entry.at("/data_offsets/1").asLong())));
            }
        }
    }

    private Place place(String name) {
        return Optional.ofNullable(places.get(name))
                .orElseThrow(
                        () -> config.refusal("has no weights named " + name + ", as a classifier of its type would"));
    }

    long[] shape(String name) {
        return place(name).shape.stream().mapToLong(Long::longValue).toArray();
    }

    /** Gives its values in order, as 32-bit floats, some at a time. */
    void read(String name, IOConsumer<float[]> out) throws IOException {
        Place place = place(name);
        int width =
                switch (place.type) {
                    case "F32" -> 4;
                    case "F16", "BF16" -> 2;
                    default ->
                        throw config.refusal(
                                "has weights of type " + place.type + ", and only F32, F16 and BF16 are read");
                };
        if (place.start < 0
                || place.end > Files.size(place.file)
                || place.end - place.start != place.shape.stream().reduce((long) width, (a, b) -> a * b)) {
            throw config.refusal("is damaged: " + place.file.getFileName() + " is cut short at " + name);
        }
        try (InputStream in = Files.newInputStream(place.file)) {
            in.skipNBytes(place.start);
            for (long left = place.end - place.start; left > 0; ) {
                byte[] some = new byte[(int) Math.min(left, 1 << 20)];
                IOUtils.readFully(in, some);
                left -= some.length;
                out.accept(
                        floats(ByteBuffer.wrap(some).order(ByteOrder.LITTLE_ENDIAN), place.type, some.length / width));
            }
        }
    }

    private static float[] floats(ByteBuffer bytes, String type, int count) {
        float[] values = new float[count];
        if (type.equals("F32")) {
            bytes.asFloatBuffer().get(values);
        } else {
            boolean brain = type.equals("BF16");
            for (int i = 0; i < count; i++) {
                values[i] = brain
                        ? Fp16Conversions.bf16ToFloat(bytes.getShort())
                        : Fp16Conversions.fp16ToFloat(bytes.getShort());
            }
        }
        return values;
    }

    /** For all but the table of words, which may not fit in the heap. */
    float[] values(String name) throws IOException {
        List<float[]> parts = new ArrayList<>();
        read(name, parts::add);
        FloatBuffer all = FloatBuffer.allocate(
                parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(all::put);
        return all.array();
    }
}
