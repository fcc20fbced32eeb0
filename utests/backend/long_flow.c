/* Loops and branches over more code than Gen7's if and while reach. */
#include <stdlib.h>

#include "support/text.h"
#include "utests/gpu.h"

enum { ITEMS = 40, STEPS = 4000 };

static uint32_t stirred(uint32_t a)
{
    for (uint32_t i = 0; i < STEPS; i++)
        a ^= (uint32_t)((uint64_t)a * (0x9e3779b9U + i) >> 32) + i;
    return a;
}

static uint32_t expected(uint32_t id)
{
    uint32_t a = id * 0x01234567;

    for (uint32_t round = 0; id % 7 && round < id % 4; round++) {
        if (a & 2)
            a = stirred(a);
        if (a % 5 == 0)
            return ~a;
        a += round;
    }
    return a;
}

TEST(lanes_part_and_meet_across_any_distance)
{
    struct text source = {0};
    uint32_t out[ITEMS];

    text_printf(&source, "kernel void k(global uint *out) {"
                         "uint id = get_global_id(0), a = id * 0x01234567;"
                         "for (uint round = 0; id %% 7 && round < id %% 4; round++) { if (a & 2) {");
    for (uint32_t i = 0; i < STEPS; i++)
        text_printf(&source, "a ^= mul_hi(a, %uu) + %u;\n", 0x9e3779b9U + i, i);
    text_printf(&source, "} if (a %% 5 == 0) { out[id] = ~a; return; } a += round; } out[id] = a; }");
    setenv("CRULLER_DEBUG", "simd16", 1);
    GPU_RUN(gpu_kernel(text_string(&source), NULL), GPU_RANGE(ITEMS), GPU_OUT(out));
    for (uint32_t id = 0; id < ITEMS; id++)
        ck_assert_uint_eq(out[id], expected(id));
    text_free(&source);
}
