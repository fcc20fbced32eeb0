/* cl_khr_integer_dot_product. Gen has no instruction for it before Gen12. */
#include "libocl/prelude.h"

#define INTEGER_DOT(RESULT, A, B, signs)                                                            \
    BUILTIN RESULT dot(A a, B b)                                                                    \
    {                                                                                               \
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;                                       \
    }                                                                                               \
    FUNCTION(RESULT, dot_acc_sat, (A a, B b, RESULT sum), add_sat(dot(a, b), sum))                  \
    FUNCTION(RESULT, dot_4x8packed_##signs##_##RESULT, (uint a, uint b), dot(as_##A(a), as_##B(b))) \
    FUNCTION(RESULT, dot_acc_sat_4x8packed_##signs##_##RESULT, (uint a, uint b, RESULT sum),        \
             dot_acc_sat(as_##A(a), as_##B(b), sum))

INTEGER_DOT(uint, uchar4, uchar4, uu)
INTEGER_DOT(int, char4, char4, ss)
INTEGER_DOT(int, uchar4, char4, us)
INTEGER_DOT(int, char4, uchar4, su)
