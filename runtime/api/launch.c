/* The calls that launch a kernel, alone or as the root of a device-enqueue tree. */
#include "runtime/device_enqueue/tree.h"
#include "runtime/program/kernel.h"

static cl_int check_and_enqueue(const struct enqueue *request, cl_kernel kernel, cl_uint dimensions,
                                const size_t *offset, const size_t *global_size, const size_t *local_size)
{
    struct ndrange range;
    cl_int status = enqueue_check(request);

    if (!status)
        status = kernel_check(kernel, request->queue->context);
    if (!status)
        status = kernel_set_range(kernel, &range, dimensions, offset, global_size, local_size);
    if (status)
        return status;
    if (range_is_empty(&range))
        return enqueue_submit(request, NULL);
    if (kernel->needs_tree)
        return tree_enqueue(request, kernel, &range);
    return kernel_enqueue(request, kernel, &range);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, EVENT_PARAMETERS)
{
    return check_and_enqueue(ENQUEUE(CL_COMMAND_NDRANGE_KERNEL, false), kernel, work_dim, global_work_offset,
                             global_work_size, local_work_size);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    const size_t one = 1;

    return check_and_enqueue(ENQUEUE(CL_COMMAND_TASK, false), kernel, 1, NULL, &one, &one);
}
