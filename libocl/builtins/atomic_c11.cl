/* The C11 atomics that every OpenCL C 3.0 device has: those that name their order and scope. */
#include "atomic.h"

#define ATOMIC_T CAT(atomic_, T)

HELPER void release(memory_order order)
{
    if (order != memory_order_relaxed && order != memory_order_acquire)
        mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
}

HELPER T acquire(memory_order order, T value)
{
    if (order != memory_order_relaxed && order != memory_order_release)
        mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
    return value;
}

#define ORDERED(name, intrinsic, space, OPERAND)                                                           \
    BUILTIN T name(volatile space ATOMIC_T *object, OPERAND value, memory_order order, memory_scope scope) \
    {                                                                                                      \
        release(order);                                                                                    \
        return acquire(order, ATOMIC(intrinsic, space, object, bits_of(value)));                           \
    }

#define FETCH(name, intrinsic, space, OPERAND) \
    ORDERED(atomic_fetch_##name##_explicit, intrinsic, space, OPERAND)

/* The order of a failure is never the stronger. */
#define COMPARE(expected_space, name, space)                                                         \
    BUILTIN bool name(volatile space ATOMIC_T *object, expected_space T *expected, T desired,        \
                      memory_order order, memory_order failure_order, memory_scope scope)            \
    {                                                                                                \
        U wanted = bits_of(*expected);                                                               \
                                                                                                     \
        release(order);                                                                              \
        T found = acquire(order, ATOMIC(compare_exchange, space, object, wanted, bits_of(desired))); \
        if (bits_of(found) != wanted)                                                                \
            *expected = found;                                                                       \
        return bits_of(found) == wanted;                                                             \
    }

#define ACCESSORS(space)                                                                                    \
    ORDERED(atomic_exchange_explicit, exchange, space, T)                                                   \
    EACH_WRITABLE_SPACE(COMPARE, atomic_compare_exchange_strong_explicit, space)                            \
    EACH_WRITABLE_SPACE(COMPARE, atomic_compare_exchange_weak_explicit, space)                              \
    BUILTIN void atomic_init(volatile space ATOMIC_T *object, T value)                                      \
    {                                                                                                       \
        *(volatile space T *)object = value;                                                                \
    }                                                                                                       \
    BUILTIN void atomic_store_explicit(volatile space ATOMIC_T *object, T value, memory_order order,        \
                                       memory_scope scope)                                                  \
    {                                                                                                       \
        atomic_exchange_explicit(object, value, order, scope);                                              \
    }                                                                                                       \
    BUILTIN T atomic_load_explicit(volatile space ATOMIC_T *object, memory_order order, memory_scope scope) \
    {                                                                                                       \
        return acquire(order, ATOMIC(or, space, object, 0));                                                \
    }
ACCESSORS(global)
ACCESSORS(local)

#if KIND != KIND_REAL
EACH_ATOMIC_ARITHMETIC(FETCH, global, T)
EACH_ATOMIC_ARITHMETIC(FETCH, local, T)
#endif

#if KIND == KIND_UNSIGNED && BITS == 64
#define POINTER_ARITHMETIC(space) FETCH(add, add, space, ptrdiff_t) FETCH(sub, sub, space, ptrdiff_t)
POINTER_ARITHMETIC(global)
POINTER_ARITHMETIC(local)
#endif

#if KIND == KIND_SIGNED && BITS == 32
#define FLAG(space)                                                                                      \
    BUILTIN bool atomic_flag_test_and_set_explicit(volatile space atomic_flag *flag, memory_order order, \
                                                   memory_scope scope)                                   \
    {                                                                                                    \
        return atomic_exchange_explicit(flag, 1, order, scope);                                          \
    }                                                                                                    \
    BUILTIN void atomic_flag_clear_explicit(volatile space atomic_flag *flag, memory_order order,        \
                                            memory_scope scope)                                          \
    {                                                                                                    \
        atomic_store_explicit(flag, 0, order, scope);                                                    \
    }
FLAG(global)
FLAG(local)
#endif
