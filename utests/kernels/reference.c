#include "utests/kernels/reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/passes.h"
#include "support/map.h"

/* Not a whole number of threads at any width. */
enum { GROUP = 75, ITEMS = 4 * GROUP };

#define SKIP_REQUIRED(name)
#define SKIP_OPTIONAL(name) ",skip=ir." #name
#define SKIP(name, kind, ...) SKIP_##kind(name)

static const char unoptimised[] = "validate" IR_ALL_PASSES(SKIP);

void use_compiler_mode(int mode)
{
    static const char *const modes[DEBUG_MODES] = {
        "validate,simd8",        "validate,simd16",           "validate,simd32", "validate,simd8,spill",
        "validate,simd16,spill", "validate,noschedule,calls", unoptimised,
    };

    setenv("CRULLER_DEBUG", modes[mode], 1);
}

static ulong input(unsigned index)
{
    static const ulong edges[] = {0,      1,         2,         -1,         -2,        0x7f,      0x80,
                                  0xffff, INT32_MAX, 1UL << 31, UINT32_MAX, 1UL << 32, INT64_MAX, 1UL << 63};
    ulong random = hash_mix(hash_mix(1, index), index);

    return index % 3 ? random >> (random % 4 * 19) : edges[random % ARRAY_SIZE(edges)];
}

static bool has_doubles(void)
{
    cl_device_fp_config config;

    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof(config), &config, NULL));
    return config != 0;
}

static void expect_refusal(const char *source)
{
    cl_program program = clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);

    ck_assert_int_eq(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    ck_assert_cl(clReleaseProgram(program));
}

void compare_with_reference(const char *body, ulong (*on_host)(ulong a, ulong b, ulong u), int mode)
{
    static const ulong uniforms[] = {0, 5, 0xfedcba9876543217};
    ulong a[ITEMS], b[ITEMS], out[ITEMS];
    char *source;

    ck_assert_int_gt(asprintf(&source,
                              "#pragma OPENCL FP_CONTRACT OFF\n"
                              "ulong reference(ulong a, ulong b, ulong u) { %s }\n"
                              "kernel void k(global ulong *out, global ulong *a, global ulong *b, ulong u) {"
                              "    size_t i = get_global_id(0); out[i] = reference(a[i], b[i], u); }",
                              body),
                     0);
    use_compiler_mode(mode);
    if (strstr(body, "double") && !has_doubles()) {
        expect_refusal(source);
        free(source);
        return;
    }

    cl_kernel kernel = gpu_kernel(source, NULL);
    free(source);

    for (unsigned i = 0; i < ITEMS; i++) {
        a[i] = input(i);
        b[i] = input(7 * ITEMS + i / 2);
    }
    for (const ulong *u = uniforms; u < uniforms + ARRAY_SIZE(uniforms); u++) {
        GPU_RUN(kernel, GPU_GROUPS(ITEMS, GROUP), GPU_OUT(out), GPU_IN(a), GPU_IN(b),
                GPU_VALUE(cl_ulong, *u));
        for (unsigned i = 0; i < ITEMS; i++)
            ck_assert_msg(out[i] == on_host(a[i], b[i], *u), "a=%#lx b=%#lx u=%#lx: got %#lx, expected %#lx",
                          a[i], b[i], *u, out[i], on_host(a[i], b[i], *u));
    }
}
