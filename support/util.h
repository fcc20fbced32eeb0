/* Small arithmetic helpers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

#define SWAP(a, b)                \
    do {                          \
        __auto_type swapped_ = a; \
        a = b;                    \
        b = swapped_;             \
    } while (0)

static inline uint64_t div_round_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline bool is_pow2(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* `value` is not zero. */
static inline unsigned log2_floor(uint64_t value)
{
    return 63 - __builtin_clzll(value);
}

static inline unsigned log2_ceil(uint64_t value)
{
    return value <= 1 ? 0 : log2_floor(value - 1) + 1;
}

/* The low `bits` bits set; `bits` is 0 to 64. */
static inline uint64_t low_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

/* `bits` is 1 to 64. */
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}
