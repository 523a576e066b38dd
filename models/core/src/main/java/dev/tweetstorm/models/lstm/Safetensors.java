package dev.tweetstorm.models.lstm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.lang3.Validate.isTrue;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.SafetensorsHeader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;

/** A safetensors file of floats, held in memory with 32 bits each. A damaged file causes an {@link IllegalArgumentException}. */
record Safetensors(Map<String, String> metadata, Map<String, Tensor> tensors) {

    private static final int PIECE = 1024;

    record Tensor(int[] shape, float[] values) {}

    static Safetensors parse(byte[] file) {
        SafetensorsHeader header =
                Uncheck.get(() -> SafetensorsHeader.read(new ByteArrayInputStream(file), file.length));
        Map<String, Tensor> tensors = new TreeMap<>();
        header.tensors().forEach((name, entry) -> tensors.put(name, tensor(name, entry, file)));
        return new Safetensors(header.metadata(), tensors);
    }

    private static Tensor tensor(String name, SafetensorsHeader.Entry entry, byte[] file) {
        boolean isHalf = entry.type().equals("BF16");
        isTrue(
                isHalf || entry.type().equals("F32"),
                "tensor %s is %s, and only F32 and BF16 are read",
                name,
                entry.type());
        int width = isHalf ? Short.BYTES : Float.BYTES;
        isTrue(entry.fits(width, file.length), "tensor %s is cut short or does not match its shape", name);
        float[] values = new float[(int) (entry.end() - entry.start()) / width];
        ByteBuffer data = ByteBuffer.wrap(file).position((int) entry.start()).order(ByteOrder.LITTLE_ENDIAN);
        if (isHalf) {
            short[] halves = new short[values.length];
            data.asShortBuffer().get(halves);
            for (int i = 0; i < values.length; i++) {
                values[i] = Float.intBitsToFloat(halves[i] << Short.SIZE);
            }
        } else {
            data.asFloatBuffer().get(values);
        }
        return new Tensor(
                Arrays.stream(entry.shape()).mapToInt(Math::toIntExact).toArray(), values);
    }

    /** Hands over a tensor's data in small pieces, as an embedding table is too large to copy for that. */
    static void writeValues(Tensor tensor, Consumer<byte[]> out) {
        for (int from = 0; from < tensor.values.length; from += PIECE) {
            int count = Math.min(PIECE, tensor.values.length - from);
            ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * count).order(ByteOrder.LITTLE_ENDIAN);
            bytes.asFloatBuffer().put(tensor.values, from, count);
            out.accept(bytes.array());
        }
    }

    /** @param mayHalve whether to write a tensor in 16 bits if that changes none of its values */
    byte[] toBytes(boolean mayHalve) {
        ObjectNode header = JsonNodeFactory.instance.objectNode();
        new TreeMap<>(metadata).forEach(header.putObject(SafetensorsHeader.METADATA)::put);
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        new TreeMap<>(tensors).forEach((name, tensor) -> {
            boolean isHalf = mayHalve
                    && IntStream.range(0, tensor.values.length)
                            .allMatch(i -> (short) Float.floatToIntBits(tensor.values[i]) == 0);
            ObjectNode entry = header.putObject(name).put("dtype", isHalf ? "BF16" : "F32");
            Arrays.stream(tensor.shape).forEach(entry.putArray("shape")::add);
            ArrayNode span = entry.putArray("data_offsets").add(data.size());
            writeValues(tensor, piece -> {
                for (int at = 0, step = isHalf ? Float.BYTES : piece.length; at < piece.length; at += step) {
                    data.write(piece, isHalf ? at + Short.BYTES : at, isHalf ? Short.BYTES : step);
                }
            });
            span.add(data.size());
        });
        byte[] json = header.toString().getBytes(UTF_8);
        byte[] start = SafetensorsHeader.toBytes(json, (json.length + 7) & ~7);
        return ArrayUtils.addAll(start, data.toByteArray());
    }
}
