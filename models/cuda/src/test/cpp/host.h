// What lstm.cu needs of a GPU, on the host. Each thread of a block is a coroutine that a barrier suspends, so it runs a
// whole phase before the next thread starts, and a missing barrier gives a wrong result every time.

#include <algorithm>
#include <cmath>
#include <coroutine>
#include <cstdint>

struct Thread : std::coroutine_handle<> {
    struct promise_type {
        Thread get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() { throw; }
    };
};

#define INLINE static inline
#define SHARED static
#define KERNEL(threads) static Thread
#define BARRIER() co_await std::suspend_always()

static int runningThread, runningBlock, runningBlockSize;

// Throws unless the bytes are aligned, and lie in one allocation of the device that runs the kernel.
static void requireOnDevice(const void* address, size_t bytes);

INLINE int threadIndex() { return runningThread; }

INLINE int blockIndex() { return runningBlock; }

INLINE int blockSize() { return runningBlockSize; }

template <typename T>
INLINE T load(const T* from) {
    requireOnDevice(from, sizeof(T));
    return *from;
}

#define load4 load

INLINE void store(float* to, float value) {
    requireOnDevice(to, sizeof value);
    *to = value;
}

INLINE void raiseTo(int* shared, int value) { *shared = std::max(*shared, value); }

INLINE float exponential(float x) { return std::exp(x); }

INLINE float reciprocal(float x) { return 1 / x; }
