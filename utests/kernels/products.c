/* Outer products, whose factors come in wide block loads and are copied between the register banks. */
#include <stdio.h>

#include "utests/gpu.h"

enum { ITEMS = 64, ROWS = 16, COLUMNS = 2, DEPTH = 4 };

/* Some lanes wait while the others add to their sums. */
static const char source[] =
    "#ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n"
    "__attribute__((intel_reqd_sub_group_size(LANES)))"
    "kernel void f(global int *out, global const int2 *a, global const float *restrict b, int depth) {"
    "    local float tile[64];"
    "    int i = get_global_id(0);"
    "    T sums[16][2] = {0};"
    "    tile[i] = b[i];"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    for (int k = 0; k < depth; k++) {"
    "        float2 x = as_float2(a[k * 64 + i]);"
    "        if (i % 5 != k)"
    "            for (int row = 0; row < 16; row++) {"
    "                sums[row][0] = fma((T)x.x, (T)FROM[16 * k + row], sums[row][0]);"
    "                sums[row][1] = fma((T)x.y, (T)FROM[16 * k + row], sums[row][1]);"
    "            }"
    "    }"
    "    for (int n = 0; n < 32; n++)"
    "        out[n * 64 + i] = sums[n / 2][n % 2];"
    "}";

static const struct {
    const char *type, *feature;
    unsigned lanes;
} cases[] = {
    {"float", NULL, 8},           {"float", NULL, 16},         {"float", GPU_SIMD32, 32},
    {"half", "cl_khr_fp16", 8},   {"half", "cl_khr_fp16", 16}, {"half", "cl_khr_fp16", 32},
    {"double", "cl_khr_fp64", 8},
};

LOOP_TEST(outer_products_are_exact, 2 * ARRAY_SIZE(cases))
{
    float a[DEPTH][ITEMS][COLUMNS], b[DEPTH][ROWS];
    int32_t out[ROWS][COLUMNS][ITEMS];
    char options[64];

    if (cases[_i / 2].feature)
        gpu_require(cases[_i / 2].feature);
    for (int k = 0; k < DEPTH; k++) {
        for (int n = 0; n < ITEMS * COLUMNS; n++)
            a[k][n / COLUMNS][n % COLUMNS] = (float)((n * 7 + k) % 13);
        for (int row = 0; row < ROWS; row++)
            b[k][row] = (float)(row + k);
    }
    snprintf(options, sizeof(options), "-DT=%s -DLANES=%u -DFROM=%s", cases[_i / 2].type, cases[_i / 2].lanes,
             _i % 2 ? "b" : "tile");
    GPU_RUN(gpu_kernel(source, options), GPU_GROUPS(ITEMS, ITEMS), GPU_OUT(out), GPU_IN(a), GPU_IN(b),
            GPU_VALUE(int, DEPTH));

    for (int n = 0; n < ROWS * COLUMNS * ITEMS; n++) {
        int row = n / (COLUMNS * ITEMS), column = n / ITEMS % COLUMNS, i = n % ITEMS;
        float sum = 0;

        for (int k = 0; k < DEPTH; k++)
            sum += i % 5 != k ? a[k][i][column] * b[k][row] : 0;
        ck_assert_int_eq(out[row][column][i], (int32_t)sum);
    }
}
