/* The vector steps of EU_VECTOR_OPERATIONS. */
#include <pmmintrin.h>

#include "sim/eu/half.h"
#include "sim/eu/interpret.h"
#include "sim/eu/vector_lanes.h"

#define BITS_OF(T) \
    __typeof__(_Generic((T)0, f32: (u32)0, s32: (u32)0, f64: (u64)0, s64: (u64)0, default: (T)0))
#define FLUSH_BIT(T) _Generic((T)0, f32: 1 << GEN_F, f64: 1 << GEN_DF, default: 0)
#define CAST_BITS(To, From, value) \
    ((union {                      \
         From from;                \
         To to;                    \
     }){value}                     \
         .to)
#define IS_NAN(x) ((x) != (x))
#define EXTEND(x) ((((x) & element_mask) ^ sign) - sign)
#define MAYBE_UNUSED __attribute__((unused))

#define OPEN_SOURCE(name, index, T)                                                                    \
    const BITS_OF(T) *name##_packed = AT(BITS_OF(T), step->src[index].packed);                         \
    BITS_OF(T) name##_scalar = *AT(BITS_OF(T), step->src[index].scalar);                               \
    BITS_OF(T) name##_flip = step->src[index].flip, name##_adjust = step->src[index].adjust;           \
    BITS_OF(T) name##_clear = FLUSH_BIT(T) ? name##_adjust << (sizeof(T) == sizeof(f64) ? 32 : 0) : 0; \
    BITS_OF(T) name##_carry = FLUSH_BIT(T) ? 0 : name##_adjust

#define READ_SOURCE(name, T)         \
    MAYBE_UNUSED T name = CAST_BITS( \
        T, BITS_OF(T), (((name##_packed[i] | name##_scalar) & ~name##_clear) ^ name##_flip) + name##_carry)

#define OPEN_SOURCES(T)   \
    OPEN_SOURCE(a, 0, T); \
    OPEN_SOURCE(b, 1, T); \
    OPEN_SOURCE(c, 2, T)
#define READ_SOURCES(T) \
    READ_SOURCE(a, T);  \
    READ_SOURCE(b, T);  \
    READ_SOURCE(c, T)

/* Blends rather than using a masked store, whose data the host could not forward to the next load. */
#define WRITE_RESULTS(U, N, field)                                             \
    U *dst = AT(U, step->dst);                                                 \
    if (enabled == (1u << (N)) - 1 && (field) == (U) - 1)                      \
        FOREACH_LANE (N)                                                       \
            dst[i] = results[i];                                               \
    else                                                                       \
        FOREACH_LANE (N)                                                       \
            dst[i] ^= (dst[i] ^ results[i]) & LANE_MASK(U, enabled) & (field); \
    return step + 1

/* Runs a step again with the host flushing denormals. */
static __attribute__((noinline, cold)) const struct eu_step *run_flushing(struct eu_thread *thread,
                                                                          const struct eu_step *step)
{
    unsigned flushed_types = thread->flushed_types, control = _mm_getcsr();

    thread->flushed_types = 0;
    _mm_setcsr(control | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    step = step->run(thread, step);
    _mm_setcsr(control);
    thread->flushed_types = flushed_types;
    return step;
}

#define HANDLER(name, N) \
    static const struct eu_step *name##_##N(struct eu_thread *thread, const struct eu_step *step)

#define HONOUR_FLUSHING(T)                    \
    if (thread->flushed_types & FLUSH_BIT(T)) \
    return run_flushing(thread, step)

#define COMPUTE(N, In, Out, expression)                                                           \
    u32 enabled = eu_enabled(thread, &step->mask);                                                \
    MAYBE_UNUSED u32 shift = step->shift, element_mask = (UINT64_C(1) << step->element_bits) - 1; \
    MAYBE_UNUSED u32 sign = step->src[1].flip;                                                    \
    BITS_OF(Out) results[N];                                                                      \
    OPEN_SOURCES(In);                                                                             \
    FOREACH_LANE (N) {                                                                            \
        READ_SOURCES(In);                                                                         \
        results[i] = CAST_BITS(BITS_OF(Out), Out, expression);                                    \
    }                                                                                             \
    WRITE_RESULTS(BITS_OF(Out), N, (BITS_OF(Out)) - 1)

#define CONVERSION(N, name, In, Out, expression) \
    HANDLER(name, N)                             \
    {                                            \
        COMPUTE(N, In, Out, expression);         \
    }

#define ARITHMETIC(N, name, In, Out, expression) \
    HANDLER(name, N)                             \
    {                                            \
        HONOUR_FLUSHING(In);                     \
        COMPUTE(N, In, Out, expression);         \
    }

/* The math unit always rounds to nearest. */
#define MATH(N, name, In, Out, expression)                \
    HANDLER(name, N)                                      \
    {                                                     \
        if (thread->rounding)                             \
            return run_rounding_to_nearest(thread, step); \
        HONOUR_FLUSHING(In);                              \
        COMPUTE(N, In, Out, expression);                  \
    }

static __attribute__((noinline, cold)) const struct eu_step *
run_rounding_to_nearest(struct eu_thread *thread, const struct eu_step *step)
{
    unsigned rounding = thread->rounding;

    eu_suspend_rounding(thread);
    thread->rounding = 0;
    step = step->run(thread, step);
    thread->rounding = rounding;
    eu_resume_rounding(thread);
    return step;
}

#define COMPARISON(N, name, In, unused, expression)                                    \
    HANDLER(name, N)                                                                   \
    {                                                                                  \
        HONOUR_FLUSHING(In);                                                           \
        u32 truths[N];                                                                 \
        OPEN_SOURCES(In);                                                              \
        FOREACH_LANE (N) {                                                             \
            READ_SOURCES(In);                                                          \
            truths[i] = -(u32)(expression);                                            \
        }                                                                              \
        eu_write_flag(thread, step->dst, &step->mask, eu_enabled(thread, &step->mask), \
                      true_lanes(truths, N));                                          \
        return step + 1;                                                               \
    }

#define SELECT(N, name, T, ...)                                                                    \
    HANDLER(name, N)                                                                               \
    {                                                                                              \
        u32 enabled = eu_channels(thread, &step->mask), first = eu_predicate(thread, &step->mask); \
        BITS_OF(T) results[N];                                                                     \
        OPEN_SOURCES(T);                                                                           \
        FOREACH_LANE (N) {                                                                         \
            READ_SOURCES(T);                                                                       \
            results[i] = CAST_BITS(BITS_OF(T), T, first & lane_bits[i] ? a : b);                   \
        }                                                                                          \
        WRITE_RESULTS(BITS_OF(T), N, (BITS_OF(T)) - 1);                                            \
    }

#define STORE(N, name, unused, U, ...)                                            \
    HANDLER(name, N)                                                              \
    {                                                                             \
        u32 enabled = eu_enabled(thread, &step->mask), shift = step->shift;       \
        U field = ((UINT64_C(1) << step->element_bits) - 1) << shift, results[N]; \
        OPEN_SOURCES(u32);                                                        \
        FOREACH_LANE (N) {                                                        \
            READ_SOURCES(u32);                                                    \
            results[i] = (U)a << shift;                                           \
        }                                                                         \
        WRITE_RESULTS(U, N, field);                                               \
    }

#define EACH_WIDTH(KIND, ...) KIND(1, __VA_ARGS__) KIND(8, __VA_ARGS__) KIND(16, __VA_ARGS__)
#define DEFINE_ARITHMETIC(...) EACH_WIDTH(ARITHMETIC, __VA_ARGS__)
#define DEFINE_CONVERSION(...) EACH_WIDTH(CONVERSION, __VA_ARGS__)
#define DEFINE_COMPARISON(...) EACH_WIDTH(COMPARISON, __VA_ARGS__)
#define DEFINE_SELECT(...) EACH_WIDTH(SELECT, __VA_ARGS__)
#define DEFINE_STORE(...) EACH_WIDTH(STORE, __VA_ARGS__)
#define DEFINE_MATH(...) EACH_WIDTH(MATH, __VA_ARGS__)

EU_ARITHMETIC(DEFINE_ARITHMETIC)
EU_CONVERSIONS(DEFINE_CONVERSION)
EU_COMPARISONS(DEFINE_COMPARISON)
EU_SELECTS(DEFINE_SELECT)
EU_STORES(DEFINE_STORE)
EU_MATH_OPERATIONS(DEFINE_MATH)

const struct eu_vectors AT_THIS_LEVEL(eu_vectors) = {.level = WITH_SUFFIX(EU_LEVEL_, EU_LEVEL),
#define X(name, ...) .name = {name##_1, name##_8, name##_16},
                                                     EU_VECTOR_OPERATIONS(X)
#undef X
};
