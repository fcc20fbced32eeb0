/* Kernels with more live values than scratch block messages reach. Each makes a chain of values, and reads
 * them all again after the last. */
#include <CL/cl_ext.h>
#include <stdlib.h>

#include "support/text.h"
#include "utests/gpu.h"

enum { ITEMS = 40, NEAR_BYTES = 128 << 10, ARRAY = 300 };

enum kind { PLAIN, SCALARS, FLAGS, BRANCHES, SUBROUTINE, PRIVATE_ARRAY };

static const struct chain {
    enum kind kind;
    const char *type;
    unsigned width, count;
} chains[] = {
    {PLAIN, "uint", 8, 4400},     {PLAIN, "uint", 16, 2300},      {PLAIN, "uint", 32, 1200},
    {PLAIN, "ulong", 32, 700},    {SCALARS, "uint", 8, 5400},     {FLAGS, "uint", 32, 5400},
    {BRANCHES, "uint", 32, 1200}, {SUBROUTINE, "uint", 16, 2300}, {PRIVATE_ARRAY, "uint", 32, 1200},
};

static void write_chain(struct text *text, struct chain chain)
{
    for (unsigned i = 0; i < chain.count; i++)
        text_printf(text, "a = a * 5 + %u; T v%u = %s;\n", i, i, chain.kind == FLAGS ? "a > b" : "a");
    if (chain.kind == SUBROUTINE)
        text_printf(text, "a = mix_up(a);\n");
    for (unsigned i = 0; i < chain.count && chain.kind == BRANCHES; i += 4)
        text_printf(text, "if (a >> %u & 1) v%u += atomic_or(zero, 0) + b;\n", i % 31, i);
    for (unsigned i = 0; i < chain.count; i++)
        text_printf(text, chain.kind == FLAGS ? "a = v%u ? a + 7 : a >> 1 ^ b;\n" : "a = a * 3 ^ v%u;\n", i);
}

static const char *source_of(struct text *text, struct chain chain)
{
    text_printf(text, "typedef %s T; T mix_up(T a) { return a ^ a >> 7; }\n", chain.type);
    text_printf(text, "T chain(T a, T b, global uint *zero) {\n");
    write_chain(text, chain);
    text_printf(text,
                "return a; }\n"
                "__attribute__((intel_reqd_sub_group_size(%u)))\n"
                "kernel void k(global ulong *out, global uint *zero, uint u) {\n"
                "    uint i = get_global_id(0), array[%u];\n"
                "    for (uint j = 0; j < %u; j++) array[j] = i + j;\n"
                "    T a = chain(%s * 0x9e3779b9u, 0x80000000u + u, zero);\n"
                "    out[i] = a + array[%s]; }\n",
                chain.width, ARRAY, chain.kind == PRIVATE_ARRAY ? ARRAY : 1,
                chain.kind == SCALARS ? "u" : "i", chain.kind == PRIVATE_ARRAY ? "a % 300" : "0");
    return text_string(text);
}

static uint64_t expected(struct chain chain, uint32_t i, uint32_t u)
{
    uint64_t mask = low_mask(strcmp(chain.type, "ulong") == 0 ? 64 : 32);
    uint64_t a = (uint32_t)((chain.kind == SCALARS ? u : i) * 0x9e3779b9U), b = 0x80000000U + u;
    uint64_t *values = calloc(chain.count, sizeof(*values));

    for (unsigned j = 0; j < chain.count; j++)
        values[j] = a = (a * 5 + j) & mask;
    if (chain.kind == SUBROUTINE)
        a ^= a >> 7;
    for (unsigned j = 0; j < chain.count && chain.kind == BRANCHES; j += 4)
        values[j] += a >> j % 31 & 1 ? b : 0;
    for (unsigned j = 0; j < chain.count; j++)
        a = (chain.kind != FLAGS ? a * 3 ^ values[j] : values[j] > b ? a + 7 : a >> 1 ^ b) & mask;
    free(values);
    return (a + i + (chain.kind == PRIVATE_ARRAY ? a % ARRAY : 0)) & mask;
}

LOOP_TEST(values_come_back_from_all_of_scratch, ARRAY_SIZE(chains))
{
    struct chain chain = chains[_i];
    struct text source = {0};
    uint64_t out[ITEMS];
    uint32_t zero = 0, u = 12345;
    size_t spilled;

    if (chain.width == 32 && !gpu_has(GPU_SIMD32))
        chain =
            (struct chain){chain.kind, chain.type, 16, chain.kind == FLAGS ? chain.count : 2 * chain.count};
    setenv("CRULLER_DEBUG", chain.kind == SUBROUTINE ? "calls" : "", 1);

    cl_kernel kernel = gpu_kernel(source_of(&source, chain), NULL);
    ck_assert_cl(clGetKernelWorkGroupInfo(kernel, gpu()->device, CL_KERNEL_SPILL_MEM_SIZE_INTEL,
                                          sizeof(spilled), &spilled, NULL));
    ck_assert_uint_gt(spilled, NEAR_BYTES);
    GPU_RUN(kernel, GPU_GROUPS(ITEMS, ITEMS), GPU_OUT(out), GPU_IN_OUT(zero), GPU_VALUE(cl_uint, u));
    for (uint32_t i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(out[i], expected(chain, i, u));
    text_free(&source);
}
