/* Binaries of format version 1, for each generation. Cruller 0.1.0's driver wrote them, and a later one,
 * whose pointers have biases, those named biased-*. They must never be made again. */
#include <cruller/compiler.h>
#include <stdio.h>
#include <unistd.h>

#include "program/guards.h"
#include "program/record_format.h"
#include "utests/scratch.h"
#include "utests/stored/stored.h"

static const char *const kernel_files[] = {"kernels", "biased-kernels"};

LOOP_TEST(a_variant_gets_its_guards, ARRAY_SIZE(kernel_files))
{
    const struct cruller_program *program;
    struct text guards = {0};

    ck_assert_cl(clReleaseProgram(load_stored(kernel_files[_i])));
    ck_assert_int_eq(cruller_describe(stored_binary, stored_size, &program, NULL), CRULLER_OK);
    ck_assert(program->kernels[0].variant_count == 1 && !program->kernels[1].variant_count);
    guards_print(program->kernels[0].variants, &guards);
    ck_assert_str_eq(guards.data, "no inner pointers, distinct buffers, rows, sampler reach");
    text_free(&guards);
    cruller_program_free(program);
}

LOOP_TEST(the_variant_and_the_general_code_both_run, ARRAY_SIZE(kernel_files))
{
    enter_scratch_folder();
    setenv(RECORD_VARIABLE, ".", true);
    setenv("CRULLER_SELFTEST", "off", true);

    cl_kernel kernel = stored_kernel(kernel_files[_i], "multiply");
    check_product(kernel, 32);
    check_product(kernel, 4);
    ck_assert_str_eq(shell("awk '$1 == \"code\" { print $5, $6 }' " RECORD_LOG_NAME).out, "0 1\n0 0\n");
}

LOOP_TEST(printf_prints, ARRAY_SIZE(kernel_files))
{
    cl_kernel kernel = stored_kernel(kernel_files[_i], "greet");
    int original = dup(STDOUT_FILENO);

    enter_scratch_folder();
    ck_assert_ptr_nonnull(freopen("output", "w", stdout));
    GPU_RUN(kernel, GPU_RANGE(1), GPU_VALUE(int, 7));
    dup2(original, STDOUT_FILENO);
    ck_assert_str_eq(shell("cat output").out, "hello 7 0.500000,7.000000\n");
}

LOOP_TEST(variables_keep_their_values_and_pointers, ARRAY_SIZE(kernel_files))
{
    cl_kernel kernel = stored_kernel(kernel_files[_i], "count");
    int total;

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(total), GPU_VALUE(int, 2));
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(total), GPU_VALUE(int, 1));
    ck_assert_int_eq(total, 115);
}

TEST(a_kernel_launches_its_block)
{
    int out[4];

    gpu_queue(CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    GPU_RUN(stored_kernel("blocks", "parent"), GPU_RANGE(1), GPU_OUT(out), GPU_VALUE(int, 3));
    ck_assert_mem_eq(out, ((int[]){0, 3, 6, 9}), sizeof(out));
}

TEST(an_object_links_with_a_library)
{
    cl_program parts[] = {load_stored("object"), load_stored("library")};
    cl_int status;
    cl_program program = clLinkProgram(gpu()->context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
    int out[4];

    ck_assert_cl(status);
    GPU_RUN(gpu_kernel_of(program, "linked"), GPU_RANGE(4), GPU_OUT(out));
    ck_assert_mem_eq(out, ((int[]){100, 103, 106, 107}), sizeof(out));
    ck_assert_cl(clReleaseProgram(program) | clReleaseProgram(parts[0]) | clReleaseProgram(parts[1]));
}

TEST(a_kernel_without_ir_cannot_be_specialised)
{
    struct cruller_result result;

    ck_assert_cl(clReleaseProgram(load_stored("kernels")));

    struct cruller_variant_request request = {
        .binary = stored_binary, .binary_size = stored_size, .kernel = "count"};
    ck_assert_int_eq(cruller_specialise(&request, &result), CRULLER_BAD_PROGRAM);
    ck_assert_contains(result.log, "keeps no IR of kernel 'count'");
    cruller_result_free(&result);
}
