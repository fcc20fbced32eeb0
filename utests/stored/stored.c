#include "utests/stored/stored.h"

#include <stdio.h>

unsigned char stored_binary[MAX_BINARY_BYTES];
size_t stored_size;

cl_program load_stored(const char *name)
{
    static const char *const chips[] = {"bdw", "glk", "ehl"};
    const unsigned char *bytes = stored_binary;
    cl_program program = NULL;

    for (size_t i = 0; !program && i < ARRAY_SIZE(chips); i++) {
        char path[4096];

        snprintf(path, sizeof(path), "%s/utests/stored/%s-%s.bin", SOURCE_DIR, name, chips[i]);

        FILE *file = fopen(path, "rb");
        ck_assert_ptr_nonnull(file);
        stored_size = fread(stored_binary, 1, sizeof(stored_binary), file);
        fclose(file);
        program =
            clCreateProgramWithBinary(gpu()->context, 1, &gpu()->device, &stored_size, &bytes, NULL, NULL);
    }
    ck_assert_ptr_nonnull(program);
    return program;
}

cl_kernel stored_kernel(const char *file, const char *name)
{
    ck_assert_cl(clReleaseProgram(load_stored(file)));
    return gpu_kernel_of_binary(stored_binary, stored_size, name);
}

void check_product(cl_kernel kernel, size_t group_width)
{
    int left[MATRIX_SIZE][MATRIX_SIZE], right[MATRIX_SIZE][MATRIX_SIZE],
        product[MATRIX_SIZE][MATRIX_SIZE] = {0};

    for (int i = 0; i < MATRIX_SIZE * MATRIX_SIZE; i++) {
        left[i / MATRIX_SIZE][i % MATRIX_SIZE] = noise(i);
        right[i / MATRIX_SIZE][i % MATRIX_SIZE] = noise(i + 5000);
    }
    GPU_RUN(kernel, ((struct gpu_range){{MATRIX_SIZE, MATRIX_SIZE}, .local = {group_width, 2}}),
            GPU_IN_OUT(product), GPU_IN(left), GPU_IN(right), GPU_VALUE(int, MATRIX_SIZE));
    for (int i = 0; i < MATRIX_SIZE * MATRIX_SIZE; i++) {
        int sum = 0;

        for (int k = 0; k < MATRIX_SIZE; k++)
            sum += left[i / MATRIX_SIZE][k] * right[k][i % MATRIX_SIZE];
        ck_assert_int_eq(product[i / MATRIX_SIZE][i % MATRIX_SIZE], sum);
    }
}
