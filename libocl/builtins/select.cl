/* Choosing by bits and by lanes. */
#include "libocl/type.h"

BUILTIN T bitselect(T a, T b, T mask)
{
    return from_bits(bits_of(a) ^ ((bits_of(a) ^ bits_of(b)) & bits_of(mask)));
}

#define SELECT(CONDITION)                                \
    BUILTIN T select(T a, T b, CONDITION condition)      \
    {                                                    \
        return condition ? b : a;                        \
    }                                                    \
    BUILTIN T lane_select(T a, T b, CONDITION condition) \
    {                                                    \
        return (S)condition < 0 ? b : a;                 \
    }
SELECT(S)
SELECT(U)

#if KIND == KIND_SIGNED
#define SIGN_TEST(width, name, op)       \
    BUILTIN int name(VECTOR(T, width) x) \
    {                                    \
        T merged = x[0];                 \
                                         \
        for (int i = 1; i < width; i++)  \
            merged = merged op x[i];     \
        return name(merged);             \
    }

BUILTIN int any(T x)
{
    return x < 0;
}

BUILTIN int all(T x)
{
    return x < 0;
}

EACH_WIDTH(SIGN_TEST, any, |)
EACH_WIDTH(SIGN_TEST, all, &)
#endif
