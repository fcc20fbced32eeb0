/* Real arithmetic with each modifier on each source, saturation, conditions and conversions. */
#include "common.h"

#ifdef cl_khr_fp16
#define NARROW half
#else
#define NARROW float
#endif

#define X NEXT
#define TIMES(a, b) ((a) * (b))
#define MODIFIED(USE) USE(X), USE(-X), USE(fabs(X)), USE(-fabs(X))
#define SATURATED(value) KEEP(clamp((T)(value), (T)0, (T)1))
#define IF(condition) KEEP(condition ? n : X)
#define TESTED(v) IF(v == 0), IF(v != 0), IF(v < 0), IF(v <= 0), IF(v > 0), IF(v >= 0)
#define CONVERTED(I)                                                                   \
    KEEP((I)as_long((float2)X)), KEEP((unsigned I)as_long((float2)X)), KEEP((I)X + 1), \
        KEEP((unsigned I)X + 1), KEEP((I)as_long((float2)n) + X)

#define ARITHMETIC_ON(a)                                                                         \
    KEEP(a + X), KEEP(X + a), KEEP(a + 2), KEEP(n + a), KEEP(a + -fabs(X)), KEEP(-fabs(X) + a),  \
        KEEP(TIMES(a, X)), KEEP(TIMES(X, a)), KEEP(a * 3), KEEP(a * -fabs(X)), KEEP(fmin(a, X)), \
        KEEP(fmax(X, a)), IF(a < X), IF(X < a), KEEP(ID > 3 ? a : n), KEEP(ID > 4 ? n : a),      \
        KEEP(fma(a, X, X)), KEEP(fma(X, a, X)), KEEP(fma(X, X, a)), KEEP(fma(n, a, n)), KEEP(a), \
        KEEP((int)a), KEEP((uint)a), KEEP((float)a * 3), KEEP((NARROW)a)

#define FUNCTIONS_OF(USE, a)                                                                             \
    USE(floor(a)), USE(ceil(a)), USE(trunc(a)), USE(rint(a)), USE(native_sqrt(a)), USE(native_rsqrt(a)), \
        USE(native_recip(a)), USE(native_log2(a)), USE(native_exp2(a)), USE(native_sin(a)),              \
        USE(native_cos(a)), USE(native_powr(a, X)), USE(native_powr(X, a)), USE(native_divide(a, X)),    \
        USE(native_divide(X, a))
#define KEEP_FUNCTIONS_OF(a) FUNCTIONS_OF(KEEP, a)

#define ARITHMETIC(name)                                                                                  \
    KERNEL name(global T *restrict out, global volatile T *restrict in, global const T *restrict scalars) \
    {                                                                                                     \
        T n = *scalars;                                                                                   \
        int row = 0, column = 0;                                                                          \
                                                                                                          \
        MODIFIED(ARITHMETIC_ON);                                                                          \
        SATURATED(X), SATURATED(X + X), SATURATED(TIMES(X, X)), SATURATED(fma(X, X, X));                  \
        TESTED(X + X), TESTED(TIMES(X, X)), TESTED(fma(X, X, X));                                         \
        CONVERTED(char), CONVERTED(short), CONVERTED(int), CONVERTED(long);                               \
    }

#define T float
ARITHMETIC(floats)

KERNEL functions(global float *restrict out, global volatile float *restrict in)
{
    int row = 0, column = 0;

    MODIFIED(KEEP_FUNCTIONS_OF);
    FUNCTIONS_OF(SATURATED, X);
}
#undef T

#ifdef cl_khr_fp16
#define T half
ARITHMETIC(halves)
#undef T
#endif

#ifdef cl_khr_fp64
#define T double
ARITHMETIC(doubles)
#undef T
#endif
