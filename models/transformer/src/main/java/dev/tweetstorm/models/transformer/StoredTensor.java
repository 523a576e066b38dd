package dev.tweetstorm.models.transformer;

import java.io.InputStream;
import java.util.Arrays;
import org.apache.commons.io.function.IOSupplier;

/**
 * Where a tensor's values lie.
 *
 * @param type as safetensors names it
 * @param strides how many values apart the neighbours in each dimension are, or nothing if the values are in their usual order
 * @param data opens a stream in which the values come after {@code start} bytes, and have {@code bytes} at most
 */
record StoredTensor(String type, long[] shape, long[] strides, IOSupplier<InputStream> data, long start, long bytes) {
    double size() {
        return Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    }

    boolean isInUsualOrder() {
        long usual = 1;
        for (int i = strides.length - 1; i >= 0; usual *= shape[i--]) {
            if (shape[i] > 1 && strides[i] != usual) {
                return false;
            }
        }
        return true;
    }

    /** A matrix is stored so if it was converted from TensorFlow. */
    boolean isTransposed() {
        return shape.length == 2 && Arrays.equals(strides, new long[] {1, shape[0]});
    }
}
