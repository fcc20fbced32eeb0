/* Evaluates an expression of OpenCL C on the GPU, once for each of many operands. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bits of each value, zero-extended. */
struct sample {
    uint64_t x, y, z;
    uint64_t result;
};

/* The expression sees x, y and z as `operand_type`, also called T, and n, which is y as an int. It may use
 * the variables `T t` and `int i` for second results. */
struct expression {
    const char *text;
    const char *operand_type, *result_type;
    const char *options;
};

void evaluate(const struct expression *expression, struct sample *samples, size_t count);

/* How many random operands to try: CRULLER_TEST_SAMPLES, or enough for a quick run. */
size_t random_sample_count(void);

/* The same sequence in every test. */
uint64_t random_bits(void);

bool keeps_denormals(void); /* Of floats, on this device. */
