#include "utests/libocl/evaluate.h"

#include <stdlib.h>

#include "support/map.h"
#include "support/text.h"
#include "utests/gpu.h"

#define QUICK_SAMPLE_COUNT 512

static const char kernel_source[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "typedef %s T;\n"
    "typedef %s R;\n"
    "typedef union { ulong bits; T operand; R result; } slot;\n"
    "kernel void evaluate(global slot *samples)\n"
    "{\n"
    "    global slot *sample = samples + 4 * get_global_id(0);\n"
    "    T x = sample[0].operand, y = sample[1].operand, z = sample[2].operand, t;\n"
    "    int n = sample[1].bits, i;\n"
    "    sample[3].bits = 0;\n"
    "    sample[3].result = (%s);\n"
    "}\n";

void evaluate(const struct expression *expression, struct sample *samples, size_t count)
{
    struct text source = {0};

    text_printf(&source, kernel_source, expression->operand_type, expression->result_type, expression->text);
    GPU_RUN(gpu_kernel(text_string(&source), expression->options), GPU_RANGE(count),
            GPU_IN_OUT_BYTES(samples, count * sizeof(*samples)));
    text_free(&source);
}

size_t random_sample_count(void)
{
    const char *wanted = getenv("CRULLER_TEST_SAMPLES");

    return wanted ? strtoul(wanted, NULL, 10) : QUICK_SAMPLE_COUNT;
}

uint64_t random_bits(void)
{
    static uint64_t counter;

    return hash_mix(hash_mix(hash_mix(0, ++counter), 1), 2);
}

bool keeps_denormals(void)
{
    static int keeps = -1;

    if (keeps < 0)
        keeps = gpu_has(GPU_DENORMALS);
    return keeps;
}
