/* The inverse circular functions. */
#include "approximate.h"

/* turns * pi - x */
HELPER T pi_minus(T turns, T x)
{
    return fma(turns, PI.high, fma(turns, PI.low, -x));
}

/* asin(a) up to 1/2. Beyond, where the series converges slowly, half of acos(a). */
HELPER T asin_folded(T a)
{
    bool folded = a > 0.5f;
    T square = folded ? fma(a, (T)-0.5f, (T)0.5f) : a * a;
    T root = sqrt(square);
    T sine = folded ? root : a;

    return fma(sine * square, polynomial(square, ASIN_TAIL), sine);
}

BUILTIN T asin(T x)
{
    T angle = asin_folded(fabs(x));
    T unfolded = fma(angle, -2, PI.high / 2) + PI.low / 2;

    return copysign(fabs(x) > 0.5f ? unfolded : angle, x);
}

BUILTIN T acos(T x)
{
    T angle = asin_folded(fabs(x));
    T unfolded = x < 0 ? pi_minus(1, 2 * angle) : 2 * angle;
    T central = pi_minus(0.5f, copysign(angle, x));

    return fabs(x) > 0.5f ? unfolded : central;
}

/* atan(t) for t in [0, 1], or atan(1 / t) if `steep`. */
HELPER T atan_of_slope(T t, bool steep)
{
    T square = t * t;
    T angle = fma(t * square, polynomial(square, ATAN_TAIL), t);

    return steep ? PI.high / 2 - angle : angle;
}

BUILTIN T atan(T x)
{
    T a = fabs(x);
    T inverse = reciprocal(fmin(a, pow2(2 * DIGITS)));

    return copysign(atan_of_slope(a > 1 ? inverse : a, a > 1), x);
}

/* Two zeros make the slope 0, and two infinities 1. */
HELPER T slope_of(T y, T x)
{
    bool steep = y > x;
    T slope = divide(steep ? x : y, steep ? y : x);

    return x == y ? (x == 0 ? 0 : 1) : slope;
}

BUILTIN T atan2(T y, T x)
{
    T angle = atan_of_slope(slope_of(fabs(y), fabs(x)), fabs(y) > fabs(x));

    return copysign(signbit(x) ? PI.high - angle : angle, y);
}

HELPER T half_turns(T angle)
{
    return copysign(times_constant(angle, INVERSE_PI), angle);
}

BUILTIN T asinpi(T x)
{
    return half_turns(asin(x));
}

BUILTIN T acospi(T x)
{
    return half_turns(acos(x));
}

BUILTIN T atanpi(T x)
{
    return half_turns(atan(x));
}

/* The diagonals must be exact. */
BUILTIN T atan2pi(T y, T x)
{
    T slope = slope_of(fabs(y), fabs(x));
    T turns = half_turns(atan_of_slope(slope, fabs(y) > fabs(x)));

    turns = slope == 1 ? 0.25f : turns;
    return copysign(signbit(x) ? 1 - turns : turns, y);
}
