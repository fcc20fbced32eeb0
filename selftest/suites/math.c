/* The built-in functions of reals against the host's long doubles, and conversions in each rounding mode. The
 * built-ins count on the accuracy that the manuals promise of the math unit. */
#include <math.h>

#include "selftest/harness/arrays.h"

enum { SAMPLES = 4 * ITEMS };

/* X(name, OpenCL C, the host's C, the range of x, error in ulp); y is from 0.5 to 4. The errors are the
 * specification's, or where it sets none, those of docs/language.md. */
#define PLAIN(X, name, least, most, ulp) X(name, #name "(x)", name##l(x), least, most, ulp)
#define BINARY(X, name, least, most, ulp) X(name, #name "(x, y)", name##l(x, y), least, most, ulp)
#define FUNCTIONS(X)                                                                       \
    X(powr, "powr(x, y)", powl(x, y), 0.1, 10, 16)                                         \
    X(pown, "pown(x, (int)y)", powl(x, (int)y), -10, 10, 16)                               \
    X(rootn, "rootn(x, 3)", cbrtl(x), -100, 100, 16)                                       \
    X(large_sin, "sin(x * 0x1p15f * 0x1p20f)", sinl(x * 0x1p35L), -1000, 1000, 4)          \
    X(large_fmod, "fmod(x * 0x1p15f * 0x1p40f, y)", fmodl(x * 0x1p55L, y), -1000, 1000, 0) \
    X(sinpi, "sinpi(x)", sinl(M_PIl *x), -0.9, 0.9, 4)                                     \
    X(cospi, "cospi(x)", cosl(M_PIl *x), -0.4, 0.4, 4)                                     \
    X(tanpi, "tanpi(x)", tanl(M_PIl *x), -0.4, 0.4, 6)                                     \
    X(ldexp, "ldexp(x, (int)y)", ldexpl(x, (int)y), -100, 100, 0)                          \
    X(ilogb, "ilogb(x)", ilogbl(x), 0.01, 100, 0)                                          \
    X(saturate, "clamp(x * y, (T)0, (T)1)", fminl(fmaxl(x *y, 0), 1), -1, 1, 0)            \
    X(sign, "sign(x)", (x > 0) - (x < 0), -1, 1, 0)                                        \
    X(maxmag, "maxmag(x, y)", fabsl(x) > y ? x : y, -4, 4, 0)                              \
    PLAIN(X, cbrt, -100, 100, 2)                                                           \
    PLAIN(X, exp, -8, 8, 3)                                                                \
    PLAIN(X, exp10, -4, 4, 3)                                                              \
    PLAIN(X, expm1, -2, 2, 3)                                                              \
    PLAIN(X, log, 0.01, 4, 3)                                                              \
    PLAIN(X, log2, 0.01, 4, 3)                                                             \
    PLAIN(X, log10, 0.01, 4, 3)                                                            \
    PLAIN(X, log1p, -0.9, 4, 2)                                                            \
    PLAIN(X, sin, -10, 10, 4)                                                              \
    PLAIN(X, cos, -10, 10, 4)                                                              \
    PLAIN(X, tan, -1.5, 1.5, 5)                                                            \
    PLAIN(X, asin, -1, 1, 4)                                                               \
    PLAIN(X, acos, -1, 1, 4)                                                               \
    PLAIN(X, atan, -10, 10, 5)                                                             \
    PLAIN(X, sinh, -5, 5, 4)                                                               \
    PLAIN(X, cosh, -5, 5, 4)                                                               \
    PLAIN(X, tanh, -5, 5, 5)                                                               \
    PLAIN(X, asinh, -10, 10, 4)                                                            \
    PLAIN(X, acosh, 1, 10, 4)                                                              \
    PLAIN(X, atanh, -0.99, 0.99, 5)                                                        \
    PLAIN(X, erf, -3, 3, 16)                                                               \
    PLAIN(X, erfc, -2, 2.5, 16)                                                            \
    PLAIN(X, tgamma, -3, 7, 16)                                                            \
    PLAIN(X, lgamma, 0.1, 20, 32)                                                          \
    PLAIN(X, round, -100, 100, 0)                                                          \
    PLAIN(X, logb, 0.01, 100, 0)                                                           \
    BINARY(X, pow, -1, 10, 16)                                                             \
    BINARY(X, atan2, -4, 4, 6)                                                             \
    BINARY(X, hypot, -100, 100, 4)                                                         \
    BINARY(X, fmod, -100, 100, 0)                                                          \
    BINARY(X, remainder, -100, 100, 0)                                                     \
    BINARY(X, fdim, -4, 8, 0)                                                              \
    BINARY(X, copysign, -4, 4, 0)

/* These are one instruction, or nearly. */
#define SHORT_FUNCTIONS(X)                           \
    X(divide, "x / y", x / y, -100, 100, 2.5)        \
    X(reciprocal, "1 / x", 1 / x, 0.01, 100, 2.5)    \
    X(rsqrt, "rsqrt(x)", 1 / sqrtl(x), 0.01, 100, 2) \
    PLAIN(X, sqrt, 0, 100, 3)                        \
    PLAIN(X, exp2, -12, 12, 3)

/* Single instructions of the math unit, on floats. Their error is absolute, and relative above 1. */
#define NATIVE_ERROR 0.001
#define NATIVE(X, name, least, most) X(native_##name, "native_" #name "(x)", name##l(x), least, most, 0)
#define NATIVE_FUNCTIONS(X)                                        \
    X(native_divide, "native_divide(x, y)", x / y, -100, 100, 0)   \
    X(native_recip, "native_recip(x)", 1 / x, 0.01, 100, 0)        \
    X(native_rsqrt, "native_rsqrt(x)", 1 / sqrtl(x), 0.01, 100, 0) \
    X(native_powr, "native_powr(x, y)", powl(x, y), 0.1, 10, 0)    \
    NATIVE(X, sqrt, 0.01, 100)                                     \
    NATIVE(X, exp2, -8, 8)                                         \
    NATIVE(X, log2, 0.01, 100)                                     \
    NATIVE(X, sin, -3, 3)                                          \
    NATIVE(X, cos, -3, 3)

#define X(name, spelling, reference, ...)                                                \
    static long double host_##name(long double x, long double y __attribute__((unused))) \
    {                                                                                    \
        return reference;                                                                \
    }
FUNCTIONS(X)
SHORT_FUNCTIONS(X)
NATIVE_FUNCTIONS(X)
#undef X

#define X(name, spelling, reference, ...) {#name, spelling, host_##name, __VA_ARGS__},
static const struct function_case {
    const char *name, *spelling;
    long double (*reference)(long double x, long double y);
    double least, most, ulp;
} functions[] = {FUNCTIONS(X)}, short_functions[] = {SHORT_FUNCTIONS(X)},
  native_functions[] = {NATIVE_FUNCTIONS(X)};
#undef X

/* An instruction can modify its sources and clamp its result, and is narrower for uniform operands. */
static const struct variant {
    const char *name;
    unsigned modified; /* 0 is x, and 1 is y. */
    bool is_negated, is_absolute, is_uniform, is_clamped;
} variants[] = {
    {.name = "plain"},
    {"uniform", .is_uniform = true},
    {"clamped", .is_clamped = true},
    {"minus-x", 0, .is_negated = true},
    {"abs-x", 0, .is_absolute = true},
    {"minus-abs-x", 0, .is_negated = true, .is_absolute = true},
    {"uniform-y", 1, .is_uniform = true},
    {"minus-y", 1, .is_negated = true},
    {"abs-y", 1, .is_absolute = true},
    {"minus-abs-y", 1, .is_negated = true, .is_absolute = true},
};

static int sign_of(const struct variant *variant, unsigned which)
{
    return which == variant->modified && variant->is_negated ? -1 : 1;
}

/* If x is uniform, so is y. */
static bool is_uniform(const struct variant *variant, unsigned which)
{
    return variant->is_uniform && which >= variant->modified;
}

static double operand(const struct variant *variant, const struct array *in, unsigned which, unsigned id)
{
    double x = element(in, which * SAMPLES + (is_uniform(variant, which) ? 0 : id)).real;

    return sign_of(variant, which) * (which == variant->modified && variant->is_absolute ? fabs(x) : x);
}

static cl_kernel function_kernel(const struct function_case *function, const struct type *type,
                                 const struct variant *variant)
{
    const char *modifiers[] = {"", ""};

    modifiers[variant->modified] =
        arena_printf(&case_arena, "%s%s", variant->is_negated ? "-" : "", variant->is_absolute ? "fabs" : "");
    return build_kernel("typedef %s T;\n"
                        "kernel void test(global T *out, global T *in)\n{\n"
                        "    uint id = get_global_id(0), i = %s, j = %s;\n"
                        "    T x = %s(in[i]), y = %s(in[%d + j]), result = %s;\n"
                        "    out[id] = %s;\n}\n",
                        type->name, is_uniform(variant, 0) ? "0" : "id", is_uniform(variant, 1) ? "0" : "id",
                        modifiers[0], modifiers[1], SAMPLES, function->spelling,
                        variant->is_clamped ? "clamp(result, (T)0, (T)1)" : "result");
}

static double epsilon_of(const struct type *type)
{
    return type->bits == 16 ? 0x1p-10 : type->bits == 32 ? 0x1p-23 : 0x1p-52;
}

static void test_function(const struct function_case *function, const struct type *type,
                          const struct variant *variant, bool is_native)
{
    struct array *in = random_array(type, 2 * SAMPLES), *out = random_array(type, SAMPLES);
    cl_kernel kernel = function_kernel(function, type, variant);

    for (unsigned i = 0; i < SAMPLES; i++) {
        set_real(in, i, sign_of(variant, 0) * random_between(function->least, function->most));
        set_real(in, SAMPLES + i, sign_of(variant, 1) * random_between(0.5, 4));
    }
    set_arguments(kernel, HANDLES(buffer_of(out), buffer_of(in)));
    launch(kernel, SAMPLES, ITEMS);
    for (unsigned id = 0; id < SAMPLES; id++) {
        long double result = function->reference(operand(variant, in, 0, id), operand(variant, in, 1, id));

        set_real(out, id, variant->is_clamped ? fminl(fmaxl(result, 0), 1) : result);
    }

    /* The reference is rounded too. Halves may be denormal. */
    out->relative_error = is_native       ? NATIVE_ERROR
                          : function->ulp ? (function->ulp + 0.5) * epsilon_of(type)
                                          : 0;
    out->absolute_error = is_native ? NATIVE_ERROR : type->bits == 16 ? function->ulp * 0x1p-24 : 0;
    expect(out);
}

/* The power of a negative base is not defined. */
static bool suits(const struct variant *variant, const struct function_case *function)
{
    if (variant->modified)
        return strchr(function->spelling, 'y');
    return !(variant->is_negated && variant->is_absolute && strstr(function->name, "pow"));
}

static void walk_variants(const struct function_case *function, const struct type *type, bool is_native)
{
    for (const struct variant *variant = variants; variant < variants + ARRAY_SIZE(variants); variant++) {
        if (!suits(variant, function))
            continue;
        foreach_width (width)
            if (begin_case(mode_of_width(width), "%s/%s/%s/simd%u", function->name, type->name, variant->name,
                           width))
                test_function(function, type, variant, is_native);
    }
}

static void walk_types(const struct function_case *function, bool is_short)
{
    const struct type *type;

    foreach_scalar (type) {
        if (type->kind != REAL || (type->bits == 16 && strstr(function->name, "large")))
            continue;
        if (is_short && type->bits < 64)
            walk_variants(function, type, false);
        else if (begin_case(ANY_WIDTH, "%s/%s", function->name, type->name))
            test_function(function, type, variants, false);
    }
}

static long double exact_value(const struct type *type, union lane x)
{
    return type->kind == REAL ? x.real : type->kind == SIGNED ? (long double)x.integer : (long double)x.bits;
}

/* From the nearest, a directed rounding is at most one step away, and the bits of a real count its steps. */
static void set_rounded(struct array *out, unsigned index, long double exact, enum rounding rounding)
{
    struct array bits = {with_kind(out->type, UNSIGNED), .bytes = out->bytes};
    bool is_outward = rounding != TO_ZERO && (rounding == UPWARD) == (exact > 0);

    set_real(out, index, exact);

    long double excess = fabsl(element(out, index).real) - fabsl(exact);
    if (rounding != TO_EVEN && (is_outward ? excess < 0 : excess > 0))
        set_element(&bits, index, (union lane){element(&bits, index).bits + (is_outward ? 1 : -1)});
}

static void test_rounding(const struct type *to, const struct type *from, enum rounding rounding,
                          const char *suffix)
{
    struct array *in = random_array(from, ITEMS), *out = random_array(to, ITEMS);

    for (unsigned id = 0; id < ITEMS; id++) {
        if (from->kind == REAL)
            set_real(in, id, ldexp(random_between(-1, 1), (int)id - ITEMS / 2));
        else
            set_element(in, id, (union lane){.integer = element(in, id).integer >> id % from->bits});
    }
    RUN(build_kernel("kernel void test(global %s *out, global %s *in)\n{\n"
                     "    out[get_global_id(0)] = convert_%s_%s(in[get_global_id(0)]);\n}\n",
                     to->name, from->name, to->name, suffix),
        buffer_of(out), buffer_of(in));
    for (unsigned id = 0; id < ITEMS; id++)
        set_rounded(out, id, exact_value(from, element(in, id)), rounding);
    expect(out);
}

static void walk_roundings(const struct type *to)
{
    static const char *const suffixes[ROUNDING_COUNT] = {"rtz", "rte", "rtp", "rtn"};
    const struct type *from;

    foreach_scalar (from)
        for (enum rounding rounding = 0; rounding < ROUNDING_COUNT && from->bits >= to->bits && from != to;
             rounding++)
            if (begin_case(ANY_WIDTH, "convert/%s/from-%s/%s", to->name, from->name, suffixes[rounding]))
                test_rounding(to, from, rounding, suffixes[rounding]);
}

static void walk(void)
{
    const struct type *type;

    for (size_t i = 0; i < ARRAY_SIZE(native_functions); i++)
        walk_variants(&native_functions[i], FLOAT, true);
    for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
        walk_types(&functions[i], false);
    for (size_t i = 0; i < ARRAY_SIZE(short_functions); i++)
        walk_types(&short_functions[i], true);
    foreach_scalar (type)
        if (type->kind == REAL)
            walk_roundings(type);
}

const struct suite math_suite = {"math", .walk = walk};
