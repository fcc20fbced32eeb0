/* Math on halves, done in float. */
#include "real.h"

BUILTIN float rounded_sqrt(float);

#define UNARY_AS(name, in_float) FUNCTION(half, name, (half x), in_float((float)x))
#define UNARY(name) UNARY_AS(name, name)
#define BINARY(name, SECOND, PROMOTED) FUNCTION(half, name, (half x, SECOND y), name((float)x, (PROMOTED)y))

/* clang-format off */
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(tanpi)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinpi) UNARY(acospi) UNARY(atanpi)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(cbrt) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)

UNARY_AS(exp, native_exp) UNARY_AS(exp10, native_exp10) UNARY_AS(rsqrt, native_rsqrt)
UNARY_AS(sqrt, rounded_sqrt)

BINARY(atan2, half, float) BINARY(atan2pi, half, float) BINARY(hypot, half, float)
BINARY(pow, half, float) BINARY(powr, half, float) BINARY(pown, int, int) BINARY(rootn, int, int)
BINARY(fmod, half, float) BINARY(remainder, half, float) BINARY(lgamma_r, private int *, private int *)
    /* clang-format on */

    BUILTIN half sincos(half x, private half *cosine)
{
    float float_cosine;
    float sine = sincos((float)x, &float_cosine);

    *cosine = float_cosine;
    return sine;
}

BUILTIN half remquo(half x, half y, private int *quotient)
{
    return remquo((float)x, (float)y, quotient);
}

OPERATOR half __libocl_frem_f16(half x, half y)
{
    return fmod(x, y);
}
