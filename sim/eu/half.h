/* Conversions between halves and floats, free of branches so that loops over them vectorise. */
#pragma once

#include <math.h>
#include <stdint.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET = 0x200,
    HALF_DROPPED_BITS = 13, /* Of a float's fraction. */
    FLOAT_INFINITY = 0x7f800000,
};

/* Multiplying by this moves a half's exponent to a float's bias, denormals included. */
#define HALF_REBIAS 0x1p112f

union float_bits {
    uint32_t bits;
    float real;
};

static inline float half_to_float(uint32_t half)
{
    union float_bits magnitude = {(half & (HALF_SIGN - 1)) << HALF_DROPPED_BITS};

    magnitude.real *= HALF_REBIAS;
    magnitude.bits |= (half & HALF_INFINITY) == HALF_INFINITY ? FLOAT_INFINITY : 0;
    magnitude.bits |= (half & HALF_SIGN) << 16;
    return magnitude.real;
}

/* Rounds in the host's current mode: adding a large number of the same sign drops the bits, and scaling up
 * overflows exactly where a half does. */
static inline uint32_t half_from_float(float value)
{
    union float_bits in = {.real = value}, power = {in.bits & FLOAT_INFINITY};
    float clamped = power.real < 0x1p-14f ? 0x1p-14f : power.real > 0x1p15f ? 0x1p15f : power.real;
    float large = copysignf(clamped * (1 << HALF_DROPPED_BITS), value);
    union float_bits out = {.real = fabsf((value + large - large) * HALF_REBIAS) / HALF_REBIAS / HALF_REBIAS};
    uint32_t magnitude = out.bits >> HALF_DROPPED_BITS & (HALF_SIGN - 1);

    return (in.bits >> 16 & HALF_SIGN) | magnitude |
           (value != value && !(magnitude & ~HALF_INFINITY) ? HALF_QUIET : 0);
}

/* Keeps a trace of the dropped bits in the lowest one, so that rounding again, to a half, is exact. */
static inline float round_to_odd(double value)
{
    const uint64_t dropped = (UINT64_C(1) << 29) - 1;
    union {
        double real;
        uint64_t bits;
    } wide = {value};

    wide.bits = (wide.bits | ((wide.bits & dropped) + dropped)) & ~dropped;
    return wide.real;
}
