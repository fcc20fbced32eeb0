/* 64-bit division, which the hardware lacks. */
#include "libocl/prelude.h"

struct division {
    ulong quotient, remainder;
};

/* Each iteration takes some 20 bits of the quotient from a float estimate, scaled so that its six roundings'
 * worth of error can never make it too high. Division by zero takes none. */
HELPER struct division divide_unsigned(ulong dividend, ulong divisor)
{
    /* Indices are 64 bits wide, but seldom that large. */
    if (!RARELY((dividend | divisor) >> 32))
        return (struct division){(uint)dividend / (uint)divisor, (uint)dividend % (uint)divisor};

    float inverse = __gen_rcp((float)divisor) * (1 - 0x1p-21f);
    struct division d = {0, dividend};

    while (d.remainder > divisor - 1) {
        ulong part = __gen_to_u64(fmax((float)d.remainder * inverse, 1.0f));

        d.quotient += part;
        d.remainder -= part * divisor;
    }
    return d;
}

OPERATOR ulong __libocl_udiv_i64(ulong x, ulong y)
{
    return divide_unsigned(x, y).quotient;
}

OPERATOR ulong __libocl_urem_i64(ulong x, ulong y)
{
    return divide_unsigned(x, y).remainder;
}

OPERATOR long __libocl_sdiv_i64(long x, long y)
{
    ulong quotient = __libocl_udiv_i64(abs(x), abs(y));

    return (x ^ y) < 0 ? -quotient : quotient;
}

OPERATOR long __libocl_srem_i64(long x, long y)
{
    ulong remainder = __libocl_urem_i64(abs(x), abs(y));

    return x < 0 ? -remainder : remainder;
}
