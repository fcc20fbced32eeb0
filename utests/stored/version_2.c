/* Binaries of format version 2, of kernels.cl. They must never be made again. */
#include <cruller/compiler.h>

#include "utests/scratch.h"
#include "utests/stored/stored.h"

TEST(its_codes_run)
{
    cl_kernel kernel = stored_kernel("with-ir", "multiply");

    check_product(kernel, 32);
    check_product(kernel, 4);
}

/* Gen IR may change, but then it must say so, and not be misread. */
TEST(its_ir_gives_a_right_variant_or_is_known_to_be_old)
{
    struct cruller_guard size = {CRULLER_GUARD_VALUE, .index = 3, .size = sizeof(int), .value = MATRIX_SIZE};
    struct cruller_result result;

    ck_assert_cl(clReleaseProgram(load_stored("with-ir")));

    struct cruller_variant_request request = {.binary = stored_binary,
                                              .binary_size = stored_size,
                                              .kernel = "multiply",
                                              .guards = &size,
                                              .guard_count = 1};
    if (cruller_specialise(&request, &result) == CRULLER_OK)
        check_product(gpu_kernel_of_binary(result.output, result.output_size, "multiply"), 4);
    else
        ck_assert_msg(strstr(result.log, "IR has version") || strstr(result.log, "does not know"), "%s",
                      result.log);
    cruller_result_free(&result);
}
