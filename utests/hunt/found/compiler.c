/* What the hunt has found, shrunk. Each runs in all the compiler's modes. */
#include "utests/kernels/twin.h"

enum { ITEMS = 29 };

LOOP_TEST(a_copy_does_not_follow_what_some_lanes_then_change, TWIN_MODES)
{
    uint in[ITEMS][4], first[ITEMS][4], second[ITEMS][4];

    for (uint i = 0; i < 4 * ITEMS; i++)
        in[i / 4][i % 4] = 100 + i;
    use_compiler_mode(_i);
    GPU_RUN(
        gpu_kernel(
            "kernel void k(global uint4 *first, global uint4 *second, global uint4 *in, global uint *words) {"
            "    uint i = get_global_id(0); uint4 a = in[i], b = a;"
            "    if (i <= 6) { b.w--; a.y = words[i + 2] * words[(i + 3) * get_num_groups(0)]; }"
            "    first[i] = a; second[i] = b; }",
            NULL),
        GPU_GROUPS(ITEMS, ITEMS), GPU_OUT(first), GPU_OUT(second), GPU_IN(in), GPU_IN(in));
    for (uint i = 0; i < ITEMS; i++) {
        ck_assert_uint_eq(first[i][1], i <= 6 ? (102 + i) * (103 + i) : in[i][1]);
        ck_assert_uint_eq(first[i][3], in[i][3]);
        ck_assert_uint_eq(second[i][1], in[i][1]);
        ck_assert_uint_eq(second[i][3], in[i][3] - (i <= 6));
    }
}

TWIN_TEST(a_constant_goes_into_any_private_byte, {
    volatile ushort first = 1;
    volatile uchar second = 2, third = 0xf3;

    return first + second * third;
})
