// A test double of NVIDIA's driver, which runs lstm.cu on the host. It records every call that breaks a rule of sizes,
// lifetimes or contexts. A stream's work is done only when the stream is waited for, so results that are read early, and
// buffers that are reused early, come out wrong.

#include "host.h"
#include "../../main/cuda/lstm.cu"

#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace {

enum { INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, NOT_READY = 600, ILLEGAL_ADDRESS = 700 };
enum Kind { MEMORY, PINNED, STREAM, MODULE };
using Handle = uint64_t;

struct Gpu {
    int major = 9, retained = 0, lostWith = 0;
    size_t free = 1 << 30;
    bool hung = false;
};

struct Object {
    Kind kind;
    int gpu;
    size_t bytes;
    std::vector<std::function<void()>> queue;
};

struct Failure {
    int gpu, after, status;
};

std::mutex mutex;
std::vector<Gpu> gpus(1);
std::map<Handle, Object> objects;
std::map<std::string, Failure> failures;
std::map<std::string, long> counts;
std::string violations;
thread_local int current = -1;

void require(bool holds, const char* rule) {
    if (!holds) throw rule;
}

Object& holding(Handle address, size_t bytes, Kind kind) {
    auto found = objects.upper_bound(address);
    require(found != objects.begin(), "not allocated");
    --found;
    require(found->second.kind == kind && address + bytes <= found->first + found->second.bytes, "out of bounds or freed");
    require(found->second.gpu == current, "belongs to another context");
    return found->second;
}

int waitingStreams(int gpu) {
    return std::count_if(objects.begin(), objects.end(), [=](auto& each) {
        return each.second.gpu == gpu && !each.second.queue.empty();
    });
}

int create(Handle* out, Kind kind, size_t bytes) {
    require(bytes > 0, "no bytes");
    if (kind == MEMORY && bytes > gpus[current].free) return OUT_OF_MEMORY;
    if (kind == MEMORY) gpus[current].free -= bytes;
    // What has not been written reads as NaN, or as token -1.
    *out = Handle(memset(aligned_alloc(256, (bytes + 511) & ~255), 0xFF, bytes));
    objects[*out] = {kind, current, bytes, {}};
    return 0;
}

int destroy(Handle handle, Kind kind) {
    Object& object = holding(handle, 1, kind);
    require(objects.count(handle) && object.queue.empty(), "not a start, or still in use");
    if (kind == MEMORY) gpus[current].free += object.bytes;
    objects.erase(handle);
    free((void*) handle);
    return 0;
}

int enqueue(Handle stream, std::function<void()> work) {
    holding(stream, 1, STREAM).queue.push_back(work);
    counts["streams at once"] = std::max<long>(counts["streams at once"], waitingStreams(current));
    return 0;
}

int copy(Handle to, Kind toKind, Handle from, Kind fromKind, size_t bytes, Handle stream) {
    return enqueue(stream, [=] {
        holding(to, bytes, toKind);
        holding(from, bytes, fromKind);
        memcpy((void*) to, (void*) from, bytes);
    });
}

void runBlock(const Job& job) {
    std::vector<Thread> threads;
    for (int i = 0; i < runningBlockSize; i++) threads.push_back(score(job));
    for (int done = 0; done == 0;) {
        for (int i = 0; i < runningBlockSize; i++) {
            runningThread = runningBlock % 2 ? runningBlockSize - 1 - i : i;
            threads[runningThread].resume();
            done += threads[runningThread].done();
        }
        require(done == 0 || done == runningBlockSize, "some threads missed a barrier");
    }
    for (Thread thread : threads) thread.destroy();
}

// Runs a call, unless a test has asked for it to fail. A call on gpu -1 needs no context.
int call(const std::string& name, int gpu, std::function<int()> body) {
    std::lock_guard lock(mutex);
    try {
        counts[name]++;
        counts[name + " on " + std::to_string(gpu)]++;
        require(gpu == -1 || (gpu >= 0 && gpu < int(gpus.size())), "no such device, or no context");
        if (gpu >= 0 && gpus[gpu].lostWith) return gpus[gpu].lostWith;
        auto failure = failures.find(name);
        if (failure != failures.end() && failure->second.gpu == gpu && failure->second.after-- == 0) {
            if (gpu >= 0 && failure->second.status >= ILLEGAL_ADDRESS) gpus[gpu].lostWith = failure->second.status;
            return failure->second.status;
        }
        return body();
    } catch (const char* rule) {
        violations += name + ": " + rule + "\n";
        return INVALID_VALUE;
    }
}

int inContext(const std::string& name, std::function<int()> body) {
    return call(name, current < 0 ? -2 : current, [&] {
        require(gpus[current].retained > 0, "its context is released");
        return body();
    });
}

}  // namespace

static void requireOnDevice(const void* address, size_t bytes) {
    require(Handle(address) % bytes == 0, "misaligned");
    holding(Handle(address), bytes, MEMORY);
}

extern "C" {

void doubleReset(int count, size_t memory) {
    for (auto& each : objects) free((void*) each.first);
    gpus.assign(count, {.free = memory});
    objects.clear(), failures.clear(), counts.clear(), violations.clear();
}

void doubleSetMajor(int gpu, int major) { gpus[gpu].major = major; }

void doubleHang(int gpu) { gpus[gpu].hung = true; }

// A status of 700 or more loses the device, as it does a real one.
void doubleFail(const char* name, int gpu, int after, int status) { failures[name] = {gpu, after, status}; }

long doubleCount(const char* name) { return counts[name]; }

long doubleFree(int gpu) { return gpus[gpu].free; }

int doubleLive() {
    int live = objects.size();
    for (Gpu gpu : gpus) live += gpu.retained;
    return live;
}

const char* doubleViolations() { return violations.c_str(); }

int cuGetErrorName(int status, const char** name) {
    *name = status == OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY"
          : status == NO_DEVICE ? "CUDA_ERROR_NO_DEVICE"
          : status == ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr;
    return *name ? 0 : INVALID_VALUE;
}

int cuInit(unsigned) {
    if (const char* launches = getenv("DRIVER_DOUBLE_LOST_AFTER")) doubleFail("cuLaunchKernel", 0, atoi(launches), ILLEGAL_ADDRESS);
    return call(__func__, -1, [] { return gpus.empty() ? NO_DEVICE : 0; });
}

int cuDriverGetVersion(int* version) { return call(__func__, -1, [=] { return *version = 12040, 0; }); }

int cuDeviceGetCount(int* count) { return call(__func__, -1, [=] { return *count = gpus.size(), 0; }); }

int cuDeviceGet(int* gpu, int ordinal) { return call(__func__, ordinal, [=] { return *gpu = ordinal, 0; }); }

int cuDeviceGetName(char* name, int length, int gpu) {
    return call(__func__, gpu, [=] { return strncpy(name, "Test double", length), 0; });
}

int cuDeviceGetAttribute(int* value, int attribute, int gpu) {
    return call(__func__, gpu, [=] { return *value = attribute == 75 ? gpus[gpu].major : 0, 0; });
}

int cuDeviceTotalMem_v2(size_t* bytes, int gpu) { return call(__func__, gpu, [=] { return *bytes = gpus[gpu].free, 0; }); }

int cuDevicePrimaryCtxRetain(Handle* context, int gpu) {
    return call(__func__, gpu, [=] { return gpus[gpu].retained++, *context = 1000 + gpu, 0; });
}

int cuDevicePrimaryCtxRelease(int gpu) {
    return call(__func__, gpu, [=] { return require(gpus[gpu].retained-- > 0, "not retained"), 0; });
}

int cuCtxSetCurrent(Handle context) {
    return call(__func__, context - 1000, [=] { return current = context - 1000, 0; });
}

int cuCtxSynchronize() { return inContext(__func__, [] { return 0; }); }

int cuModuleLoadDataEx(Handle* module, const char* ptx, unsigned count, int* options, void** values) {
    int status = inContext(__func__, [=] {
        require(count == 2 && options[0] == 5 && options[1] == 6, "not the error log and its size");
        std::string parameter = "score_param_0[" + std::to_string(sizeof(Job)) + "]";
        require(strstr(ptx, parameter.c_str()), "the PTX does not take this Job");
        return create(module, MODULE, 1);
    });
    if (status) strncpy((char*) values[0], "ptxas fatal: as the test has asked", size_t(values[1]));
    return status;
}

int cuModuleGetFunction(Handle* function, Handle module, const char* name) {
    return inContext(__func__, [=] { return require(!strcmp(name, "score"), "no such kernel"), *function = module, 0; });
}

int cuModuleUnload(Handle module) { return inContext(__func__, [=] { return destroy(module, MODULE); }); }

int cuMemAlloc_v2(Handle* address, size_t bytes) { return inContext(__func__, [=] { return create(address, MEMORY, bytes); }); }

int cuMemFree_v2(Handle address) { return inContext(__func__, [=] { return destroy(address, MEMORY); }); }

int cuMemHostAlloc(Handle* address, size_t bytes, unsigned) {
    return inContext(__func__, [=] { return create(address, PINNED, bytes); });
}

int cuMemFreeHost(Handle address) { return inContext(__func__, [=] { return destroy(address, PINNED); }); }

int cuMemcpyHtoD_v2(Handle to, const void* from, size_t bytes) {
    return inContext(__func__, [=] { return holding(to, bytes, MEMORY), memcpy((void*) to, from, bytes), 0; });
}

int cuMemcpyHtoDAsync_v2(Handle to, Handle from, size_t bytes, Handle stream) {
    return inContext(__func__, [=] { return counts["bytes sent"] += bytes, copy(to, MEMORY, from, PINNED, bytes, stream); });
}

int cuMemcpyDtoHAsync_v2(Handle to, Handle from, size_t bytes, Handle stream) {
    return inContext(__func__, [=] { return copy(to, PINNED, from, MEMORY, bytes, stream); });
}

int cuStreamCreate(Handle* stream, unsigned) { return inContext(__func__, [=] { return create(stream, STREAM, 1); }); }

// Each question lets one piece of the stream's work be done.
int cuStreamQuery(Handle stream) {
    return inContext(__func__, [=]() -> int {
        auto& queue = holding(stream, 1, STREAM).queue;
        if (!queue.empty() && !gpus[current].hung) {
            auto work = queue.front();
            queue.erase(queue.begin());
            work();
        }
        return queue.empty() ? 0 : NOT_READY;
    });
}

int cuStreamDestroy_v2(Handle stream) { return inContext(__func__, [=] { return destroy(stream, STREAM); }); }

int cuLaunchKernel(Handle function, unsigned blocks, unsigned gridY, unsigned gridZ, unsigned threads, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, Handle stream, void** parameters, void** extra) {
    return inContext(__func__, [=] {
        holding(function, 1, MODULE);
        require(blocks > 0 && threads > 0 && threads <= THREADS, "the launch is empty or past its bounds");
        require(gridY * gridZ * blockY * blockZ == 1 && !sharedBytes && !extra, "not this kernel's shape");
        return enqueue(stream, [=, job = *(Job*) parameters[0]] {
            runningBlockSize = threads;
            for (runningBlock = 0; runningBlock < int(blocks); runningBlock++) runBlock(job);
        });
    });
}
}
