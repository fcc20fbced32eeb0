/* Which launches the compiler gives a cell of its own accord. */
#include <CL/cl.h>
#include <cruller/compiler.h>

#include "support/util.h"
#include "utests/test.h"

#define ON_IMAGES(taps)                                                                       \
    "kernel void f(write_only image2d_t out, read_only image2d_t in, int n) {"                \
    "    int2 at = (int2)(get_global_id(0), get_global_id(1)); float4 sum = 0;"               \
    "    for (int k = 0; k < " taps "; k++) sum += read_imagef(in, CLK_ADDRESS_CLAMP_TO_EDGE" \
    "        | CLK_FILTER_NEAREST, at + (int2)(k % 3, k / 3));"                               \
    "    write_imagef(out, at, sum); }"
#define ON_BUFFERS(type, index)                                               \
    "kernel void f(global " type " *out, global const " type " *in, int n) {" \
    "    int x = get_global_id(0), y = get_global_id(1);"                     \
    "    if (x < 2000 && y < 2000) out[" index "] = in[" index "] + n; }"

static const struct {
    const char *source;
    uint32_t side, group_width;
    uint32_t items_along_x; /* Zero for no cell. */
} cases[] = {
    {ON_IMAGES("9"), 1024, 16, 4},
    {ON_BUFFERS("uchar", "y * 1024 + x"), 1024, 16, 4},
    {ON_BUFFERS("float", "y * 1024 + x"), 1024, 1, 1}, /* Only its groups change. */

    /* Too small to fill the GPU; a loop of unknown length; nothing to gain; lanes that lie well as they are.
     */
    {ON_IMAGES("9"), 64, 16, 0},
    {ON_IMAGES("n"), 1024, 16, 0},
    {ON_BUFFERS("float", "y * 1024 + x"), 1024, 16, 0},
    {ON_BUFFERS("uchar", "x * 1024 + y"), 1024, 1, 0},
};

LOOP_TEST(a_launch_gets_a_cell_only_where_that_pays, ARRAY_SIZE(cases))
{
    enum { IMAGE_GUARDS = 5 };
    const struct cruller_guard guards[] = {
        {.kind = CRULLER_GUARD_OWN_GROUPS},
        {.kind = CRULLER_GUARD_NO_INNER_POINTERS},
        {.kind = CRULLER_GUARD_DISTINCT_BUFFERS},
        {CRULLER_GUARD_LOCAL_SIZE, .index = 0, .value = cases[_i].group_width},
        {CRULLER_GUARD_LOCAL_SIZE, .index = 1, .value = 64 / cases[_i].group_width},
        {CRULLER_GUARD_LOCAL_SIZE, .index = 2, .value = 1},
        {CRULLER_GUARD_GLOBAL_SIZE, .index = 0, .value = cases[_i].side},
        {CRULLER_GUARD_GLOBAL_SIZE, .index = 1, .value = cases[_i].side},
        {CRULLER_GUARD_GLOBAL_OFFSET, .index = 0},
        {CRULLER_GUARD_GLOBAL_OFFSET, .index = 1},
        {CRULLER_GUARD_IMAGE_WIDTH, .index = 0, .value = cases[_i].side},
        {CRULLER_GUARD_IMAGE_CHANNEL_ORDER, .index = 0, .value = CL_R},
        {CRULLER_GUARD_IMAGE_CHANNEL_ORDER, .index = 1, .value = CL_R},
        {CRULLER_GUARD_IMAGE_CHANNEL_TYPE, .index = 0, .value = CL_UNORM_INT8},
        {CRULLER_GUARD_IMAGE_CHANNEL_TYPE, .index = 1, .value = CL_UNORM_INT8},
    };
    const char *text = cases[_i].source;
    const struct cruller_request source = {.source = text, .source_size = strlen(text), .device = "skl"};
    const struct cruller_program *program = NULL;
    struct cruller_result built, result;

    ck_assert_int_eq(cruller_compile(&source, &built), CRULLER_OK);

    const struct cruller_variant_request request = {
        .binary = built.output,
        .binary_size = built.output_size,
        .kernel = "f",
        .must_gain = true,
        .guards = guards,
        .guard_count = ARRAY_SIZE(guards) - (strstr(text, "image2d_t") ? 0 : IMAGE_GUARDS)};
    if (cruller_specialise(&request, &result) != CRULLER_NO_GAIN)
        ck_assert_int_eq(cruller_describe(result.output, result.output_size, &program, NULL), CRULLER_OK);
    ck_assert_uint_eq(program ? program->kernels->variants->code.items_per_lane[0] : 0,
                      cases[_i].items_along_x);
    cruller_program_free(program);
    cruller_result_free(&result);
    cruller_result_free(&built);
}
