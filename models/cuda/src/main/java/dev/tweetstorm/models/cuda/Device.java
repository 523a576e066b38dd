package dev.tweetstorm.models.cuda;

import static dev.tweetstorm.models.cuda.CudaException.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One GPU: its context, the kernel, its lanes and the weights of the models in use. The context is the device's primary
 * one, which ND4J shares. Any thread may call it.
 */
final class Device {
    /** With this many, one slice is packed while others are copied in, scored and copied out. */
    static final int LANES = 4;

    private record Resident(long[] addresses, Set<Object> users, Undo undo) {}

    final Driver driver;
    final String name;
    final long function;
    private final long context;
    private final List<Lane> lanes = new ArrayList<>();
    private final Map<String, Resident> models = new HashMap<>();
    private final Undo undo = new Undo();
    private volatile @Nullable String failure;

    /** @throws CudaException if it cannot be used */
    Device(Driver driver, int handle, String name) {
        this.driver = driver;
        this.name = name;
        try {
            long[] result = new long[1];
            check(driver, "cuDevicePrimaryCtxRetain", driver.cuDevicePrimaryCtxRetain(result, handle));
            context = result[0];
            undo.add(() -> check(driver, "cuDevicePrimaryCtxRelease", driver.cuDevicePrimaryCtxRelease(handle)));
            enter();
            check(driver, "cuModuleLoadData", driver.cuModuleLoadData(result, Kernel.ptx()));
            long module = result[0];
            undo.add(() -> check(driver, "cuModuleUnload", driver.cuModuleUnload(module)));
            check(driver, "cuModuleGetFunction", driver.cuModuleGetFunction(result, module, Kernel.NAME));
            function = result[0];
        } catch (CudaException e) {
            throw undo.after(e);
        }
    }

    /** Makes its context the calling thread's. */
    void enter() {
        check(driver, "cuCtxSetCurrent", driver.cuCtxSetCurrent(context));
    }

    long allocate(long bytes, Undo owner) {
        long[] address = new long[1];
        check(driver, "cuMemAlloc", driver.cuMemAlloc_v2(address, bytes));
        owner.add(() -> check(driver, "cuMemFree", driver.cuMemFree_v2(address[0])));
        return address[0];
    }

    /** Copies the weights to the device unless they are there, and returns their addresses. */
    synchronized long[] load(PackedModel model, Supplier<List<float[]>> arrays, Object user) {
        Resident resident = models.get(model.id);
        if (resident == null) {
            enter();
            Undo weights = new Undo();
            try {
                long[] addresses = arrays.get().stream()
                        .mapToLong(array -> upload(array, weights))
                        .toArray();
                // A copy from pageable memory can return before it has arrived, and the lanes' streams do not wait for
                // it.
                check(driver, "cuCtxSynchronize", driver.cuCtxSynchronize());
                addLanes();
                resident = new Resident(addresses, new HashSet<>(), weights);
            } catch (CudaException e) {
                throw weights.after(e);
            }
            models.put(model.id, resident);
        }
        resident.users.add(user);
        return resident.addresses;
    }

    private long upload(float[] array, Undo owner) {
        long bytes = (long) Float.BYTES * array.length;
        long address = allocate(bytes, owner);
        check(driver, "cuMemcpyHtoD", driver.cuMemcpyHtoD_v2(address, array, bytes));
        return address;
    }

    /** Lanes take what the first model's weights leave: where memory is short they are smaller, and then fewer. */
    private void addLanes() {
        for (int tweets = Lane.MOST_TWEETS; lanes.size() < LANES; ) {
            try {
                Lane lane = new Lane(this, tweets);
                undo.add(lane::close);
                lanes.add(lane);
            } catch (CudaException e) {
                tweets /= 2;
                if (!e.isOutOfMemory() || (tweets < Lane.LEAST_TWEETS && lanes.isEmpty())) {
                    throw e;
                }
                if (tweets < Lane.LEAST_TWEETS) {
                    return;
                }
            }
        }
    }

    /** Frees the weights when their last user has gone. */
    synchronized void unload(PackedModel model, Object user) {
        Resident resident = models.get(model.id);
        if (resident != null && resident.users.remove(user) && resident.users.isEmpty()) {
            models.remove(model.id);
            free(resident.undo);
        }
    }

    synchronized @Nullable Lane takeLane() {
        return lanes.stream().filter(Lane::take).findFirst().orElse(null);
    }

    /** Gives the device up for the life of this process: most faults leave its context unusable until then. */
    synchronized void fail(CudaException fault) {
        failure = failure == null ? name + " failed: " + fault.getMessage() : failure;
    }

    @Nullable
    String failure() {
        return failure;
    }

    synchronized void close() {
        free(undo);
    }

    /** A failed device may still be using its memory, so that is left to the end of the process. */
    private void free(Undo allocations) {
        try {
            if (failure == null) {
                enter();
                allocations.run();
            }
        } catch (CudaException e) {
            fail(e);
        }
    }
}
