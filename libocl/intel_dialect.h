
/* For programs: what Intel's headers have beyond the chosen version of OpenCL C.
 * frontend/dialect.c chooses the parts. */
#define __DECLARE __attribute__((overloadable, convergent))
#define __DEFINE inline __attribute__((overloadable, nodebug))

/* clang-format off */
#define __EACH_VECTOR(X, T) X(T##2) X(T##3) X(T##4) X(T##8) X(T##16)
#define __EACH_INTEGER_VECTOR(X)                                                                    \
    __EACH_VECTOR(X, char) __EACH_VECTOR(X, uchar) __EACH_VECTOR(X, short) __EACH_VECTOR(X, ushort) \
    __EACH_VECTOR(X, int) __EACH_VECTOR(X, uint) __EACH_VECTOR(X, long) __EACH_VECTOR(X, ulong)
#define __EACH_INTEGER(X) X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong)
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define __WITH_HALVES(...) __VA_ARGS__
#else
#define __WITH_HALVES(...)
#endif
#ifdef cl_khr_fp64
#define __EACH_OTHER_REAL_VECTOR(X) __WITH_HALVES(__EACH_VECTOR(X, half)) __EACH_VECTOR(X, double)
#else
#define __EACH_OTHER_REAL_VECTOR(X) __WITH_HALVES(__EACH_VECTOR(X, half))
#endif

#ifdef __DIALECT_CTZ
#define __CTZ(T) T __attribute__((overloadable, const)) ctz(T);
__EACH_INTEGER(__CTZ)
__EACH_INTEGER_VECTOR(__CTZ)
#endif

#ifdef __DIALECT_LINEAR_IDS
size_t __attribute__((overloadable, const)) get_global_linear_id(void);
size_t __attribute__((overloadable, const)) get_local_linear_id(void);
#endif

#ifdef __DIALECT_WORK_GROUP
#define __GROUP_OPERATION(T, operation)                    \
    T __DECLARE work_group_reduce_##operation(T);         \
    T __DECLARE work_group_scan_inclusive_##operation(T); \
    T __DECLARE work_group_scan_exclusive_##operation(T);
#define __GROUP(T)                                                                   \
    __GROUP_OPERATION(T, add) __GROUP_OPERATION(T, min) __GROUP_OPERATION(T, max)   \
    T __DECLARE work_group_broadcast(T, size_t);                                    \
    T __DECLARE work_group_broadcast(T, size_t, size_t);                            \
    T __DECLARE work_group_broadcast(T, size_t, size_t, size_t);
__GROUP(int) __GROUP(uint) __GROUP(long) __GROUP(ulong) __WITH_HALVES(__GROUP(half)) __GROUP(float)
#ifdef cl_khr_fp64
__GROUP(double)
#endif
int __DECLARE work_group_all(int);
int __DECLARE work_group_any(int);
void __DECLARE work_group_barrier(cl_mem_fence_flags);
#endif

#ifdef __DIALECT_NATIVE
#define __AS_EXACT(T, name) __DEFINE T native_##name(T __x) { return name(__x); }
#define __NATIVE(T)                                                                                  \
    __AS_EXACT(T, cos) __AS_EXACT(T, sin) __AS_EXACT(T, tan) __AS_EXACT(T, sqrt) __AS_EXACT(T, rsqrt) \
    __AS_EXACT(T, exp) __AS_EXACT(T, exp2) __AS_EXACT(T, exp10)                                      \
    __AS_EXACT(T, log) __AS_EXACT(T, log2) __AS_EXACT(T, log10)                                      \
    __DEFINE T native_recip(T __x) { return 1 / __x; }                                               \
    __DEFINE T native_divide(T __x, T __y) { return __x / __y; }                                     \
    __DEFINE T native_powr(T __x, T __y) { return powr(__x, __y); }
__EACH_OTHER_REAL_VECTOR(__NATIVE)
#endif

#ifdef __DIALECT_BROADCAST
#define __BROADCAST(T) T __attribute__((overloadable, convergent)) sub_group_broadcast_first(T);
__EACH_INTEGER_VECTOR(__BROADCAST)
__EACH_VECTOR(__BROADCAST, float)
__EACH_OTHER_REAL_VECTOR(__BROADCAST)
#endif

/* Clang declares the functions when it sees these. */
#ifdef __DIALECT_REAL_ATOMICS
#define cl_ext_float_atomics 1
#define __opencl_c_ext_fp32_global_atomic_add 1
#define __opencl_c_ext_fp32_local_atomic_add 1
#define __opencl_c_ext_fp32_global_atomic_min_max 1
#define __opencl_c_ext_fp32_local_atomic_min_max 1
#ifdef cl_khr_fp64
#define __opencl_c_ext_fp64_global_atomic_add 1
#define __opencl_c_ext_fp64_local_atomic_add 1
#define __opencl_c_ext_fp64_global_atomic_min_max 1
#define __opencl_c_ext_fp64_local_atomic_min_max 1
#endif
#endif

#ifdef __DIALECT_YUV
#define CLK_YUYV_INTEL 0x4076
#define CLK_UYVY_INTEL 0x4077
#define CLK_YVYU_INTEL 0x4078
#define CLK_VYUY_INTEL 0x4079
#define CLK_NV12_INTEL 0x410E
#endif

#ifdef __DIALECT_NULL
#undef NULL
#define NULL 0
#endif

#if defined(cl_khr_fp16) && !defined(__DIALECT_HALF)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
/* clang-format on */
