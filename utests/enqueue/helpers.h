#pragma once

#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

#define CL2 "-cl-std=CL2.0"
#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
#define AS_DEFAULT (ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)

/* Short forms for the kernels of these tests. */
#define PRELUDE                                                                                         \
    "#define LAUNCH(range, ...) enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, range, " \
    "__VA_ARGS__)\n"                                                                                    \
    "#define ONE ndrange_1D(1)\n"

/* With the default queue, which has room for thousands of launches. */
static inline cl_kernel launching_kernel(const char *source, const char *options)
{
    gpu_queue(AS_DEFAULT);
    return gpu_kernel(source, options);
}

static inline cl_command_queue sized_queue(cl_command_queue_properties flags, cl_queue_properties size,
                                           cl_int *status)
{
    return clCreateCommandQueueWithProperties(
        gpu()->context, gpu()->device,
        (cl_queue_properties[]){CL_QUEUE_PROPERTIES, flags, CL_QUEUE_SIZE, size, 0}, status);
}

#define assert_ints(array, ...)                                                                       \
    do {                                                                                              \
        const int expected_[] = {__VA_ARGS__};                                                        \
        for (size_t i_ = 0; i_ < ARRAY_SIZE(expected_); i_++)                                         \
            ck_assert_msg((array)[i_] == expected_[i_], "element %zu is %d, not %d", i_, (array)[i_], \
                          expected_[i_]);                                                             \
    } while (0)
