/* A valid access at the edge of a buffer does not depend on what lies beyond it. */
#include <stdio.h>

#include "utests/runtime/helpers.h"

enum { ITEMS = 16, MAX_COUNT = 8 };

/* Each adds up m[i] * (g + 1) for the i from 1 that are below n. */
static const char *const sums[] = {
    "for (int i = 1; i < 9; i++) if (i < n) s += m[i] * (g + 1);",
    "for (int i = 8; i > 0; i--) s += i < n ? m[i] * (g + 1) : 0;",
    "for (int i = 1; i < 9 && i < n; i++) s += m[i] * (g + 1);",
    "for (int i = 1; i < n; i++) s += m[i] * (g + 1);",
    "for (int i = 1; i < 9; i++) if (i < n + g / 1000) s += m[i] * (g + 1);",
    "for (int i = -7; i < 9; i++) if (i < n && i > n / 1000) s += m[i] * (g + 1);",
    "s = m[1] * (g + 1); for (int i = 2; i < 9; i++) if (i < n) s += m[i] * (g + 1);",
};

static const struct {
    const char *options;
    size_t size;
} elements[] = {
    {"-DT=uchar -DSPACE=constant", 1}, {"-DT=uchar -DSPACE=global", 1},  {"-DT=ushort -DSPACE=constant", 2},
    {"-DT=ushort -DSPACE=global", 2},  {"-DT=uint -DSPACE=constant", 4},
};

LOOP_TEST(guarded_loads_leave_their_valid_neighbours_alone, ARRAY_SIZE(sums) * ARRAY_SIZE(elements))
{
    size_t size = elements[_i % ARRAY_SIZE(elements)].size;
    uint8_t memory[MAX_COUNT * sizeof(cl_uint)] = {0};
    char source[400];
    cl_uint out[ITEMS];

    snprintf(source, sizeof(source),
             "kernel void k(global uint *restrict o, SPACE const T *restrict m, int n)"
             "{ int g = get_global_id(0); uint s = 0; %s o[g] = s; }",
             sums[_i / ARRAY_SIZE(elements)]);
    for (size_t i = 0; i < MAX_COUNT; i++)
        memory[i * size] = 10 * (i + 1);

    cl_kernel kernel = gpu_kernel(source, elements[_i % ARRAY_SIZE(elements)].options);
    for (cl_int count = 2, sum = 20; count <= MAX_COUNT; count++, sum += 10 * count) {
        GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_OUT(out), GPU_IN_BYTES(memory, count * size),
                GPU_VALUE(cl_int, count));
        for (int item = 0; item < ITEMS; item++)
            ck_assert_uint_eq(out[item], (cl_uint)(sum * (item + 1)));
    }
}
