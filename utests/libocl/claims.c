/* Built-ins whose right answers can be written down. Each claim is OpenCL C that must be true. The operands
 * pass through V(), which adds a zero that the compiler cannot see, so that the GPU does the work. */
#include "support/text.h"
#include "utests/gpu.h"

static const char preamble[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define CAT(a, b) a##b\n"
    "#define VECTOR(type, width) CAT(type, width)\n"
    "#define T2 VECTOR(T, 2)\n#define T3 VECTOR(T, 3)\n#define T4 VECTOR(T, 4)\n#define T8 VECTOR(T, 8)\n"
    "#define V(...) ((__VA_ARGS__) - zero)\n"
    "#define S(x) ((T)((T)(x) - zero))\n"
    "#define SAME(a, ...) all((a) == (__VA_ARGS__))\n"
    "#define NEAR(a, b) (fabs((a) / (T)(b) - 1) < (T)4 * EPSILON)\n"
    "kernel void check(global int *holds, int int_zero, global T *memory, local T *shared)\n"
    "{\n"
    "    T zero = int_zero, t;\n"
    "    T2 t2;\n"
    "    int2 i2;\n";

static const char *const real_claims[] = {
    /* The lanes of a vector, with scalar operands and second results. */
    "SAME(fmax(V((T3)(1, 5, -2)), S(2)), (T3)(2, 5, 2))",
    "SAME(ldexp(V((T2)(1, 3)), int_zero + 2), (T2)(4, 12))",
    "SAME(frexp(V((T2)(8, -3)), &i2), (T2)(0.5f, -0.75f)) && SAME(i2, (int2)(4, 2))",
    "SAME(modf(V((T2)(2.5f, -1.25f)), (global T2 *)memory), (T2)(0.5f, -0.25f)) && memory[1] == -1",
    "SAME(fract(V((T2)(2.5f, -1.25f)), (local T2 *)shared), (T2)(0.5f, 0.75f)) && shared[1] == -2",
    "SAME(ilogb(V((T4)(0, 1, 9, INFINITY))), (int4)(FP_ILOGB0, 0, 3, INT_MAX))",
    "SAME(step(S(1), V((T3)(0, 1, 2))), (T3)(0, 1, 1))",

    /* True is 1 alone, and -1 in a vector. */
    "isnan(S(NAN)) == 1 && isnan(V((T2)(NAN, 1))).x == -1 && isnan(V((T2)(NAN, 1))).y == 0",
    "signbit(-S(0)) == 1 && signbit(V((T2)(1, -1))).y == -1",
    "isfinite(S(MAX)) && !isfinite(S(INFINITY)) && !isfinite(S(NAN)) && isinf(S(-INFINITY))",
    "isnormal(S(MIN)) && !isnormal(S(MIN) / 2) && !isnormal(S(INFINITY)) && !isnormal(S(0))",
    "isnotequal(S(NAN), S(1)) && !islessgreater(S(NAN), S(1)) && isunordered(S(1), S(NAN))",

    "fract(-S(MIN), &t) == 1 - EPSILON / 2 && fract(S(INFINITY), &t) == 0 && isnan(fract(S(NAN), &t))",
    "nextafter(S(1), S(2)) == 1 + EPSILON && nextafter(S(-1), S(0)) == EPSILON / 2 - 1",
    "nextafter(S(0), S(-1)) == -MIN * EPSILON && nextafter(S(INFINITY), S(0)) == MAX",
    "maxmag(S(-3), S(2)) == -3 && maxmag(S(-2), S(2)) == 2 && minmag(S(NAN), S(2)) == 2",
    "fmin(S(NAN), S(1)) == 1 && fmax(S(1), S(NAN)) == 1",
    "fma(S(1 + EPSILON), S(1 - EPSILON), S(-1)) == -EPSILON * EPSILON",
    "fabs(lgamma(S(-2.25f)) - (T)0.55550154502064747) < 16 * EPSILON",
    "mix(S(2), S(6), S(0.25f)) == 3 && NEAR(smoothstep(S(1), S(5), S(2)), 0.15625f)",
    "smoothstep(S(1), S(5), S(0)) == 0 && smoothstep(S(1), S(5), S(7)) == 1",

    /* Geometry, also where the squares would overflow or vanish. */
    "dot(V((T4)(1, 2, 3, 4)), V((T4)(5, 6, 7, 8))) == 70",
    "SAME(cross(V((T4)(1, 2, 3, 9)), V((T4)(4, 5, 6, 9))), (T4)(-3, 6, -3, 0))",
    "NEAR(distance(V((T3)(3, 4, 7)), V((T3)(1, 1, 1))), 7)",
    "NEAR(length(V((T2)(3, 4)) * (MAX / 8)), MAX / 8 * 5) && NEAR(length(V((T2)(3, 4)) * MIN), 5 * MIN)",
    "NEAR(normalize(V((T2)(3, 4)) * (MAX / 4)).y, 0.8)",
    "S(MIN) / 8 == 0 || NEAR(normalize(V((T2)(3, 4)) * (MIN / 8)).x, 0.6)",
    "SAME(normalize(V((T3)(0))), (T3)(0)) && NEAR(normalize(V((T2)(-INFINITY, 5))).x, -1)",
    "isnan(normalize(V((T2)(NAN, 5))).y) && isnan(length(V((T2)(NAN, 5))))",
};

static const char *const any_type_claims[] = {
    "select(S(1), S(2), (U)(int_zero + 1)) == 2",
    "SAME(select(V((T2)(1)), V((T2)(2)), (VECTOR(U, 2))(int_zero + 1, -1)), (T2)(1, 2))",
    "bitselect(S(4), S(6), S(6)) == 6",
    "SAME(shuffle(V((T4)(1, 2, 3, 4)), (VECTOR(U, 2))(int_zero + 6, int_zero)), (T2)(3, 1))",
    "SAME(shuffle2(V((T2)(1, 2)), V((T2)(3, 4)), (VECTOR(U, 4))(int_zero + 3, 0, 6, 5)), (T4)(4, 1, 3, 2))",
    "(vstore8(V((T8)(1, 2, 3, 4, 5, 6, 7, 8)), int_zero, memory + 1), SAME(vload3(1, memory), (T3)(3, 4, "
    "5)))",
    "(shared[6] = 9, vstore3(V((T3)(1, 2, 3)), 1, shared), SAME(vload4(int_zero, shared + 3), (T4)(1, 2, 3, "
    "9)))",
};

static const char *const bit_field_claims[] = {
    "SAME(bitfield_insert(V((T3)(0, -1, 1)), V((T3)(7, 0, 2)), 4, 2), (T3)(0x30, ~0x30, 0x21))",
    "SAME(bitfield_extract_unsigned(V((T2)(0x6c, -1)), int_zero + 2, 3), (VECTOR(U, 2))(3, 7))",
    "bitfield_extract_signed(V((T4)(0x6c)), 4, int_zero + 3).w == -2",
    "SAME(bit_reverse(V((T2)(1, -1))), (T2)((T)((U)1 << (8 * sizeof(T) - 1)), -1))",
};

#define HALVES "((global half *)memory)"
#define HALF_BITS "((global ushort *)memory)"

static const char *const half_storage_claims[] = {
    "(vstore_half(S(1 + 0x1p-11 + EPSILON), 1, " HALVES "), " HALF_BITS "[1] == 0x3c01)",
    "(vstore_half2_rtp(V((T2)(1 + EPSILON, -1e9f)), 1, " HALVES "), SAME(vload2(1, " HALF_BITS
    "), (ushort2)(0x3c01, 0xfbff)))",
    "(vstore_half_rtn(-S(1e-20f), 0, " HALVES "), vload_half(0, " HALVES ") == -0x1p-24f)",
    "(" HALF_BITS "[7] = 0, vstorea_half3(V((T3)(1, 2, 3)), 1, " HALVES "), SAME(vload_half4(1, " HALVES
    "), (float4)(1, 2, 3, 0)))",
    "SAME(vloada_half3(1, " HALVES "), (float3)(1, 2, 3)) && vload_half3(1, " HALVES ").y == 1",
};

/* The math unit's sine has an absolute error of up to 0.0008. */
#define ROUGHLY(value, expected) "fabs(" value " - " expected ") < 0.004f"

static const char *const short_form_claims[] = {
    ROUGHLY("native_sin(S(1))", "0.84147f"),
    ROUGHLY("native_cos(S(1))", "0.54030f"),
    ROUGHLY("native_tan(S(0.5f))", "0.54630f"),
    ROUGHLY("native_exp(S(1))", "2.71828f"),
    ROUGHLY("native_exp2(S(3))", "8"),
    ROUGHLY("native_exp10(S(2))", "100"),
    ROUGHLY("native_log(S(10))", "2.30259f"),
    ROUGHLY("native_log2(S(8))", "3"),
    ROUGHLY("native_log10(S(100))", "2"),
    ROUGHLY("native_sqrt(S(9))", "3"),
    ROUGHLY("native_rsqrt(S(4))", "0.5f"),
    ROUGHLY("native_recip(S(4))", "0.25f"),
    ROUGHLY("native_divide(S(3), S(4))", "0.75f"),
    ROUGHLY("native_powr(S(2), S(3))", "8"),
    ROUGHLY("pow(S(-2), S(3))", "-8"),
    ROUGHLY("pow(S(-2), S(2))", "4"),
    ROUGHLY("pow(S(0), S(0))", "1"),
    ROUGHLY("pown(S(-2), int_zero - 1)", "-0.5f"),
    ROUGHLY("powr(S(4), S(0.5f))", "2"),
    ROUGHLY("sincos(V((T2)(0, 1)), &t2).y * t2.y", "0.45465f"),
    ROUGHLY("length(V((T3)(2, 3, 6)))", "7"),
    ROUGHLY("fast_distance(V((T2)(4, 5)), V((T2)(1)))", "5"),
    ROUGHLY("fast_normalize(V((T2)(3, 4))).x", "0.6f"),
    "SAME(fast_normalize(V((T2)(0))), (T2)(0))",
};

/* Relaxed math must not reach into the library, which adds and subtracts in a careful order. */
static const char *const careful_claims[] = {
    "rint(S(2.5)) == 2 && floor(S(-0.25)) == -1 && fmod(S(0x1p200), S(7)) == 4",
    "NEAR(pow(S(10), S(300)), 1e300) && NEAR(exp(S(1)), M_E) && NEAR(sin(S(M_PI)), 1.2246467991473532e-16)",
};

/* The nearest multiple of the divisor leaves a denormal, though the result is normal. */
static const char *const flushed_claims[] = {
    "fmod(S(0x1.483f98p-121f), S(0x1.bc4f9ap-123f)) == 0x1.a85f2cp-123f"};

#define REAL(type, prefix) \
    "-DT=" type " -DMIN=" prefix "_MIN -DMAX=" prefix "_MAX -DEPSILON=" prefix "_EPSILON"
#define CLAIMS(list) list, ARRAY_SIZE(list)

static const struct {
    const char *options;
    const char *const *claims;
    size_t count;
} groups[] = {
    {REAL("half", "HALF"), CLAIMS(real_claims)},
    {REAL("float", "FLT"), CLAIMS(real_claims)},
    {REAL("double", "DBL"), CLAIMS(real_claims)},
    {REAL("float", "FLT"), CLAIMS(half_storage_claims)},
    {REAL("double", "DBL"), CLAIMS(half_storage_claims)},
    {"-DT=float -cl-fast-relaxed-math", CLAIMS(short_form_claims)},
    {REAL("double", "DBL") " -cl-fast-relaxed-math", CLAIMS(careful_claims)},
    {"-DT=float -cl-denorms-are-zero", CLAIMS(flushed_claims)},
    {"-DT=char -DU=uchar", CLAIMS(any_type_claims)},
    {"-DT=half -DU=ushort", CLAIMS(any_type_claims)},
    {"-DT=uint -DU=uint", CLAIMS(any_type_claims)},
    {"-DT=double -DU=ulong", CLAIMS(any_type_claims)},
    {"-DT=char -DU=uchar", CLAIMS(bit_field_claims)},
    {"-DT=ulong -DU=ulong", CLAIMS(bit_field_claims)},
};

LOOP_TEST(claims_hold, ARRAY_SIZE(groups))
{
    struct text source = {0};
    cl_int holds[64];
    cl_double memory[16];

    if (strstr(groups[_i].options, "-DT=half"))
        gpu_require("cl_khr_fp16");
    ck_assert_uint_le(groups[_i].count, ARRAY_SIZE(holds));
    text_printf(&source, "%s", preamble);
    for (size_t i = 0; i < groups[_i].count; i++)
        text_printf(&source, "    holds[%zu] = %s;\n", i, groups[_i].claims[i]);
    text_printf(&source, "}\n");
    GPU_RUN(gpu_kernel(text_string(&source), groups[_i].options), GPU_RANGE(1), GPU_OUT(holds),
            GPU_VALUE(cl_int, 0), GPU_OUT(memory), GPU_LOCAL(sizeof(memory)));
    for (size_t i = 0; i < groups[_i].count; i++)
        ck_assert_msg(holds[i] == 1, "with %s, false: %s", groups[_i].options, groups[_i].claims[i]);
    text_free(&source);
}
