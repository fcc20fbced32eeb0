/* Which launches get a variant with few groups. */
#include <cruller/compiler.h>

#include "support/util.h"
#include "utests/test.h"

#define PRODUCT(index, extra)                                                                     \
    "kernel void f(global float *y, global const float *a, global int *flag, int n, int pitch) {" \
    "    int i = get_global_id(0); float sum = 0;"                                                \
    "    for (int k = 0; k < n; k++) { sum += a[" index "]; " extra " }"                          \
    "    y[i] = sum; }"

static const struct {
    const char *source;
    uint32_t pitch, groups;
    uint32_t least_local_bytes;
} cases[] = {
    /* Each of the three subslices has room for the pages of four groups. */
    {PRODUCT("i * pitch + k", ""), 2048, 64, 16 << 10},

    /* Few rows, short rows, columns, rows that all groups share, and groups that may wait for each other. */
    {PRODUCT("i * pitch + k", ""), 2048, 16, 0},
    {PRODUCT("i * pitch + k", ""), 64, 64, 0},
    {PRODUCT("k * pitch + i", ""), 2048, 64, 0},
    {PRODUCT("get_local_id(0) * pitch + k", ""), 2048, 64, 0},
    {PRODUCT("i * pitch + k", "if (atomic_inc(flag) < 0) break;"), 2048, 64, 0},
};

LOOP_TEST(groups_are_limited_where_their_rows_overflow_the_tlb, ARRAY_SIZE(cases))
{
    const struct cruller_guard guards[] = {
        {CRULLER_GUARD_LOCAL_SIZE, .index = 0, .value = 64},
        {CRULLER_GUARD_LOCAL_SIZE, .index = 1, .value = 1},
        {CRULLER_GUARD_LOCAL_SIZE, .index = 2, .value = 1},
        {CRULLER_GUARD_GROUP_COUNT, .index = 0, .value = cases[_i].groups},
        {CRULLER_GUARD_GROUP_COUNT, .index = 1, .value = 1},
        {CRULLER_GUARD_GROUP_COUNT, .index = 2, .value = 1},
        {CRULLER_GUARD_VALUE, .index = 3, .size = 4, .value = cases[_i].pitch},
        {CRULLER_GUARD_VALUE, .index = 4, .size = 4, .value = cases[_i].pitch},
    };
    const struct cruller_request source = {
        .source = cases[_i].source, .source_size = strlen(cases[_i].source), .device = "skl"};
    const struct cruller_program *program = NULL;
    struct cruller_result built, result;

    ck_assert_int_eq(cruller_compile(&source, &built), CRULLER_OK);

    const struct cruller_variant_request request = {.binary = built.output,
                                                    .binary_size = built.output_size,
                                                    .kernel = "f",
                                                    .must_gain = true,
                                                    .guards = guards,
                                                    .guard_count = ARRAY_SIZE(guards)};
    enum cruller_status status = cruller_specialise(&request, &result);
    if (status != CRULLER_NO_GAIN)
        ck_assert_int_eq(cruller_describe(result.output, result.output_size, &program, NULL), CRULLER_OK);
    ck_assert_uint_eq(program ? program->kernels->variants->code.least_local_bytes : 0,
                      cases[_i].least_local_bytes);
    cruller_program_free(program);
    cruller_result_free(&result);
    cruller_result_free(&built);
}
