package dev.tweetstorm.models.transformer;

import static java.util.stream.Collectors.toMap;

import ai.onnxruntime.platform.Fp16Conversions;
import dev.tweetstorm.models.SafetensorsHeader;
import dev.tweetstorm.tweets.faults.Excerpt;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOConsumer;

/** The tensors in safetensors' or PyTorch's files, which stay on the disk until they are read. */
final class Tensors {
    private record Place(Path file, StoredTensor tensor) {}

    private final Config config;
    private final Map<String, Place> places = new HashMap<>();

    Tensors(Config config, List<Path> files) throws IOException {
        this.config = config;
        for (Path file : files) {
            boolean isTorch = file.toString().endsWith(".bin");
            try {
                (isTorch ? TorchFile.read(file) : safetensors(file))
                        .forEach((name, tensor) -> places.put(canonical(name), new Place(file, tensor)));
            } catch (SecurityException e) {
                throw config.refusal("has more than tensors in " + file.getFileName() + ": it names "
                        + Excerpt.of(String.valueOf(e.getMessage())) + ", and code in a model is never run");
            } catch (RuntimeException e) {
                throw config.refusal("is damaged: " + file.getFileName() + " is cut short, or is not "
                        + (isTorch ? "a file of PyTorch's tensors" : "safetensors") + ". A clone needs git lfs pull");
            }
        }
    }

    private static Map<String, StoredTensor> safetensors(Path file) throws IOException {
        long size = Files.size(file);
        try (InputStream in = Files.newInputStream(file)) {
            return SafetensorsHeader.read(in, size).tensors().entrySet().stream()
                    .collect(toMap(Map.Entry::getKey, each -> {
                        SafetensorsHeader.Entry entry = each.getValue();
                        return new StoredTensor(
                                entry.type(),
                                entry.shape(),
                                new long[0],
                                () -> Files.newInputStream(file),
                                entry.start(),
                                entry.fits(widthOf(entry.type()), size) ? entry.end() - entry.start() : -1);
                    }));
        }
    }

    private static int widthOf(String type) {
        return switch (type) {
            case "F32" -> 4;
            case "F16", "BF16" -> 2;
            default -> 0;
        };
    }

    private static String canonical(String name) {
        return name.replaceFirst("^(bert|roberta|distilbert)\\.", "")
                .replaceFirst("\\.gamma$", ".weight")
                .replaceFirst("\\.beta$", ".bias");
    }

    private Place place(String name) {
        return Optional.ofNullable(places.get(name))
                .orElseThrow(
                        () -> config.refusal("has no weights named " + name + ", as a classifier of its type would"));
    }

    long[] shape(String name) {
        return place(name).tensor.shape();
    }

    /** Passes a tensor's values to {@code out} in pieces, as 32-bit floats. */
    void read(String name, IOConsumer<float[]> out) throws IOException {
        StoredTensor tensor = place(name).tensor;
        if (widthOf(tensor.type()) == 0) {
            throw config.refusal("has weights of type " + tensor.type() + ", and only F32, F16 and BF16 are read");
        }
        if (tensor.bytes() < 0 || tensor.size() * widthOf(tensor.type()) > (double) tensor.bytes()) {
            throw config.refusal("is damaged: " + place(name).file.getFileName() + " is cut short at " + name);
        }
        if (tensor.isInUsualOrder()) {
            readAsStored(tensor, out);
            return;
        }
        if (!tensor.isTransposed()) {
            throw config.refusal("has the values of " + name + " in an order that is not read");
        }
        FloatBuffer columns = FloatBuffer.allocate((int) tensor.size());
        readAsStored(tensor, columns::put);
        for (int row = 0, rows = (int) tensor.shape()[0]; row < rows; row++) {
            float[] values = new float[(int) tensor.shape()[1]];
            for (int column = 0; column < values.length; column++) {
                values[column] = columns.get(column * rows + row);
            }
            out.accept(values);
        }
    }

    private static void readAsStored(StoredTensor tensor, IOConsumer<float[]> out) throws IOException {
        int width = widthOf(tensor.type());
        try (InputStream in = tensor.data().get()) {
            in.skipNBytes(tensor.start());
            for (long left = ((long) tensor.size()) * width; left > 0; ) {
                byte[] some = new byte[(int) Math.min(left, 1 << 20)];
                IOUtils.readFully(in, some);
                left -= some.length;
                out.accept(floats(
                        ByteBuffer.wrap(some).order(ByteOrder.LITTLE_ENDIAN), tensor.type(), some.length / width));
            }
        }
    }

    private static float[] floats(ByteBuffer bytes, String type, int count) {
        float[] values = new float[count];
        if (type.equals("F32")) {
            bytes.asFloatBuffer().get(values);
        } else {
            boolean bfloat = type.equals("BF16");
            for (int i = 0; i < count; i++) {
                values[i] = bfloat
                        ? Fp16Conversions.bf16ToFloat(bytes.getShort())
                        : Fp16Conversions.fp16ToFloat(bytes.getShort());
            }
        }
        return values;
    }

    /** Reads a whole tensor. The word embeddings may not fit in the heap, so use {@link #read} for those. */
    float[] values(String name) throws IOException {
        List<float[]> parts = new ArrayList<>();
        read(name, parts::add);
        FloatBuffer all = FloatBuffer.allocate(
                parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(all::put);
        return all.array();
    }
}
