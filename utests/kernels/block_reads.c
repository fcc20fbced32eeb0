/* Block reads of buffers, for each size of element and of sub-group, against plain loads. */
#include <stdio.h>

#include "utests/gpu.h"

enum { BUFFER_BYTES = 1 << 13 };

/* Each sub-group reads at a multiple of four bytes: with all lanes running; in a loop that they leave at
 * different times; in one arm of a branch; and around a store. A row that nothing uses parts the others. */
static const char source[] =
    "#define CAT(a, b, c) a##b##c\n"
    "#define NAME(a, b, c) CAT(a, b, c)\n"
    "#define READ(rows, at) NAME(intel_sub_group_block_read, SUFFIX, rows)(PLACE(at))\n"
    "#define PLACE(at) ((global T *)(in + (at)))\n"
    "#define ROW(at, row) PLACE(at)[(row) * LANES + lane]\n"
    "__attribute__((intel_reqd_sub_group_size(LANES)))\n"
    "kernel void f(global int *wrong, global uint *in, int trips) {\n"
    "    int lane = get_sub_group_local_id(), at = 1 + 600 * get_group_id(0), errors = 0;\n"
    "    NAME(T, 16, ) all = (NAME(T, 16, ))(READ(8, at), READ(4, at + 1), READ(2, at + 2), READ(, at + 3), "
    "0);\n"
    "    errors |= all.s0 != ROW(at, 0) | all.s1 != ROW(at, 1) | all.s2 != ROW(at, 2) | all.s4 != ROW(at, 4) "
    "|\n"
    "              all.s5 != ROW(at, 5) | all.s6 != ROW(at, 6) | all.s7 != ROW(at, 7);\n"
    "    errors |= (all.s8 != ROW(at + 1, 0) | all.s9 != ROW(at + 1, 1) | all.sa != ROW(at + 1, 2) |\n"
    "               all.sb != ROW(at + 1, 3) | all.sc != ROW(at + 2, 0) | all.sd != ROW(at + 2, 1) |\n"
    "               all.se != ROW(at + 3, 0)) << 1;\n"
    "    NAME(T, 2, ) pair;\n"
    "    int trip = 0;\n"
    "    do pair = READ(2, at + trip); while (++trip <= lane % trips);\n"
    "    T kept;\n"
    "    for (trip = 0; trip <= lane % trips; trip++) kept = READ(, at + trip), wrong[get_global_id(0)] = "
    "kept;\n"
    "    errors |= (kept != ROW(at + lane % trips, 0)) << 5;\n"
    "    errors |= (pair.x != ROW(at + lane % trips, 0) | pair.y != ROW(at + lane % trips, 1)) << 2;\n"
    "    if (lane % trips) pair = READ(2, at + 9);\n"
    "    errors |= (pair.y != ROW(lane % trips ? at + 9 : at, 1)) << 3;\n"
    "    T before = READ(2, at).y;\n"
    "    ROW(at, 1) = before + 1;\n"
    "    errors |= (READ(2, at).y != (T)(before + 1)) << 4;\n"
    "    wrong[get_global_id(0)] = errors;\n"
    "}";

static const char *const types[] = {"-DT=uchar -DSUFFIX=_uc", "-DT=ushort -DSUFFIX=_us",
                                    "-DT=uint -DSUFFIX=_ui"};

LOOP_TEST(a_block_read_gives_each_lane_its_elements, 3 * ARRAY_SIZE(types))
{
    size_t lanes = 8 << _i / ARRAY_SIZE(types);
    cl_uchar in[BUFFER_BYTES];
    cl_int wrong[2 * 32];
    char options[64];

    if (lanes == 32)
        gpu_require(GPU_SIMD32);
    for (size_t i = 0; i < sizeof(in); i++)
        in[i] = i % 251;
    snprintf(options, sizeof(options), "%s -DLANES=%zu", types[_i % ARRAY_SIZE(types)], lanes);
    GPU_RUN(gpu_kernel(source, options), GPU_GROUPS(2 * lanes, lanes), GPU_OUT(wrong), GPU_IN_OUT(in),
            GPU_VALUE(cl_int, 3));
    for (size_t i = 0; i < 2 * lanes; i++)
        ck_assert_msg(!wrong[i], "with %s, item %zu has the errors %#x", options, i, wrong[i]);
}

/* The result may take the register of the lane that every part of the instruction reads. */
LOOP_TEST(one_lane_serves_as_an_operand, 3 * 2)
{
    size_t lanes = 8 << _i / 2;
    cl_float values[32];
    char options[64];

    if (lanes == 32)
        gpu_require(GPU_SIMD32);
    if (_i % 2)
        gpu_require("cl_khr_fp16");
    for (size_t i = 0; i < lanes; i++)
        values[i] = (float)i;
    snprintf(options, sizeof(options), "-DT=%s -DLANES=%zu", _i % 2 ? "half" : "float", lanes);
    GPU_RUN(gpu_kernel("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                       "__attribute__((intel_reqd_sub_group_size(LANES))) kernel void f(global float *p) {"
                       "    T x = p[get_local_id(0)];"
                       "    x = fma(x, intel_sub_group_shuffle(x, 3), -intel_sub_group_shuffle(x, 1));"
                       "    p[get_local_id(0)] = x + intel_sub_group_shuffle(x, LANES - 1);"
                       "}",
                       options),
            GPU_GROUPS(lanes, lanes), GPU_IN_OUT(values));
    for (size_t i = 0; i < lanes; i++)
        ck_assert_float_eq(values[i], (3.0f * i - 1) + (3.0f * (lanes - 1) - 1));
}
