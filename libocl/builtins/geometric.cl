/* The geometric functions, and hypot. */
#include "math/real.h"

#define T2 VECTOR(T, 2)
#define T3 VECTOR(T, 3)
#define T4 VECTOR(T, 4)

BUILTIN T dot(T p, T q)
{
    return p * q;
}

BUILTIN T length(T p)
{
    return fabs(p);
}

BUILTIN T distance(T p, T q)
{
    return fabs(p - q);
}

BUILTIN T normalize(T p)
{
    return fabs(p) > 0 ? copysign((T)1, p) : p;
}

BUILTIN T3 cross(T3 p, T3 q)
{
    return __builtin_elementwise_fma(p.yzx, q.zxy, -(p.zxy * q.yzx));
}

BUILTIN T4 cross(T4 p, T4 q)
{
    return (T4)(cross(p.xyz, q.xyz), (T)0);
}

/* Whether a sum of squares may have overflowed, or lost digits. Scaling by the largest element cures both. */
HELPER bool needs_scaling(T sum)
{
    return !(sum >= MIN_NORMAL * pow2(DIGITS) && sum <= MAX_FINITE);
}

#define GEOMETRY(V, width)                                                 \
    BUILTIN T dot(V p, V q)                                                \
    {                                                                      \
        T sum = p[0] * q[0];                                               \
                                                                           \
        for (int i = 1; i < width; i++)                                    \
            sum = fma(p[i], q[i], sum);                                    \
        return sum;                                                        \
    }                                                                      \
    HELPER T largest_of_##width(V p)                                       \
    {                                                                      \
        T largest = fabs(p[0]);                                            \
                                                                           \
        for (int i = 1; i < width; i++)                                    \
            largest = fmax(largest, fabs(p[i]));                           \
        return largest;                                                    \
    }                                                                      \
    HELPER T scaled_length_##width(V p)                                    \
    {                                                                      \
        T unit = binade_of(largest_of_##width(p));                         \
                                                                           \
        p *= invert_binade(unit);                                          \
        return sqrt(dot(p, p)) * unit;                                     \
    }                                                                      \
    HELPER V rescale_##width(V p)                                          \
    {                                                                      \
        T largest = largest_of_##width(p);                                 \
        V scaled = p * invert_binade(binade_of(largest));                  \
                                                                           \
        if (largest == INF) {                                              \
            for (int i = 0; i < width; i++)                                \
                scaled[i] = isinf(p[i]) ? copysign((T)1, p[i]) : 0 * p[i]; \
        }                                                                  \
        return scaled;                                                     \
    }                                                                      \
    BUILTIN T length(V p)                                                  \
    {                                                                      \
        T result = sqrt(dot(p, p));                                        \
                                                                           \
        if (RARELY(needs_scaling(dot(p, p))))                              \
            result = scaled_length_##width(p);                             \
        return result;                                                     \
    }                                                                      \
    BUILTIN T distance(V p, V q)                                           \
    {                                                                      \
        return length(p - q);                                              \
    }                                                                      \
    BUILTIN V normalize(V p)                                               \
    {                                                                      \
        T square = dot(p, p);                                              \
                                                                           \
        if (RARELY(needs_scaling(square))) {                               \
            p = rescale_##width(p);                                        \
            square = dot(p, p) == 0 ? 1 : dot(p, p);                       \
        }                                                                  \
        return p * rsqrt(square);                                          \
    }
GEOMETRY(T2, 2)
GEOMETRY(T3, 3)
GEOMETRY(T4, 4)

#if BITS > 16
/* With a zero operand the result must be exact. */
BUILTIN T hypot(T x, T y)
{
    T square = fma(x, x, y * y);
    T smaller = fmin(fabs(x), fabs(y));
    T result = smaller == 0 ? fabs(x) + fabs(y) : sqrt(square);

    if (RARELY(smaller != 0 && needs_scaling(square))) {
        T scaled = scaled_length_2((T2)(x, y));

        result = fmax(fabs(x), fabs(y)) == INF ? INF : scaled;
    }
    return result;
}
#endif

#if BITS == 32
#define FAST_GEOMETRY(prefix, V)                          \
    BUILTIN T prefix##length(V p)                         \
    {                                                     \
        return __gen_sqrt(dot(p, p));                     \
    }                                                     \
    BUILTIN T prefix##distance(V p, V q)                  \
    {                                                     \
        return prefix##length(p - q);                     \
    }                                                     \
    BUILTIN V prefix##normalize(V p)                      \
    {                                                     \
        T square = dot(p, p);                             \
                                                          \
        return p * __gen_rsqrt(square == 0 ? 1 : square); \
    }
#define FAST_AND_RELAXED(V) FAST_GEOMETRY(fast_, V) FAST_GEOMETRY(relaxed_, V)
FAST_GEOMETRY(fast_, T)
FAST_AND_RELAXED(T2)
FAST_AND_RELAXED(T3)
FAST_AND_RELAXED(T4)
#endif
