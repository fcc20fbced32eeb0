/* The atomic functions of OpenCL 1.x, under their atomic_ and atom_ names. */
#include "type.h"

#if KIND == KIND_SIGNED
#define ATOMIC_MIN smin
#define ATOMIC_MAX smax
#else
#define ATOMIC_MIN umin
#define ATOMIC_MAX umax
#endif

#define BINARY(name, space, operation)                                               \
    BUILTIN T name(volatile space T *address, T value)                               \
    {                                                                                \
        return CAT(__gen_atomic_, operation)((volatile space U *)address, (U)value); \
    }

#define ATOMICS(prefix, space)                                                                      \
    BINARY(prefix##add, space, add)                                                                 \
    BINARY(prefix##sub, space, sub)                                                                 \
    BINARY(prefix##and, space, and)                                                                 \
    BINARY(prefix## or, space, or)                                                                  \
    BINARY(prefix## xor, space, xor)                                                                \
    BINARY(prefix##min, space, ATOMIC_MIN)                                                          \
    BINARY(prefix##max, space, ATOMIC_MAX)                                                          \
    BINARY(prefix##xchg, space, exchange)                                                           \
    BUILTIN T prefix##inc(volatile space T *address)                                                \
    {                                                                                               \
        return prefix##add(address, (T)1);                                                          \
    }                                                                                               \
    BUILTIN T prefix##dec(volatile space T *address)                                                \
    {                                                                                               \
        return prefix##sub(address, (T)1);                                                          \
    }                                                                                               \
    BUILTIN T prefix##cmpxchg(volatile space T *address, T expected, T desired)                     \
    {                                                                                               \
        return __gen_atomic_compare_exchange((volatile space U *)address, (U)expected, (U)desired); \
    }

ATOMICS(atom_, global)

#if BITS == 32
ATOMICS(atom_, local)
ATOMICS(atomic_, global)
ATOMICS(atomic_, local)
#endif

#if BITS == 32 && KIND == KIND_UNSIGNED
#define EXCHANGE_FLOAT(space)                                                         \
    BUILTIN float atomic_xchg(volatile space float *address, float value)             \
    {                                                                                 \
        return as_float(atomic_xchg((volatile space uint *)address, as_uint(value))); \
    }
EXCHANGE_FLOAT(global)
EXCHANGE_FLOAT(local)
#endif
