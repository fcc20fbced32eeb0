/* What the hunt has found, shrunk. */
#include <limits.h>
#include <stdio.h>

#include "support/util.h"
#include "utests/kernels/reference.h"

enum { ITEMS = 29 };

LOOP_TEST(a_copy_does_not_follow_what_some_lanes_then_change, DEBUG_MODES)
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

REFERENCE_TEST(a_constant_goes_into_any_private_byte, {
    volatile ushort first = 1;
    volatile uchar second = 2, third = 0xf3;

    return first + second * third;
})

LOOP_TEST(an_address_from_a_loop_is_the_one_at_which_each_lane_left, DEBUG_MODES)
{
    int table[ITEMS * 32], out[ITEMS], two[] = {2};

    for (int i = 0; i < ITEMS * 32; i++)
        table[i] = i;
    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("kernel void k(global int *out, global int *table, global int *two) {"
                       "    uint id = get_global_id(0); global int *row = table + id * 32; int n = *two;"
                       "    for (int i = 0; 1 < n; i++) {"
                       "        if (row[i] == 12345) return;"
                       "        row[31] = 7;"
                       "        if (i == id) { out[id] = row[i]; break; } } }",
                       NULL),
            GPU_GROUPS(ITEMS, ITEMS), GPU_OUT(out), GPU_IN(table), GPU_IN(two));
    for (int i = 0; i < ITEMS; i++)
        ck_assert_int_eq(out[i], i * 32 + i);
}

TEST(a_test_for_zero_before_fmax_stays)
{
    int in[] = {0, 2, -3};
    float out[3];

    GPU_RUN(gpu_kernel("kernel void k(global float *out, global int *in) {"
                       "    float x = -(float)in[get_global_id(0)];"
                       "    out[get_global_id(0)] = x == 0 ? 0.0f : fmax(0.0f, x); }",
                       NULL),
            GPU_GROUPS(3, 3), GPU_OUT(out), GPU_IN(in));
    ck_assert_mem_eq(out, ((float[]){0, 0, 3}), sizeof(out));
}

static const long steps[] = {1, 3, 5000000001};

LOOP_TEST(a_loop_up_to_and_with_a_long_is_unrolled, ARRAY_SIZE(steps))
{
    long step = steps[_i], lasts[ITEMS], out[ITEMS];
    char options[40];

    for (int i = 0; i < ITEMS; i++)
        lasts[i] = (i - 3) * step;
    snprintf(options, sizeof(options), "-DSTEP=%ld", step);
    GPU_RUN(gpu_kernel("kernel void k(global long *out, global long *lasts) {"
                       "    long last = lasts[get_global_id(0)], sum = 0;\n"
                       "#pragma unroll 4\n"
                       "    for (long i = lasts[3]; i <= last; i += STEP) sum = (sum ^ i) + 1;"
                       "    out[get_global_id(0)] = sum; }",
                       options),
            GPU_GROUPS(ITEMS, ITEMS), GPU_OUT(out), GPU_IN(lasts));
    for (int item = 0; item < ITEMS; item++) {
        long sum = 0;

        for (long i = 0; i <= lasts[item]; i += step)
            sum = (sum ^ i) + 1;
        ck_assert_int_eq(out[item], sum);
    }
}

TEST(a_cursor_goes_through_many_unrolled_loops)
{
    int in[64], out[64];

    for (int i = 0; i < 64; i++)
        in[i] = i * i / 16;
    GPU_RUN(
        gpu_kernel("kernel void k(global int *out, global int *in) { int k = 0;\n"
                   "#pragma unroll\n"
                   "    for (int i = 0; i < 64; i++) { while (in[i] != k && k < 200) k++; out[i] = k; } }",
                   NULL),
        GPU_GROUPS(1, 1), GPU_OUT(out), GPU_IN(in));
    for (int i = 0; i < 64; i++)
        ck_assert_int_eq(out[i], in[i] < 200 ? in[i] : 200);
}

static const struct {
    uint first;
    int step;
} ends[] = {{INT_MAX - 11, 1}, {UINT_MAX - 11, 1}, {(uint)INT_MIN + 11, -1}, {11, -1}};

LOOP_TEST(an_unrolled_loop_ends_at_the_edge_of_its_type, ARRAY_SIZE(ends))
{
    char options[60];

    snprintf(options, sizeof(options), "-DFIRST=%uu -DSTEP=%d", ends[_i].first, ends[_i].step);

    cl_kernel kernel =
        gpu_kernel("kernel void k(global uint *out, global uint *counts) {"
                   "    uint end = FIRST + *counts * STEP;"
                   "    for (uint i = FIRST; i != end; i += STEP) out[get_global_id(0)] = i; }",
                   options);
    for (uint count = 1; count < 20; count++) {
        uint counts[] = {count}, out[1];

        GPU_RUN(kernel, GPU_GROUPS(1, 1), GPU_OUT(out), GPU_IN(counts));
        ck_assert_uint_eq(out[0], ends[_i].first + (count - 1) * ends[_i].step);
    }
}

LOOP_TEST(a_callee_that_never_returns_leaves_its_caller_the_payload, DEBUG_MODES)
{
    int out[2];

    use_compiler_mode(_i);
    GPU_RUN(gpu_kernel("__attribute__((noinline)) void spin(volatile global int *p) { for (;;) *p += 1; }"
                       "struct s { uint4 a; float b; };"
                       "__attribute__((noinline)) struct s stall(void) {"
                       "    struct s s = {(uint4)(1, 2, 3, 4), 5}; for (int i = 1; 1; i = 1) {} return s; }"
                       "kernel void k(global int *out, int n) {"
                       "    if (n == 1) spin(out);"
                       "    if (n == 2) out[0] = stall().a.y;"
                       "    out[get_global_id(0)] = n; }",
                       NULL),
            GPU_GROUPS(2, 2), GPU_OUT(out), GPU_VALUE(int, 3));
    ck_assert_mem_eq(out, ((int[]){3, 3}), sizeof(out));
}
