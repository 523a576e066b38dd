// What lstm.cu needs of a GPU, in clang's own built-ins, so that no CUDA toolkit is needed to compile it.

#define INLINE static __attribute__((device, always_inline)) inline
#define SHARED __attribute__((shared))
#define KERNEL(threads) extern "C" __attribute__((global, launch_bounds(threads, 2))) void
#define BARRIER() __syncthreads()

INLINE int threadIndex() { return __nvvm_read_ptx_sreg_tid_x(); }

INLINE int blockIndex() { return __nvvm_read_ptx_sreg_ctaid_x(); }

INLINE int blockSize() { return __nvvm_read_ptx_sreg_ntid_x(); }

INLINE int load(const int* from) { return __nvvm_ldg_i(from); }

INLINE float load(const float* from) { return __nvvm_ldg_f(from); }

template <typename Four>
INLINE Four load4(const Four* from) {
    typedef float Vector __attribute__((ext_vector_type(4)));
    const Vector v = __nvvm_ldg_f4(reinterpret_cast<const Vector*>(from));
    return {v.x, v.y, v.z, v.w};
}

INLINE void store(float* to, float value) { *to = value; }

INLINE void raiseTo(int* shared, int value) { __nvvm_atom_max_gen_i(shared, value); }

// Both are within two units in the last place, and go to 0 or infinity at the ends of their range.
INLINE float exponential(float x) { return __nvvm_ex2_approx_ftz_f(x * 1.44269504f); }

INLINE float reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
