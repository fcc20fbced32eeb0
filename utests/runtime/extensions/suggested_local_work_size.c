#include <CL/cl_ext.h>

#include "utests/runtime/helpers.h"

#define BODY \
    "kernel void f(global uint *out) { for (int i = 0; i < 3; i++) out[i] = get_enqueued_local_size(i); }"

static cl_int suggest(cl_kernel kernel, cl_uint dimensions, const size_t *global, size_t *local)
{
    clGetKernelSuggestedLocalWorkSizeKHR_fn call =
        clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clGetKernelSuggestedLocalWorkSizeKHR");

    ck_assert_ptr_nonnull(call);
    return call(gpu()->queue, kernel, dimensions, NULL, global, local);
}

static const struct {
    const char *source;
    cl_uint dimensions;
    struct gpu_range range;
} launches[] = {
    {BODY, 1, {.global = {1000}}},
    {BODY, 2, {.global = {24, 50}}},
    {BODY, 3, {.global = {7, 9, 40}}},
    {"__attribute__((reqd_work_group_size(4, 2, 1)))" BODY, 2, {.global = {64, 8}}},
};

LOOP_TEST(the_suggestion_is_what_a_launch_gets, ARRAY_SIZE(launches))
{
    cl_kernel kernel = gpu_kernel(launches[_i].source, "-cl-std=CL3.0");
    size_t local[3] = {0};
    cl_uint used[3];
    cl_mem buffer = gpu_buffer(NULL, sizeof(used));

    GPU_SET_ARGS(kernel, GPU_MEM(buffer));
    ck_assert_cl(suggest(kernel, launches[_i].dimensions, launches[_i].range.global, local));
    gpu_launch(kernel, launches[_i].range);
    gpu_read(buffer, used, sizeof(used));
    for (cl_uint axis = 0; axis < 3; axis++)
        ck_assert_uint_eq(local[axis], axis < launches[_i].dimensions ? used[axis] : 0);
}

TEST(a_wrong_question_gets_its_error)
{
    cl_kernel kernel = gpu_kernel(BODY, "-cl-std=CL3.0");
    size_t local[3];

    ck_assert_int_eq(suggest(NULL, 1, AT(8), local), CL_INVALID_KERNEL);
    ck_assert_int_eq(suggest(kernel, 1, AT(8), local), CL_INVALID_KERNEL_ARGS);
    GPU_SET_ARGS(kernel, GPU_MEM(NULL));
    ck_assert_int_eq(suggest(kernel, 4, AT(8), local), CL_INVALID_WORK_DIMENSION);
    ck_assert_int_eq(suggest(kernel, 1, NULL, local), CL_INVALID_GLOBAL_WORK_SIZE);
    ck_assert_int_eq(suggest(kernel, 2, AT(8, 0), local), CL_INVALID_GLOBAL_WORK_SIZE);
    ck_assert_int_eq(suggest(kernel, 1, AT(8), NULL), CL_INVALID_VALUE);
}
