/* The IR that a binary keeps. What is accepted is compiled as a variant, which may fail but must end. */
#include "compiler/variant.h"
#include "utests/fuzz/target.h"

#define BUFFER {.kind = CRULLER_ARG_GLOBAL, .bias_group = 1}
#define VALUE {.kind = CRULLER_ARG_VALUE, .size = 4}

/* The arguments of the kernels in cases/stored_ir.cl. */
static struct cruller_arg args[] = {
    BUFFER,
    BUFFER,
    VALUE,
    VALUE,
    {.kind = CRULLER_ARG_LOCAL},
    {.kind = CRULLER_ARG_IMAGE},
    {.kind = CRULLER_ARG_IMAGE},
    {.kind = CRULLER_ARG_SAMPLER},
};

static const struct cruller_guard guards[] = {
    {.kind = CRULLER_GUARD_DISTINCT_BUFFERS},
    {CRULLER_GUARD_VALUE, .index = 2, .size = 4, .value = 3},
};

static const char *const chips[] = {"skl", "bdw", "glk", "icl"};

void fuzz(uint8_t *data, size_t size, struct arena *arena, struct text *text)
{
    const struct cruller_kernel kernel = {.name = "fuzzed",
                                          .args = args,
                                          .arg_count = ARRAY_SIZE(args),
                                          .uses_printf = true,
                                          .simd_width = 16,
                                          .ir = data,
                                          .ir_size = size};
    const struct kernel_target target = {.device = gen_device_by_name(chips[size % ARRAY_SIZE(chips)])};
    struct cruller_variant variant;
    struct kernel_job job = {0};

    kernel_job_catch(&job, arena->out_of_memory);

    bool is_compiled = compile_stored_variant(&job, &target, &kernel, guards, ARRAY_SIZE(guards), &variant);
    ENSURE(is_compiled ? variant.code.code_size : job.log.length);
    if (is_compiled)
        compile_variant_for_launch(&job, &target, &kernel, 0, guards, ARRAY_SIZE(guards), &variant);
    SWAP(*text, job.log);
    kernel_job_free(&job);
}
