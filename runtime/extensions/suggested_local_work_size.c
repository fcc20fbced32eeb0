/* cl_khr_suggested_local_work_size: the local size that a launch without one would get. */
#include "runtime/base/log.h"
#include "runtime/platform/extension.h"
#include "runtime/program/kernel.h"

cl_int clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue command_queue, cl_kernel kernel,
                                            cl_uint work_dim, const size_t *global_work_offset,
                                            const size_t *global_work_size, size_t *suggested_local_work_size)
{
    struct ndrange range;

    if (!queue_is_on_host(command_queue))
        return CL_INVALID_COMMAND_QUEUE;

    cl_int status = kernel_check(kernel, command_queue->context);
    if (!status)
        status = kernel_set_range(kernel, &range, work_dim, global_work_offset, global_work_size, NULL);
    if (status)
        return status;
    if (range_is_empty(&range))
        return failure(CL_INVALID_GLOBAL_WORK_SIZE, "the global size is missing or zero");
    if (!suggested_local_work_size)
        return failure(CL_INVALID_VALUE, "there is no place for the answer");
    for (cl_uint axis = 0; axis < work_dim; axis++)
        suggested_local_work_size[axis] = range.local[axis];
    return CL_SUCCESS;
}

#define FUNCTIONS(X) X(clGetKernelSuggestedLocalWorkSizeKHR, 6)
DEFINE_ENTRY_POINTS(entry_points, FUNCTIONS);
const struct extension cl_khr_suggested_local_work_size_extension = {.entry_points = entry_points};
