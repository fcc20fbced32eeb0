/* Conversions to an integer type T from every type. */
#include "libocl/type.h"

#define FROM_INTEGER_ROUNDED(rounding, F)                                                          \
    BUILTIN T CONVERT(rounding)(F x)                                                               \
    {                                                                                              \
        return x;                                                                                  \
    }                                                                                              \
    BUILTIN T CONVERT(_sat##rounding)(F x)                                                         \
    {                                                                                              \
        return clamp(x, (F)max((long)LOWEST(F), (long)LOWEST(T)), (F)min(HIGHEST(F), HIGHEST(T))); \
    }
#define FROM_INTEGER(F) EACH_ROUNDING(FROM_INTEGER_ROUNDED, F)

#if KIND == KIND_SIGNED
#define TRUNCATE CAT(__gen_to_i, BITS)
#else
#define TRUNCATE CAT(__gen_to_u, BITS)
#endif

#define ROUND(x) x
#define ROUND_rtz(x) x
#define ROUND_rte(x) rint(x)
#define ROUND_rtp(x) ceil(x)
#define ROUND_rtn(x) floor(x)

/* The hardware saturates whether asked or not. */
#define FROM_REAL_ROUNDED(rounding, F)       \
    BUILTIN T CONVERT(rounding)(F x)         \
    {                                        \
        return TRUNCATE(ROUND##rounding(x)); \
    }                                        \
    BUILTIN T CONVERT(_sat##rounding)(F x)   \
    {                                        \
        return CONVERT(rounding)(x);         \
    }
#define FROM_REAL(F) EACH_ROUNDING(FROM_REAL_ROUNDED, F)

EACH_INTEGER(FROM_INTEGER)
EACH_REAL(FROM_REAL)
