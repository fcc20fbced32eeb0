/* The atomic intrinsics that the hardware lacks: those on 64 bits of local memory. */
#pragma once

#include "libocl/type.h"

#if BITS == 64
/* Every lane goes through the whole loop, and those without the lock change nothing. Were the update in a
 * branch, the optimiser could move it after the loop, where the holder would wait for the rest. */
#define LOCKED(name, updated, ...)                                                          \
    HELPER OVERLOADED ulong __gen_atomic_##name(volatile local ulong *address, __VA_ARGS__) \
    {                                                                                       \
        volatile local uint *dwords = (volatile local uint *)address;                       \
        ulong old;                                                                          \
        uint busy;                                                                          \
                                                                                            \
        do {                                                                                \
            busy = __gen_atomic_or(__gen_local_lock(), 1);                                  \
            old = *address;                                                                 \
                                                                                            \
            ulong change = (old ^ (updated)) & (busy - 1ul);                                \
            __gen_atomic_xor(dwords, change);                                               \
            __gen_atomic_xor(dwords + 1, change >> 32);                                     \
            __gen_atomic_and(__gen_local_lock(), busy);                                     \
        } while (busy);                                                                     \
        return old;                                                                         \
    }

#define GENERIC(name, updated, arguments, ...)                                                \
    HELPER OVERLOADED ulong __gen_atomic_##name(volatile generic ulong *address, __VA_ARGS__) \
    {                                                                                         \
        if (to_private(address)) {                                                            \
            ulong old = *(volatile private ulong *)address;                                   \
                                                                                              \
            *(volatile private ulong *)address = updated;                                     \
            return old;                                                                       \
        }                                                                                     \
        if (to_local(address))                                                                \
            return __gen_atomic_##name((volatile local ulong *)address, LIST arguments);      \
        return __gen_atomic_##name((volatile global ulong *)address, LIST arguments);         \
    }

#define LIST(...) __VA_ARGS__
#define EMULATED(name, updated) \
    LOCKED(name, updated, ulong value) GENERIC(name, updated, (value), ulong value)

EMULATED(add, old + value)
EMULATED(sub, old - value)
EMULATED(and, (old & value))
EMULATED(or, old | value)
EMULATED(xor, old ^ value)
EMULATED(smin, min((long)old, (long)value))
EMULATED(smax, max((long)old, (long)value))
EMULATED(umin, min(old, value))
EMULATED(umax, max(old, value))
EMULATED(exchange, value)
LOCKED(compare_exchange, old == expected ? desired : old, ulong expected, ulong desired)
GENERIC(compare_exchange, old == expected ? desired : old, (expected, desired), ulong expected, ulong desired)
#endif

/* X(name in OpenCL C, name of the intrinsic, ...) */
/* clang-format off */
#define EACH_ATOMIC_ARITHMETIC(X, ...)                                                                     \
    X(add, add, __VA_ARGS__) X(sub, sub, __VA_ARGS__) X(and, and, __VA_ARGS__) X(or, or, __VA_ARGS__)      \
    X(xor, xor, __VA_ARGS__) X(min, BY_SIGN(min), __VA_ARGS__) X(max, BY_SIGN(max), __VA_ARGS__)
/* clang-format on */

#define ATOMIC(intrinsic, space, address, ...) \
    from_bits(CAT(__gen_atomic_, intrinsic)((volatile space U *)(address), __VA_ARGS__))
