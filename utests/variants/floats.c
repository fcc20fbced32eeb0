/* A float that a variant knows must go through the same roundings as one that the general code is given. */
#include <stdio.h>

#include "utests/variants/pair.h"

/* `a` and `b` are known, `x` is not, and `n` is known to be 3. */
static const char *const expressions[] = {
    "x / a",
    "a / b",
    "x * a",
    "x + a",
    "x * a + b",
    "a * b + x",
    "(x * a) * b",
    "(x + a) + b",
    "a + b",
    "a * b",
    "fma(a, b, a)",
    "fma(x, a, b)",
    "-a",
    "fmin(a, b)",
    "fmax(b, a)",
    "fmin(a, x)",
    "fmin(fmax(x, b), a)",
    "x < a ? x : a",
    "a < b ? 1 : a == b",
    "floor(a)",
    "convert_int_sat(a)",
    "through_half(a)",
    "sqrt(a)",
    "native_rsqrt(a)",
    "native_recip(a)",
    "native_exp2(a)",
    "native_log2(a)",
    "exp(a) * x",
    "pow(x, a)",
    "native_sqrt((float)n)",
    "x / n",
    "sum(x, n)",
};

static const uint32_t values[][2] = {
    {0x40400000, 0x3f9d70a4},                           /* 3 and 1.23 */
    {0x3f800000, 0x00000000},                           /* 1 and 0 */
    {0x80000000, 0x00000000},                           /* The zeros. */
    {0xbf800000, 0x80000000}, {0x00000123, 0x3dcccccd}, /* A denormal. */
    {0x1e3ce508, 0x1e3ce508},                           /* Their product is one. */
    {0x7f800000, 0xff800000},                           /* Infinities. */
    {0xffc12345, 0x40000000},                           /* A NaN. */
};

static const char *const options[] = {"", "-cl-fast-relaxed-math", "-cl-mad-enable -cl-denorms-are-zero"};

enum { ITEMS = 16, FINITE_VALUES = ARRAY_SIZE(values) - 2 };

static cl_program build(const char *build_options)
{
    struct text source = {0};

    text_printf(
        &source,
        "float through_half(float x) { ushort h; vstore_half(x, 0, (half *)&h); return vload_half(0, (half "
        "*)&h); }"
        "float sum(float x, int n) { for (int k = 0; k < n; k++) x = x * 0.3f + x / (k + 3); return x; }"
        "kernel void f(global float *out, global const float *in, float a, float b, int n) {"
        "float x = in[get_global_id(0)]; out += get_global_id(0);");
    for (size_t i = 0; i < ARRAY_SIZE(expressions); i++)
        text_printf(&source, "out[%zu] = %s;\n", i * ITEMS, expressions[i]);
    text_printf(&source, "}");

    cl_program program = gpu_build(source.data, build_options);
    text_free(&source);
    return program;
}

LOOP_TEST(a_variant_gives_the_same_bits, ARRAY_SIZE(options))
{
    uint32_t in[ITEMS] = {0x00000000, 0x80000000, 0x00000456, 0x3f800000};
    uint32_t expected[ARRAY_SIZE(expressions)][ITEMS], got[ARRAY_SIZE(expressions)][ITEMS];
    bool is_finite = strstr(options[_i], "relaxed");
    cl_program program = build(options[_i]);

    for (size_t i = 4; i < ITEMS; i++)
        in[i] = 0x3e000000 + i * 2654435761U % 0x4000000;
    for (size_t v = 0; v < (is_finite ? FINITE_VALUES : ARRAY_SIZE(values)); v++) {
        const struct cruller_guard guards[] = {DWORD(2, EQUALS, values[v][0]), DWORD(3, EQUALS, values[v][1]),
                                               DWORD(4, EQUALS, 3)};
        struct pair pair = make_pair(program, guards, ARRAY_SIZE(guards));

        GPU_RUN(pair.general, GPU_RANGE(ITEMS), GPU_OUT(expected), GPU_IN(in),
                GPU_VALUE(uint32_t, values[v][0]), GPU_VALUE(uint32_t, values[v][1]), GPU_VALUE(int, 3));
        GPU_RUN(pair.variant, GPU_RANGE(ITEMS), GPU_OUT(got), GPU_IN(in), GPU_VALUE(uint32_t, values[v][0]),
                GPU_VALUE(uint32_t, values[v][1]), GPU_VALUE(int, 3));
        for (size_t e = 0; e < ARRAY_SIZE(expressions); e++)
            for (size_t i = 0; i < ITEMS; i++)
                ck_assert_msg(got[e][i] == expected[e][i],
                              "%s with a = %#x, b = %#x, x = %#x is %#x, not %#x", expressions[e],
                              values[v][0], values[v][1], in[i], got[e][i], expected[e][i]);
    }
}

TEST(exact_arithmetic_is_folded)
{
    struct pair pair = PAIR(
        "kernel void f(global float *out, float a) { *out = floor(a * a + 0.25f) > 8 ? a * 0.1f : sin(a); }",
        NULL, DWORD(1, EQUALS, 0x40400000));
    float out;

    GPU_RUN(pair.variant, GPU_RANGE(1), GPU_OUT(out), GPU_VALUE(float, 3));
    ck_assert_float_eq(out, 3 * 0.1F);
    ck_assert_uint_lt(pair.variant_code.instruction_count, pair.general_code.instruction_count / 4);
}
