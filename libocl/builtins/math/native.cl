/* The short forms of float math. The linker takes relaxed_NAME for NAME under relaxed math. */
#include "libocl/prelude.h"

#define UNARY(name, value) FUNCTION(float, name, (float x), value)
#define BINARY(name, value) FUNCTION(float, name, (float x, float y), value)
#define NATIVE_AND_RELAXED(name, value) UNARY(native_##name, value) UNARY(relaxed_##name, value)

NATIVE_AND_RELAXED(sin, __gen_sin(x))
NATIVE_AND_RELAXED(cos, __gen_cos(x))
NATIVE_AND_RELAXED(tan, __gen_sin(x) * __gen_rcp(__gen_cos(x)))
NATIVE_AND_RELAXED(exp, __gen_exp2(x *M_LOG2E_F))
NATIVE_AND_RELAXED(exp10, __gen_exp2(x *(float)(M_LN10 / M_LN2)))
NATIVE_AND_RELAXED(log, __gen_log2(x) * M_LN2_F)
NATIVE_AND_RELAXED(log2, __gen_log2(x))
NATIVE_AND_RELAXED(log10, __gen_log2(x) * (float)(M_LN2 / M_LN10))
NATIVE_AND_RELAXED(rsqrt, __gen_rsqrt(x))
UNARY(native_exp2, __gen_exp2(x))
UNARY(native_sqrt, __gen_sqrt(x))
BINARY(native_divide, x *__gen_rcp(y))
BINARY(native_powr, __gen_pow(x, y))
BINARY(relaxed_powr, __gen_exp2(y *__gen_log2(x)))

/* As under relaxed math, it may merge with a square root or another reciprocal. */
BUILTIN float native_recip(float x)
{
#pragma clang fp reassociate(on) reciprocal(on)
    return 1 / x;
}

HELPER float signed_power(float x, float y, bool odd)
{
    float magnitude = relaxed_powr(fabs(x), y);

    return y == 0 ? 1 : odd && x < 0 ? -magnitude : magnitude;
}

BINARY(relaxed_pow, signed_power(x, y, 2 * trunc(0.5f * y) != y))

BUILTIN float relaxed_pown(float x, int n)
{
    return signed_power(x, n, n & 1);
}

#define RELAXED_SINCOS(space, ...)                             \
    BUILTIN float relaxed_sincos(float x, space float *cosine) \
    {                                                          \
        *cosine = relaxed_cos(x);                              \
        return relaxed_sin(x);                                 \
    }
EACH_WRITABLE_SPACE(RELAXED_SINCOS)

/* The half_ functions have a relative bound, which the math unit lacks near the zeros of sin and log. */
UNARY(half_sin, sin(x))
UNARY(half_cos, cos(x))
UNARY(half_tan, tan(x))
UNARY(half_log, log(x))
UNARY(half_log2, log2(x))
UNARY(half_log10, log10(x))
BINARY(half_powr, powr(x, y))
UNARY(half_exp, native_exp(x))
UNARY(half_exp2, native_exp2(x))
UNARY(half_exp10, native_exp10(x))
UNARY(half_sqrt, native_sqrt(x))
UNARY(half_rsqrt, native_rsqrt(x))
UNARY(half_recip, native_recip(x))
BINARY(half_divide, x / y)
