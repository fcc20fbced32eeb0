/* Functions that stay functions. */
#include <stdlib.h>

#include "support/text.h"
#include "utests/kernels/reference.h"

enum { ITEMS = 100 };

static ulong collatz(ulong x, uint *steps)
{
    for (; x > 1 && *steps < 50; ++*steps)
        x = x & 1 ? 3 * x + 1 : x / 2;
    return x;
}

LOOP_TEST(values_outlive_nested_calls_in_divergent_code, 3)
{
    static const char *const modes[] = {"validate,calls", "validate,calls,simd8,spill",
                                        "validate,calls,simd32"};
    ulong out[ITEMS];

    setenv("CRULLER_DEBUG", modes[_i], 1);
    GPU_RUN(gpu_kernel("ulong collatz(ulong x, uint *steps) {"
                       "    for (; x > 1 && *steps < 50; ++*steps) x = x & 1 ? 3 * x + 1 : x / 2;"
                       "    return x; }"
                       "ulong2 twice(ulong x, float scale) {"
                       "    uint steps = 0; ulong first = collatz(x, &steps);"
                       "    if (x % 3) first += collatz(x + get_global_size(0), &steps);"
                       "    return (ulong2)(first, steps * scale); }"
                       "kernel void k(global ulong *out) {"
                       "    uint i = get_global_id(0); ulong2 r = twice(i, 2);"
                       "    if (i & 4) r += twice(i * 7, 3);"
                       "    out[i] = r.x * 1000 + r.y + i; }",
                       NULL),
            GPU_RANGE(ITEMS), GPU_OUT(out));

    for (uint i = 0; i < ITEMS; i++) {
        ulong expected = i;

        for (uint call = 0; call <= !!(i & 4); call++) {
            uint x = call ? i * 7 : i, steps = 0;

            expected += 1000 * collatz(x, &steps);
            expected += x % 3 ? 1000 * collatz(x + ITEMS, &steps) : 0;
            expected += steps * (2 + call);
        }
        ck_assert_uint_eq(out[i], expected);
    }
}

static uint tree(uint level, uint x)
{
    return level ? x & 1 ? tree(level - 1, x / 2) + level : tree(level - 1, x * 3 + 1) ^ level : x * 5;
}

TEST(a_deep_tree_of_calls_makes_little_code)
{
    enum { LEVELS = 30 };
    struct text source = {0};
    uint out[ITEMS];
    size_t size;

    gpu_require(GPU_SIMD32); /* The chips without it have no subroutines either. */
    text_printf(&source, "uint f0(uint x) { return x * 5; }");
    for (uint i = 1; i <= LEVELS; i++)
        text_printf(&source, "uint f%u(uint x) { return x & 1 ? f%u(x / 2) + %u : f%u(x * 3 + 1) ^ %u; }", i,
                    i - 1, i, i - 1, i);
    text_printf(&source, "kernel void k(global uint *out) { out[get_global_id(0)] = f%u(get_global_id(0)); }",
                LEVELS);

    cl_program program = gpu_build(text_string(&source), NULL);
    text_free(&source);
    ck_assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL));
    ck_assert_uint_lt(size, 1 << 20);
    GPU_RUN(gpu_kernel_of(program, "k"), GPU_RANGE(ITEMS), GPU_OUT(out));
    for (uint i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], tree(LEVELS, i));
}
