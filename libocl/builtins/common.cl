/* The common functions, and the math functions that are an instruction or two. */
#include "math/real.h"

BUILTIN T fabs(T x)
{
    return __builtin_elementwise_abs(x);
}

BUILTIN T fma(T x, T y, T z)
{
    return __builtin_elementwise_fma(x, y, z);
}

BUILTIN T mad(T x, T y, T z)
{
    return fma(x, y, z);
}

BUILTIN T fmin(T x, T y)
{
    return __gen_min(x, y);
}

BUILTIN T fmax(T x, T y)
{
    return __gen_max(x, y);
}

BUILTIN T min(T x, T y)
{
    return fmin(x, y);
}

BUILTIN T max(T x, T y)
{
    return fmax(x, y);
}

BUILTIN T clamp(T x, T low, T high)
{
    return fmin(fmax(x, low), high);
}

BUILTIN T maxmag(T x, T y)
{
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

BUILTIN T minmag(T x, T y)
{
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}

BUILTIN T fdim(T x, T y)
{
    return x <= y ? 0 : x - y;
}

BUILTIN T copysign(T x, T y)
{
    return __builtin_elementwise_copysign(x, y);
}

BUILTIN T sign(T x)
{
    T number = isnan(x) ? 0 : x;

    return number == 0 ? number : copysign((T)1, x);
}

BUILTIN T degrees(T x)
{
    return x * (T)(180 / M_PI);
}

BUILTIN T radians(T x)
{
    return x * (T)(M_PI / 180);
}

BUILTIN T mix(T x, T y, T weight)
{
    return fma(y - x, weight, x);
}

BUILTIN T step(T edge, T x)
{
    return x < edge ? 0 : 1;
}

BUILTIN T smoothstep(T low, T high, T x)
{
    T t = __gen_saturate(divide(x - low, high - low));

    return t * t * fma(t, (T)-2, (T)3);
}
