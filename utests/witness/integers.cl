/* Integer operations on each mix of widths and signs, on constants and on scalars. */
#include "common.h"

#define APPLY(OP, a, b) KEEP(OP((int)(a), (int)(b)))
#define EACH_WITH(OP, b)                                                            \
    APPLY(OP, (char)NEXT, b), APPLY(OP, (uchar)NEXT, b), APPLY(OP, (short)NEXT, b), \
        APPLY(OP, (ushort)NEXT, b), APPLY(OP, NEXT, b)

#define MIXES(name, OP)                                                                    \
    KERNEL name(global int *restrict out, global volatile int *restrict in, int n)         \
    {                                                                                      \
        int row = 0, column = 0;                                                           \
                                                                                           \
        EACH_WITH(OP, (char)NEXT), EACH_WITH(OP, (uchar)NEXT), EACH_WITH(OP, (short)NEXT); \
        EACH_WITH(OP, (ushort)NEXT), EACH_WITH(OP, NEXT);                                  \
        EACH_WITH(OP, n), EACH_WITH(OP, 5), EACH_WITH(OP, 0x12345);                        \
    }

#define ADD(a, b) (a + b)
#define SUBTRACT(a, b) (a - b)
#define MULTIPLY(a, b) (a * b)
#define AND(a, b) (a & b)
#define OR(a, b) (a | b)
#define XOR(a, b) (a ^ b)
#define SHL(a, b) (a << b)
#define SHR(a, b) ((uint)a >> b)
#define ASR(a, b) (a >> b)
#define UMIN(a, b) min((uint)a, (uint)b)
#define UMAX(a, b) max((uint)a, (uint)b)
#define UADD_SAT(a, b) add_sat((uint)a, (uint)b)
#define LESS(a, b) (a < b ? n : 7)
#define BELOW(a, b) ((uint)a < (uint)b ? n : 7)
#define EQUAL(a, b) (a == b ? n : 7)
#define TEST(a, b) (a & b ? n : 7)
#define CHOOSE(a, b) select(a, b, (int)(ID > row))

MIXES(sums, ADD)
MIXES(differences, SUBTRACT)
MIXES(products, MULTIPLY)
MIXES(ands, AND)
MIXES(ors, OR)
MIXES(xors, XOR)
MIXES(left_shifts, SHL)
MIXES(right_shifts, SHR)
MIXES(signed_shifts, ASR)
MIXES(minima, min)
MIXES(unsigned_minima, UMIN)
MIXES(unsigned_maxima, UMAX)
MIXES(saturated_sums, add_sat)
MIXES(unsigned_saturated_sums, UADD_SAT)
MIXES(orders, LESS)
MIXES(unsigned_orders, BELOW)
MIXES(equalities, EQUAL)
MIXES(tests, TEST)
MIXES(choices, CHOOSE)

#define X NEXT

#define OPERATIONS(name, S, U)                                                                            \
    KERNEL name(global S *restrict out, global volatile S *restrict in, S n)                              \
    {                                                                                                     \
        int row = 0, column = 0;                                                                          \
                                                                                                          \
        KEEP(X + X), KEEP(X - X), KEEP(MULTIPLY(X, X)), KEEP(X + 5), KEEP(X + (int)X), KEEP(X + (uint)X); \
        KEEP(-X), KEEP(abs(X)), KEEP(AND(X, X)), KEEP(X | X), KEEP(X ^ X), KEEP(X & 5), KEEP(X | 5);      \
        KEEP(X ^ 5), KEEP(~X), KEEP(AND(~X, X)), KEEP(X & ~X), KEEP(~X | X), KEEP(X | ~X), KEEP(~X ^ X);  \
        KEEP(X ^ ~X), KEEP(AND(~X, n)), KEEP(~X | n), KEEP(X << X), KEEP(X >> X), KEEP((U)X >> X);        \
        KEEP(X << 3), KEEP(X >> 3), KEEP((U)X >> 3), KEEP(X << n), KEEP((S)(int)X << 2);                  \
        KEEP((S)(uint)X << 2), KEEP(MULTIPLY((S)(int)X, (int)X)), KEEP(MULTIPLY((S)(uint)X, (uint)X));    \
        KEEP(min(X, X)), KEEP(min((U)X, (U)X)), KEEP(min(X, (S)9)), KEEP(min((U)X, (U)9));                \
        KEEP(X < 9 ? n : X), KEEP((U)X < 9 ? n : X), KEEP(AND(X, X) ? n : X), KEEP(X ^ X ? n : X);        \
        KEEP(ID > 3 ? X : -n), KEEP(ID > 4 ? -X : X), KEEP(clz(X)), KEEP(popcount(X));                    \
        KEEP(mul_hi(X, X)), KEEP(mul_hi((U)X, (U)X)), KEEP(rotate(X, X)), KEEP(X / (X | 1));              \
        KEEP(X % (X | 1)), KEEP((U)X / (U)(X | 1)), KEEP((U)X % (U)(X | 1)), KEEP((char)X);               \
        KEEP((uchar)X), KEEP((short)X), KEEP((ushort)X), KEEP((short)n), KEEP((ushort)n + X);             \
        KEEP(convert_uchar_sat(X)), KEEP(convert_char_sat(X)), KEEP(add_sat(X, X));                       \
    }

OPERATIONS(bytes, char, uchar)
OPERATIONS(words, short, ushort)
OPERATIONS(dwords, int, uint)
OPERATIONS(qwords, long, ulong)

#define COMPARISONS(name, T)                                                                     \
    KERNEL name(global int *restrict out, global volatile T *restrict in, T n)                   \
    {                                                                                            \
        int row = 0, column = 0;                                                                 \
                                                                                                 \
        KEEP(n < 9 ? ID : 7), KEEP(X == n ? ID : 7), KEEP(n < X ? ID : 7), KEEP(X > 9 ? ID : 7); \
        KEEP(X < (short)ID ? ID : 7), KEEP((char)((short)X >> 8) < 3 ? ID : 7),                  \
            KEEP((uchar)X == (uchar)n ? ID : 7);                                                 \
    }

COMPARISONS(byte_orders, char)
COMPARISONS(unsigned_byte_orders, uchar)
COMPARISONS(word_orders, short)
COMPARISONS(dword_orders, int)

KERNEL packed(global int *restrict out, global volatile int *restrict in, int n)
{
    int row = 0, column = 0;

    KEEP(as_int((uchar4)(X, X >> 8, n, n >> 8)));
    KEEP(as_int(as_uchar4(X).wzyx));
    KEEP(as_int(convert_uchar4_sat((int4)(X, X, X, X))));
    KEEP(as_int(convert_uchar4_sat((float4)(X, X, X, X) * 0.3f)));
    KEEP(as_int((ushort2)(X, n)));
    KEEP(as_int((ushort2)((uchar)X, (uchar)n)));
    KEEP(as_int(min(convert_ushort2(as_uchar4(X).xz), as_ushort2(n))));
}
