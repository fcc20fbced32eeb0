/* The atomic functions of OpenCL 1.x, under their atomic_ and atom_ names. */
#include "atomic.h"

#define UPDATE(name, intrinsic, prefix, space)                    \
    BUILTIN T prefix##name(volatile space T *address, T value)    \
    {                                                             \
        return ATOMIC(intrinsic, space, address, bits_of(value)); \
    }

#define ATOMICS(prefix, space)                                                  \
    EACH_ATOMIC_ARITHMETIC(UPDATE, prefix, space)                               \
    UPDATE(xchg, exchange, prefix, space)                                       \
    BUILTIN T prefix##inc(volatile space T *address)                            \
    {                                                                           \
        return prefix##add(address, (T)1);                                      \
    }                                                                           \
    BUILTIN T prefix##dec(volatile space T *address)                            \
    {                                                                           \
        return prefix##sub(address, (T)1);                                      \
    }                                                                           \
    BUILTIN T prefix##cmpxchg(volatile space T *address, T expected, T desired) \
    {                                                                           \
        return ATOMIC(compare_exchange, space, address, expected, desired);     \
    }

#if KIND != KIND_REAL
ATOMICS(atom_, global)
ATOMICS(atom_, local)
#endif

#if BITS == 32 && KIND != KIND_REAL
ATOMICS(atomic_, global)
ATOMICS(atomic_, local)
#elif BITS == 32
UPDATE(xchg, exchange, atomic_, global)
UPDATE(xchg, exchange, atomic_, local)
#endif
