/* For the files that are compiled once for each level of x86-64. They hold plain loops over a fixed number
 * of lanes, which the compiler turns into a few vector instructions. */
#pragma once

#include <xmmintrin.h>

#include "sim/eu/vectors.h"

#define PASTE(a, b) a##b
#define WITH_SUFFIX(name, suffix) PASTE(name, suffix)
#define AT_THIS_LEVEL(name) WITH_SUFFIX(name##_, EU_LEVEL)

#define FOREACH_LANE(N) _Pragma("omp simd") for (unsigned i = 0; i < (N); i++)
#define LANE_MASK(U, bits) ((bits) & lane_bits[i] ? (U) - 1 : 0)
#define AT(T, offset) ((T *)((u8 *)thread + (offset)))

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef int32_t s32;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;

static const u32 lane_bits[EU_VECTOR_LANES] = {
    1 << 0, 1 << 1, 1 << 2,  1 << 3,  1 << 4,  1 << 5,  1 << 6,  1 << 7,
    1 << 8, 1 << 9, 1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 15,
};

/* A bit for each lane that is all ones. The compiler does not find this instruction by itself. */
static inline u32 true_lanes(const u32 *truths, unsigned count)
{
    u32 bits = count == 1 ? truths[0] & 1 : 0;

#pragma GCC unroll 4
    for (unsigned i = 0; i + 4 <= count; i += 4)
        bits |= _mm_movemask_ps(_mm_loadu_ps((const f32 *)truths + i)) << i;
    return bits;
}
