/* Comparisons and classes of reals. True is 1 for a scalar, and all ones in a lane of a vector. */
#include "math/real.h"

#define RELATION(name, parameters, holds) \
    FUNCTION(int, name, parameters, holds) FUNCTION(S, lane_##name, parameters, -(S)(holds))

RELATION(isequal, (T x, T y), x == y)
RELATION(isnotequal, (T x, T y), x != y)
RELATION(isgreater, (T x, T y), x > y)
RELATION(isgreaterequal, (T x, T y), x >= y)
RELATION(isless, (T x, T y), x < y)
RELATION(islessequal, (T x, T y), x <= y)
RELATION(islessgreater, (T x, T y), x<y || x> y)
RELATION(isordered, (T x, T y), x == x && y == y)
RELATION(isunordered, (T x, T y), x != x || y != y)
RELATION(isnan, (T x), x != x)
RELATION(isinf, (T x), fabs(x) == INF)
RELATION(isfinite, (T x), fabs(x) < INF)
RELATION(isnormal, (T x), fabs(x) >= MIN_NORMAL && fabs(x) <= MAX_FINITE)
RELATION(signbit, (T x), (S)bits_of(x) < 0)
