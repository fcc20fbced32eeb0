/* Steps that run the lanes of an instruction on the host's vector units. */
#pragma once

#include "sim/eu/kernel.h"

/* Operations from lanes of one type to lanes of another. `a`, `b` and `c` are the sources, and `i` the lane.
 * The suffix is u, s or f for unsigned, signed or float, and the bits. */
/* clang-format off */
#define EU_WRAPPING_OPERATIONS(X, U, S, bits)                          \
    X(move_##U,   U, U, a)                                             \
    X(add_##U,    U, U, a + b)                                         \
    X(mul_##U,    U, U, a * b)                                         \
    X(and_##U,    U, U, a & b)                                         \
    X(or_##U,     U, U, a | b)                                         \
    X(xor_##U,    U, U, a ^ b)                                         \
    X(shl_##U,    U, U, a << (b & (bits - 1)))                         \
    X(shr_##U,    U, U, a >> (b & (bits - 1)))                         \
    X(shr_##S,    S, S, a >> (b & (bits - 1)))                         \
    X(abs_##S,    S, U, a < 0 ? -(U)a : (U)a)

#define EU_ORDERED_OPERATIONS(X, T)                                    \
    X(min_##T,    T, T, a < b || IS_NAN(b) ? a : b)                    \
    X(max_##T,    T, T, a >= b || IS_NAN(b) ? a : b)

#define EU_REAL_OPERATIONS(X, F, suffix)                               \
    X(move_##F,   F, F, a)                                             \
    X(add_##F,    F, F, a + b)                                         \
    X(mul_##F,    F, F, a * b)                                         \
    X(mad_##F,    F, F, fma##suffix(b, c, a))

#define EU_ARITHMETIC(X)                                               \
    EU_WRAPPING_OPERATIONS(X, u32, s32, 32)                            \
    EU_WRAPPING_OPERATIONS(X, u64, s64, 64)                            \
    EU_ORDERED_TYPES(EU_ORDERED_OPERATIONS, X)                         \
    EU_REAL_OPERATIONS(X, f32, f)                                      \
    EU_REAL_OPERATIONS(X, f64, )                                       \
    X(floor_f32,  f32, f32, floorf(a))                                 \
    X(ceil_f32,   f32, f32, ceilf(a))                                  \
    X(trunc_f32,  f32, f32, truncf(a))                                 \
    X(round_f32,  f32, f32, roundevenf(a))                             \
    X(mad_f16,    f32, f32, round_to_odd((f64)b * c + a))              \
    X(lzd_u32,    u32, u32, a ? __builtin_clz(a) : 32)                 \
    X(cbit_u32,   u32, u32, __builtin_popcount(a))                     \
    X(quotient_u32,  u32, u32, b ? a / b : UINT32_MAX)                 \
    X(remainder_u32, u32, u32, b ? a % b : UINT32_MAX)                 \
    X(quotient_s32,  s32, u32, b ? (s64)a / b : a < 0 ? INT32_MIN : INT32_MAX) \
    X(remainder_s32, s32, u32, b ? (s64)a % b : a < 0 ? INT32_MIN : INT32_MAX) \
    X(rol_u32,    u32, u32, a << (b & 31) | a >> (-b & 31))            \
    X(ror_u32,    u32, u32, a >> (b & 31) | a << (-b & 31))            \
    X(mad_u32,    u32, u32, a + b * c)                                 \
    X(sub_u32,    u32, u32, a - b)                                     \
    X(carry_u32,  u32, u64, a + b < a)                                 \
    X(borrow_u32, u32, u64, a < b)                                     \
    X(mach_u64,   u64, u64, c + a * (b & ~UINT64_C(0xffff)))

/* These never flush denormals. A load takes its element from a lane as wide as the stride. */
#define EU_CONVERSIONS(X)                                                                      \
    X(load_u8,    u8,  u32, EXTEND((u32)a))                                                    \
    X(load_u16,   u16, u32, EXTEND((u32)a >> shift))                                           \
    X(load_u32,   u32, u32, EXTEND(a >> shift))                                                \
    X(load_u64,   u64, u32, EXTEND((u32)(a >> shift)))                                         \
    X(load_nibbles, u32, u32, EXTEND(a >> i % 8 * 4))                                          \
    X(u32_to_u64, u32, u64, a)                                                                 \
    X(s32_to_s64, s32, s64, a)                                                                 \
    X(u32_to_f32, u32, f32, a)                                                                 \
    X(s32_to_f32, s32, f32, a)                                                                 \
    X(u32_to_f64, u32, f64, a ? a : 0.0)                                                       \
    X(s32_to_f64, s32, f64, a)                                                                 \
    X(u64_to_f32, u64, f32, a)                                                                 \
    X(s64_to_f32, s64, f32, a)                                                                 \
    X(u64_to_f64, u64, f64, a ? a : 0.0)                                                       \
    X(s64_to_f64, s64, f64, a)                                                                 \
    X(f32_to_f64, f32, f64, a)                                                                 \
    X(f64_to_f32, f64, f32, a)                                                                 \
    X(f32_to_s32, f32, s32, a >= 0x1p31f ? INT32_MAX : a > -0x1p31f ? (s32)a : a < 0 ? INT32_MIN : 0) \
    X(f32_to_u32, f32, u32, a >= 0x1p32f ? UINT32_MAX : a > 0 ? (u32)a : 0)                    \
    X(f64_to_s64, f64, s64, a >= 0x1p63 ? INT64_MAX : a > -0x1p63 ? (s64)a : a < 0 ? INT64_MIN : 0) \
    X(f64_to_u64, f64, u64, a >= 0x1p64 ? UINT64_MAX : a > 0 ? (u64)a : 0)                     \
    X(f16_to_f32, u32, f32, half_to_float(a))                                                  \
    X(f32_to_f16, f32, u32, half_from_float(a))                                                \
    X(saturate_f32, f32, f32, a > 0 ? MIN(a, 1) : 0)

#define EU_ORDERED_TYPES(Y, X) Y(X, u32) Y(X, s32) Y(X, u64) Y(X, s64) Y(X, f32) Y(X, f64)

/* These write a flag. Greater-than is less-than with the sources swapped. */
#define EU_COMPARISONS_OF(X, T)                                        \
    X(eq_##T, T, , a == b) X(ne_##T, T, , a != b) X(lt_##T, T, , a < b) X(le_##T, T, , a <= b)
#define EU_COMPARISONS(X) EU_ORDERED_TYPES(EU_COMPARISONS_OF, X)

/* The predicate chooses between two sources. */
#define EU_SELECTS(X) X(select_u32, u32, , ) X(select_u64, u64, , ) X(select_f32, f32, , ) X(select_f64, f64, , )

/* A store puts the low bits of a dword into part of a lane as wide as the stride. */
#define EU_STORES(X) X(store_u8, , u8, ) X(store_u16, , u16, ) X(store_u32, , u32, ) X(store_u64, , u64, )

/* The math unit. `function` is the instruction's. */
#define EU_MATH_OPERATIONS(X)                                          \
    X(inverse_f32, f32, f32, 1 / a)                                    \
    X(sqrt_f32,    f32, f32, sqrtf(a))                                 \
    X(rsqrt_f32,   f32, f32, 1 / sqrt(a))                              \
    X(divide_f32,  f32, f32, a / b)                                    \
    X(math_f32,    f32, f32, enabled >> i & 1 ? eu_math(step->inst->gen.math, GEN_F, a, b) : 0)

#define EU_VECTOR_OPERATIONS(X) \
    EU_ARITHMETIC(X) EU_CONVERSIONS(X) EU_COMPARISONS(X) EU_SELECTS(X) EU_STORES(X) EU_MATH_OPERATIONS(X)
/* clang-format on */

/* A step handles 1, 8 or 16 lanes. */
enum eu_width { EU_SCALAR, EU_NARROW, EU_WIDE, EU_WIDTH_COUNT };

typedef eu_handler *eu_operation[EU_WIDTH_COUNT];

/* Of x86-64. */
enum eu_level { EU_LEVEL_v1, EU_LEVEL_v3, EU_LEVEL_v4 };

struct eu_vectors {
    enum eu_level level;
#define X(name, ...) eu_operation name;
    EU_VECTOR_OPERATIONS(X)
#undef X
};

/* As compiled for each level of x86-64. */
extern const struct eu_vectors eu_vectors_v1, eu_vectors_v3, eu_vectors_v4;

/* Those that the host can run, the best first. NULL past the last. */
const struct eu_vectors *eu_host_vectors(unsigned rank);

/* Adds vector steps for the instruction, or none and returns false. */
bool eu_vectorize(struct eu_kernel *kernel, const struct eu_inst *inst, const struct eu_vectors *vectors);
