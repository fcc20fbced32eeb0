/* The C11 atomics. Every scope gets the widest that there is, the device's. */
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

#define ORDERED(...) (release(order), acquire(order, ATOMIC(__VA_ARGS__)))

/* The order of a failure is never the stronger of the two. */
#define ONE_ORDER memory_order order
#define TWO_ORDERS memory_order order, memory_order failure_order

/* A function has three forms: with order and scope, with order alone, and with neither. */
#define FORMS(RESULT, name, orders, value, ...)                                         \
    FUNCTION(RESULT, name##_explicit, (__VA_ARGS__, orders, memory_scope scope), value) \
    FUNCTION(RESULT, name##_explicit, (__VA_ARGS__, orders), value)                     \
    BUILTIN RESULT name(__VA_ARGS__)                                                    \
    {                                                                                   \
        memory_order order = memory_order_seq_cst;                                      \
                                                                                        \
        return value;                                                                   \
    }

#define OBJECT(space) volatile space ATOMIC_T *object

#define MODIFY(name, intrinsic, space, OPERAND) \
    FORMS(T, name, ONE_ORDER, ORDERED(intrinsic, space, object, bits_of(value)), OBJECT(space), OPERAND value)
#define FETCH(name, intrinsic, space, OPERAND) MODIFY(atomic_fetch_##name, intrinsic, space, OPERAND)

#define COMPARE(expected_space, space)                                                                       \
    HELPER OVERLOADED bool compare(OBJECT(space), expected_space T *expected, T desired, memory_order order) \
    {                                                                                                        \
        U wanted = bits_of(*expected);                                                                       \
        T found = ORDERED(compare_exchange, space, object, wanted, bits_of(desired));                        \
                                                                                                             \
        if (bits_of(found) != wanted)                                                                        \
            *expected = found;                                                                               \
        return bits_of(found) == wanted;                                                                     \
    }                                                                                                        \
    FORMS(bool, atomic_compare_exchange_strong, TWO_ORDERS, compare(object, expected, desired, order),       \
          OBJECT(space), expected_space T *expected, T desired)                                              \
    FORMS(bool, atomic_compare_exchange_weak, TWO_ORDERS, compare(object, expected, desired, order),         \
          OBJECT(space), expected_space T *expected, T desired)

#define ACCESSORS(space)                                                                          \
    MODIFY(atomic_exchange, exchange, space, T)                                                   \
    EACH_WRITABLE_SPACE(COMPARE, space)                                                           \
    FORMS(T, atomic_load, ONE_ORDER, acquire(order, ATOMIC(or, space, object, 0)), OBJECT(space)) \
    FORMS(void, atomic_store, ONE_ORDER, (void)ORDERED(exchange, space, object, bits_of(value)),  \
          OBJECT(space), T value)                                                                 \
    BUILTIN void atomic_init(OBJECT(space), T value)                                              \
    {                                                                                             \
        *(volatile space T *)object = value;                                                      \
    }

#define EACH_ATOMIC_SPACE(X) X(global) X(local) X(generic)
EACH_ATOMIC_SPACE(ACCESSORS)

#if KIND != KIND_REAL
#define ARITHMETIC(space) EACH_ATOMIC_ARITHMETIC(FETCH, space, T)
#else
/* Intel's compiler has these of cl_ext_float_atomics. */
#define RETRIED(name, updated, space)                                            \
    HELPER OVERLOADED T retry_##name(OBJECT(space), T value, memory_order order) \
    {                                                                            \
        T old = ATOMIC(or, space, object, 0);                                    \
                                                                                 \
        while (!compare(object, &old, updated, order))                           \
            continue;                                                            \
        return old;                                                              \
    }                                                                            \
    FORMS(T, atomic_fetch_##name, ONE_ORDER, retry_##name(object, value, order), OBJECT(space), T value)
#define ARITHMETIC(space)                 \
    RETRIED(add, old + value, space)      \
    RETRIED(sub, old - value, space)      \
    RETRIED(min, fmin(old, value), space) \
    RETRIED(max, fmax(old, value), space)
#endif
EACH_ATOMIC_SPACE(ARITHMETIC)

#if KIND == KIND_UNSIGNED && BITS == 64
#define POINTER_ARITHMETIC(space) FETCH(add, add, space, ptrdiff_t) FETCH(sub, sub, space, ptrdiff_t)
EACH_ATOMIC_SPACE(POINTER_ARITHMETIC)
#endif

#if KIND == KIND_SIGNED && BITS == 32
#define FLAG(space)                                                                                      \
    FORMS(bool, atomic_flag_test_and_set, ONE_ORDER, ORDERED(exchange, space, object, 1), OBJECT(space)) \
    FORMS(void, atomic_flag_clear, ONE_ORDER, (void)ORDERED(exchange, space, object, 0), OBJECT(space))
EACH_ATOMIC_SPACE(FLAG)
#endif
