/* Permuting the lanes of vectors. */
#include "libocl/type.h"

#define SHUFFLE(from, to)                                                                    \
    BUILTIN VECTOR(T, to) shuffle(VECTOR(T, from) x, VECTOR(U, to) mask)                     \
    {                                                                                        \
        VECTOR(T, to) result = 0;                                                            \
                                                                                             \
        for (int i = 0; i < to; i++)                                                         \
            result[i] = x[(uint)mask[i] % from];                                             \
        return result;                                                                       \
    }                                                                                        \
    BUILTIN VECTOR(T, to) shuffle2(VECTOR(T, from) x, VECTOR(T, from) y, VECTOR(U, to) mask) \
    {                                                                                        \
        return (mask & (U)from) != (U)0 ? shuffle(y, mask) : shuffle(x, mask);               \
    }

#define SHUFFLES(from) SHUFFLE(from, 2) SHUFFLE(from, 4) SHUFFLE(from, 8) SHUFFLE(from, 16)
SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)
