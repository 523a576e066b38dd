package dev.tweetstorm.models.cuda;

import com.sun.jna.Library;
import com.sun.jna.Pointer;

/**
 * The calls of NVIDIA's driver API that are used, all of which CUDA 9 has. Each returns a status, which goes to {@link CudaException#check}. Handles and device addresses are longs, and results come back in arrays of one.
 */
interface Driver extends Library {
    int OUT_OF_MEMORY = 2;
    int COMPUTE_CAPABILITY_MAJOR = 75;
    int COMPUTE_CAPABILITY_MINOR = 76;
    int STREAM_NON_BLOCKING = 1;
    int NOT_READY = 600;
    int JIT_ERROR_LOG_BUFFER = 5;
    int JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;

    int cuGetErrorName(int status, Pointer[] name);

    int cuInit(int flags);

    int cuDriverGetVersion(int[] version);

    int cuDeviceGetCount(int[] count);

    int cuDeviceGet(int[] device, int ordinal);

    int cuDeviceGetName(byte[] name, int length, int device);

    int cuDeviceGetAttribute(int[] value, int attribute, int device);

    int cuDeviceTotalMem_v2(long[] bytes, int device);

    int cuDevicePrimaryCtxRetain(long[] context, int device);

    int cuDevicePrimaryCtxRelease(int device);

    int cuCtxSetCurrent(long context);

    int cuCtxSynchronize();

    int cuModuleLoadDataEx(long[] module, byte[] image, int count, int[] options, long[] values);

    int cuModuleGetFunction(long[] function, long module, String name);

    int cuModuleUnload(long module);

    int cuMemAlloc_v2(long[] address, long bytes);

    int cuMemFree_v2(long address);

    int cuMemHostAlloc(long[] address, long bytes, int flags);

    int cuMemFreeHost(long address);

    int cuMemcpyHtoD_v2(long to, float[] from, long bytes);

    int cuMemcpyHtoDAsync_v2(long to, long from, long bytes, long stream);

    int cuMemcpyDtoHAsync_v2(long to, long from, long bytes, long stream);

    int cuStreamCreate(long[] stream, int flags);

    int cuStreamQuery(long stream);

    int cuStreamDestroy_v2(long stream);

    int cuLaunchKernel(
            long function,
            int gridX,
            int gridY,
            int gridZ,
            int blockX,
            int blockY,
            int blockZ,
            int sharedBytes,
            long stream,
            long parameters,
            long extra);
}
