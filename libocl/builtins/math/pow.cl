/* Powers, as e^(y ln x) with the exponent as the sum of two reals. Infinities and NaNs in ln x carry through.
 */
#include "exp.h"
#include "log.h"

HELPER struct wide widen_int(int n)
{
    int high = BITS == 32 ? n / 256 * 256 : n;

    return exact_sum(high, n - high);
}

HELPER T negate_if_odd(T result, T x, int n)
{
    return flip_sign(result, n & 1 ? bits_of(x) : 0);
}

BUILTIN T powr(T x, T y)
{
    return exp_wide(wide_scale(log_wide(x), y));
}

/* Where pow differs from the power of |x|. */
HELPER T pow_exception(T x, T y, T magnitude)
{
    bool whole = trunc(y) == y;
    bool even = 2 * trunc(0.5f * y) == y;
    T result = negate_if_odd(y == 0 || x == 1 || (x == -1 && whole) ? 1 : magnitude, x, whole && !even);

    return is_positive_finite(-x) && !whole ? NOT_A_NUMBER : result;
}

/* Squares are common, and a constant 2 leaves just the product. */
BUILTIN T pow(T x, T y)
{
    T result = powr(fabs(x), y);

    if (RARELY(!(x > 0 && result >= 0)))
        result = pow_exception(x, y, result);
    return y == 2 ? x * x : result;
}

BUILTIN T pown(T x, int n)
{
    T result = negate_if_odd(exp_wide(wide_multiply(log_wide(fabs(x)), widen_int(n))), x, n);

    result = n == 0 ? 1 : result;
    return n == 2 ? x * x : result;
}

BUILTIN T rootn(T x, int n)
{
    struct wide count = widen_int(n);
    T inverse = reciprocal(count.high);
    struct wide exponent = {inverse, fma(-count.low, inverse, fma(-count.high, inverse, 1)) * inverse};
    T result = negate_if_odd(exp_wide(wide_multiply(log_wide(fabs(x)), exponent)), x, n);

    return n == 0 || (x < 0 && !(n & 1)) ? NOT_A_NUMBER : result;
}
