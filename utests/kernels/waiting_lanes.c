/* Shuffles of lanes that do not run them. Programs for Intel's driver expect what those lanes made earlier.
 */
#include <stdio.h>

#include "utests/gpu.h"

enum { LANES = 16, RUNNING = 5 };

/* The first lanes take the shuffle, and get the values of the last. */
static const char *const uses[] = {
    "if (id < limit) result = SHUFFLED;",
    "if (id >= limit) out[16] = in[id ^ 1] * 3 + in[id ^ 2]; else result = SHUFFLED;",
    "if (id >= limit) return; result = SHUFFLED;",
    "for (int i = id; i < limit; i++) if (i == limit - 1) result = SHUFFLED;",
};

static const char *const types[] = {"uchar", "half", "float", "long"};

LOOP_TEST(a_shuffle_reaches_lanes_that_wait, ARRAY_SIZE(uses) * ARRAY_SIZE(types))
{
    char source[1024];
    cl_int in[LANES], out[LANES + 1];

    if (strcmp(types[_i % ARRAY_SIZE(types)], "half") == 0)
        gpu_require("cl_khr_fp16");
    snprintf(source, sizeof(source),
             "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
             "#define SHUFFLED intel_sub_group_shuffle(value, 15 - id) + intel_sub_group_shuffle(id, 9)\n"
             "__attribute__((intel_reqd_sub_group_size(16)))\n"
             "kernel void f(global int *restrict out, global const int *restrict in, int limit) {\n"
             "    int id = get_local_id(0), result = 0;\n"
             "    %s value = in[id] + 1;\n"
             "    %s\n"
             "    out[id] = result;\n"
             "}",
             types[_i % ARRAY_SIZE(types)], uses[_i / ARRAY_SIZE(types)]);
    for (int i = 0; i < LANES; i++)
        in[i] = 7 * i;
    GPU_RUN(gpu_kernel(source, NULL), GPU_GROUPS(LANES, LANES), GPU_OUT(out), GPU_IN(in),
            GPU_VALUE(cl_int, RUNNING));
    for (int i = 0; i < RUNNING; i++)
        ck_assert_int_eq(out[i], in[LANES - 1 - i] + 1 + 9);
}
