/* A sub-group is a hardware thread, so these answers follow from the kernel's SIMD width. */
#include "runtime/base/query.h"
#include "runtime/program/kernel.h"

static bool is_size_list(size_t bytes)
{
    return bytes && bytes <= 3 * sizeof(size_t) && bytes % sizeof(size_t) == 0;
}

static cl_int answer_for_range(struct query query, cl_kernel_sub_group_info name, size_t width,
                               const size_t *local, size_t local_bytes)
{
    size_t items = 1;

    if (!local || !is_size_list(local_bytes))
        return failure(CL_INVALID_VALUE, "the input is not a local size");
    for (size_t axis = 0; axis < local_bytes / sizeof(size_t); axis++)
        items *= local[axis];
    return answer_as(query, size_t,
                     name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE ? div_round_up(items, width) : width);
}

static cl_int answer_local_size(struct query query, const struct cruller_kernel *description,
                                size_t max_count, const size_t *count, size_t count_bytes)
{
    const uint32_t *required = description->required_group_size;
    size_t width = description->simd_width, local[3] = {0};

    if (!count || count_bytes != sizeof(*count) || (query.value && !is_size_list(query.capacity)))
        return failure(CL_INVALID_VALUE, "the input is not a count, or the output is not a local size");
    if (required[0] && div_round_up((uint64_t)required[0] * required[1] * required[2], width) == *count)
        memcpy(local, (size_t[]){required[0], required[1], required[2]}, sizeof(local));
    else if (!required[0] && *count && *count <= max_count)
        memcpy(local, (size_t[]){*count * width, 1, 1}, sizeof(local));
    return answer(query, local, query.value ? query.capacity : sizeof(local));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name,
                               size_t input_value_size, const void *input_value, QUERY_PARAMETERS)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (device && device != kernel->context->device)
        return CL_INVALID_DEVICE;
    if (!device_has("__opencl_c_subgroups"))
        return CL_INVALID_OPERATION;

    size_t width = kernel->description->simd_width;
    size_t max_count = kernel->context->device->node.chip->max_group_size / width;
    switch (param_name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return answer_for_range(QUERY, param_name, width, input_value, input_value_size);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return answer_local_size(QUERY, kernel->description, max_count, input_value, input_value_size);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return answer_as(QUERY, size_t, max_count);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        return answer_as(QUERY, size_t, 0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return answer_as(QUERY, size_t, kernel->description->required_simd_width);
    default:
        return unknown_query(param_name);
    }
}
