/* Every operator on 128-bit integers, against the host's. */
#include <stdlib.h>

#include "utests/gpu.h"

__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;
__extension__ typedef _Float16 half;

enum { COUNT = 1024 };

#define MOST_NEGATIVE ((u128)1 << 127)

/* The same text is C and OpenCL C. `x` and `y` have 64 bits, and `i` and `j` 32; neither divisor is 0. */
/* clang-format off */
#define INTEGER_CASES(X) \
    X(a / b) X(a % b) X(sa / sb) X(sa % sb) X(a + b) X(a - b) X(a * b) X(-a ^ ~b) \
    X(a << (j & 127)) X(a >> (j & 127)) X(sa >> (j & 127)) X(a << (j & 127) | a >> (-j & 127)) \
    X((a < b) + 2 * (sa < sb) + 4 * (a == b) + 8 * !a) X(sa < 0 ? -a : a) X(sa < sb ? sa : sb) X(a > b ? a : b) \
    X(a > b ? a - b : 0) X(a + b < a ? ~(u128)0 : a + b) X((a & (a - 1)) == 0) X(a * b / b == a) \
    X(a / 10) X(a % 1000000007) X(a % 0xffffffffu) X(a / 0x123456789abcdef) X(a % 0xfffffffffffffffb) \
    X(a / ((u128)12345 << 70 | 1)) X(sa / 7) X(sa % -1000) X(sa / 16) X(sa % 16) X(sa / -((s128)1 << 100)) \
    X((x + (u128)1) % y) X((u128)x * y % (y | 5)) X((i + (u128)1) % j) X(((int)i + (u128)1) % j) \
    X((s128)(int)i / (int)j) X((s128)(long)x / (long)y) X((s128)(long)x % (int)j) X((u128)x / y) X((u128)x * y >> 64)
#define REAL_CASES(X, T) \
    X(bits_of_##T(a)) X(bits_of_##T(sa)) X(bits_of_##T(x * (u128)3)) X(bits_of_##T(i * (u128)3)) \
    X(bits_of_##T((int)i * (s128)3)) X(bits_of_##T((s128)(long)x))
#define FLOAT_CASES(X) REAL_CASES(X, float) X((u128)(float)(a >> 1)) X((s128)(float)(sa >> 1)) \
    X((s128)((float)(int)i * 0.125f)) X((u128)((float)(a >> 2) * 2))
#define DOUBLE_CASES(X) REAL_CASES(X, double) X((u128)(double)(a >> 1)) X((s128)(double)(sa >> 1)) \
    X((s128)((double)(long)x * 0.125))
#define HALF_CASES(X) REAL_CASES(X, half) X((s128)(half)((short)i * 0.25f)) X((u128)(half)(i & 0x7fff))
#define CASES(X) INTEGER_CASES(X) FLOAT_CASES(X) DOUBLE_CASES(X) HALF_CASES(X)
/* clang-format on */

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)

#define BITS_OF(T, U)             \
    static U bits_of_##T(T value) \
    {                             \
        union {                   \
            T real;               \
            U bits;               \
        } both = {value};         \
        return both.bits;         \
    }
#define DEFINITIONS BITS_OF(half, unsigned short) BITS_OF(float, unsigned) BITS_OF(double, unsigned long)
#define OPERANDS                \
    s128 sa = a, sb = b;        \
    unsigned long x = a, y = b; \
    unsigned i = a, j = b;      \
    y += !y;                    \
    j += !j;

DEFINITIONS

#define NAME(expression) #expression,
static const char *const cases[] = {CASES(NAME)};

static void compute_on_host(u128 *out, u128 a, u128 b)
{
#define STORE(expression) *out++ = (expression);
    OPERANDS
    CASES(STORE)
}

/* Of any length and either sign, often with long runs of equal bits, which make ties and carries. */
static u128 random_operand(void)
{
    u128 value = 0;

    if (rand() % 2)
        for (int i = 0; i < 5; i++)
            value = value << 30 ^ rand();
    else
        for (int bits = 1 + rand() % 4; bits; bits--)
            value += (rand() % 2 ? (u128)1 : ~(u128)0) << rand() % 128;
    value >>= rand() % 2 ? rand() % 128 : 0;
    return rand() % 4 ? value : -value;
}

static u128 a[COUNT], b[COUNT];

static void make_operands(void)
{
    /* Just on, and just past, a tie of float and of double; and the least that overflow a narrow division. */
    static const u128 edges[] = {(u128)0x1000001 << 90,
                                 (u128)0x1000001 << 90 | 1,
                                 (u128)0x20000000000001 << 70,
                                 (u128)0x20000000000001 << 70 | 1,
                                 0,
                                 ~(u128)0,
                                 65519,
                                 65520,
                                 (u128)1 << 63,
                                 (u128)1 << 31};

    for (size_t n = 0; n < COUNT; n++) {
        a[n] = n < ARRAY_SIZE(edges) ? edges[n] : random_operand();
        b[n] = n < ARRAY_SIZE(edges) ? ~(u128)0 : random_operand();
        if (!b[n] || (a[n] == MOST_NEGATIVE && !~b[n]))
            b[n] = 3;
    }
    a[COUNT - 1] = ~(u128)0;
    b[COUNT - 1] = 1;
}

static void expect_equal(u128 found, u128 expected, const char *expression, size_t n)
{
#define HALVES(value) (unsigned long)((value) >> 64), (unsigned long)(value)
    if (found != expected)
        ck_abort_msg("%s of %lx_%016lx and %lx_%016lx is %lx_%016lx, not %lx_%016lx", expression,
                     HALVES(a[n]), HALVES(b[n]), HALVES(found), HALVES(expected));
}

#define PRELUDE                                       \
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" \
    "typedef unsigned long long u128; typedef long long s128;"

static bool has_doubles(void)
{
    cl_device_fp_config config;

    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof(config), &config, NULL));
    return config;
}

TEST(each_operator_agrees_with_the_host)
{
    static u128 out[COUNT][ARRAY_SIZE(cases)];
    static const char source[] = PRELUDE EXPANDED_TEXT(
        DEFINITIONS kernel void k(global u128 * out, global u128 * as, global u128 * bs, int stride) {
            u128 a = as[get_global_id(0)], b = bs[get_global_id(0)];
            out += get_global_id(0) * stride;
            OPERANDS CASES(STORE)
        });
    bool doubles = has_doubles();

    make_operands();
    GPU_RUN(gpu_kernel(source, doubles ? "-w" : "-w -Ddouble=float"), GPU_RANGE(COUNT), GPU_OUT(out),
            GPU_IN(a), GPU_IN(b), GPU_VALUE(cl_int, ARRAY_SIZE(cases)));
    for (size_t n = 0; n < COUNT; n++) {
        u128 expected[ARRAY_SIZE(cases)];

        compute_on_host(expected, a[n], b[n]);
        for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
            if (doubles || !strstr(cases[i], "double"))
                expect_equal(out[n][i], expected[i], cases[i], n);
    }
}

TEST(vectors_are_divided_and_converted_lane_by_lane)
{
    static u128 out[COUNT];

    make_operands();
    GPU_RUN(
        gpu_kernel(PRELUDE
                   "typedef s128 pair __attribute__((ext_vector_type(2), aligned(16)));"
                   "kernel void k(global pair *out, global pair *a, global pair *b) {"
                   "    int n = get_global_id(0);"
                   "    float2 real = __builtin_convertvector(a[n] >> 1, float2);"
                   "    out[n] = a[n] / b[n] ^ a[n] % (pair)(77) ^ __builtin_convertvector(real, pair); }",
                   NULL),
        GPU_RANGE(COUNT / 2), GPU_OUT(out), GPU_IN(a), GPU_IN(b));
    for (size_t n = 0; n < COUNT; n++) {
        s128 sa = a[n];

        expect_equal(out[n], sa / (s128)b[n] ^ sa % 77 ^ (s128)(float)(sa >> 1), "the vector expression", n);
    }
}

TEST(bits_are_counted_and_switched_on)
{
    static cl_int out[COUNT][4];

    make_operands();
    GPU_RUN(gpu_kernel(PRELUDE
                       "kernel void k(global int4 *out, global u128 *in) {"
                       "    u128 a = in[get_global_id(0)]; int kind = 0;"
                       "    switch (a) { case 0: kind = 1; break; case ~0ULL: kind = 2; break; case 1ULL << "
                       "63: kind = 3; }"
                       "    out[get_global_id(0)] = (int4)(__builtin_popcountg(a), __builtin_clzg(a, 128),"
                       "                                   __builtin_ctzg(a, 128), kind); }",
                       NULL),
            GPU_RANGE(COUNT), GPU_OUT(out), GPU_IN(a));
    for (size_t n = 0; n < COUNT; n++) {
        int ones = 0, lowest = 128, length = 0;

        for (int bit = 0; bit < 128; bit++) {
            if (a[n] >> bit & 1) {
                ones++;
                lowest = MIN(lowest, bit);
                length = bit + 1;
            }
        }
        expect_equal(out[n][0], ones, "popcount", n);
        expect_equal(out[n][1], 128 - length, "clz", n);
        expect_equal(out[n][2], lowest, "ctz", n);
        expect_equal(out[n][3], !a[n] + 2 * !~a[n] + 3 * (a[n] == (u128)1 << 63), "the switch", n);
    }
}
