/* Correctly rounded division. */
#include "approximate.h"

/* Two adjacent numbers with the true quotient between them, or equal to the nearer. */
struct bracket {
    T nearer, farther;
    bool exact;
};

/* The operands are positive and moderate, so that the remainders are exact. */
HELPER struct bracket bracket_quotient(T x, T y)
{
    T estimate = quotient(x, y);
    T remainder = fma(-estimate, y, x);
    T neighbour = from_bits(bits_of(estimate) + (remainder < 0 ? -1 : 1));
    bool swap = fabs(fma(-neighbour, y, x)) < fabs(remainder);

    return (struct bracket){swap ? neighbour : estimate, swap ? estimate : neighbour, remainder == 0};
}

/* A denormal result is rounded again as it is scaled, and must not look like a tie. If one bit is to go, the
 * ties are the odd numbers; if more, they are among the even ones. */
HELPER T divide_extremes(T x, T y)
{
    struct parts top = split(x, 1), bottom = split(y, 1);
    bool smaller = top.significand < bottom.significand;
    struct bracket q = bracket_quotient(smaller ? 2 * top.significand : top.significand, bottom.significand);
    int exponent = top.exponent - bottom.exponent - smaller;
    int lost_bits = 1 - BIAS - exponent;
    bool odd = bits_of(q.nearer) & 1;
    bool may_tie = lost_bits > 0 && !q.exact && odd == (lost_bits == 1);
    T result = scale(may_tie ? q.farther : q.nearer, clamp(exponent, -EXPONENT_LIMIT, EXPONENT_LIMIT));

    /* With a zero, an infinity or a NaN about, the size of the other operand does not matter. */
    T inverse_limit = y == 0 ? INF : y == INF ? 0 : y;
    return is_positive_finite(x) && is_positive_finite(y) ? result : x * inverse_limit;
}

OPERATOR T CAT(__libocl_fdiv_f, BITS)(T x, T y)
{
    T a = fabs(x), b = fabs(y);
    T result = bracket_quotient(a, b).nearer;

    if (RARELY(!(is_moderate(a) && is_moderate(b))))
        result = divide_extremes(a, b);
    return flip_sign(result, bits_of(x) ^ bits_of(y));
}
