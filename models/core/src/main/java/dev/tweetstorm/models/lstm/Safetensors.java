package dev.tweetstorm.models.lstm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The safetensors container, for 32-bit floats: eight bytes that give the header's length, a JSON header, and the data.
 * Whatever is wrong with a file is an {@link IllegalArgumentException}.
 */
record Safetensors(Map<String, String> metadata, Map<String, Tensor> tensors) {
    private static final String METADATA = "__metadata__";
    private static final JsonFactory JSON = new JsonFactory();

    record Tensor(int[] shape, float[] values) {}

    static Safetensors parse(byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        long length = file.length < Long.BYTES ? -1 : bytes.getLong();
        if (length < 2 || length > bytes.remaining()) {
            throw new IllegalArgumentException("it is not a safetensors file, or is cut short");
        }
        ByteBuffer data = bytes.position(Long.BYTES + (int) length).slice();
        Safetensors result = new Safetensors(new TreeMap<>(), new TreeMap<>());
        try (JsonParser header = JSON.createParser(file, Long.BYTES, (int) length)) {
            header.nextToken();
            for (String name; (name = header.nextFieldName()) != null; ) {
                header.nextToken();
                if (name.equals(METADATA)) {
                    for (String key; (key = header.nextFieldName()) != null; ) {
                        result.metadata.put(key, requireNonNullElse(header.nextTextValue(), ""));
                    }
                } else {
                    result.tensors.put(name, tensor(name, header, data));
                }
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("its header is not valid JSON", e);
        }
        return result;
    }

    private static Tensor tensor(String name, JsonParser header, ByteBuffer data) throws IOException {
        String type = "";
        int[] shape = {};
        int[] span = {};
        for (String key; (key = header.nextFieldName()) != null; ) {
            header.nextToken();
            switch (key) {
                case "dtype" -> type = header.getText();
                case "shape" -> shape = integers(header);
                case "data_offsets" -> span = integers(header);
                default -> header.skipChildren();
            }
        }
        if (!type.equals("F32")) {
            throw new IllegalArgumentException("tensor " + name + " is " + type + ", and only F32 is read");
        }
        double count = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (span.length != 2
                || span[0] < 0
                || span[1] < span[0]
                || span[1] > data.limit()
                || span[1] - span[0] != count * Float.BYTES) {
            throw new IllegalArgumentException("tensor " + name + " is cut short or does not match its shape");
        }
        float[] values = new float[(int) count];
        data.slice(span[0], span[1] - span[0])
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(values);
        return new Tensor(shape, values);
    }

    private static int[] integers(JsonParser header) throws IOException {
        IntStream.Builder values = IntStream.builder();
        while (header.nextToken() == JsonToken.VALUE_NUMBER_INT) {
            values.add(header.getIntValue());
        }
        return values.build().toArray();
    }

    /** The values of a tensor, as they lie in a file. */
    static byte[] bytesOf(Tensor tensor) {
        ByteBuffer bytes =
                ByteBuffer.allocate(Float.BYTES * tensor.values.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(tensor.values);
        return bytes.array();
    }

    byte[] toBytes() {
        ObjectNode header = JsonNodeFactory.instance.objectNode();
        new TreeMap<>(metadata).forEach(header.putObject(METADATA)::put);
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        new TreeMap<>(tensors).forEach((name, tensor) -> {
            ObjectNode entry = header.putObject(name).put("dtype", "F32");
            Arrays.stream(tensor.shape).forEach(entry.putArray("shape")::add);
            ArrayNode span = entry.putArray("data_offsets").add(data.size());
            data.writeBytes(bytesOf(tensor));
            span.add(data.size());
        });
        byte[] json = header.toString().getBytes(UTF_8);
        byte[] padding = " ".repeat(-json.length & 7).getBytes(UTF_8);
        int length = json.length + padding.length;
        return ByteBuffer.allocate(Long.BYTES + length + data.size())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(length)
                .put(json)
                .put(padding)
                .put(data.toByteArray())
                .array();
    }
}
