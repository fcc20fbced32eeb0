/* Extensions whose functions became part of the core, without their suffix. */
#include "runtime/platform/extension.h"

cl_command_queue clCreateCommandQueueWithPropertiesKHR(cl_context context, cl_device_id device,
                                                       const cl_queue_properties_khr *properties,
                                                       cl_int *errcode_ret)
{
    return clCreateCommandQueueWithProperties(context, device, properties, errcode_ret);
}

#define QUEUE_FUNCTIONS(X) X(clCreateCommandQueueWithPropertiesKHR, 4)
DEFINE_ENTRY_POINTS(queue_entry_points, QUEUE_FUNCTIONS);
const struct extension cl_khr_create_command_queue_extension = {.entry_points = queue_entry_points};

cl_program clCreateProgramWithILKHR(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    return clCreateProgramWithIL(context, il, length, errcode_ret);
}

#define IL_FUNCTIONS(X) X(clCreateProgramWithILKHR, 4)
DEFINE_ENTRY_POINTS(il_entry_points, IL_FUNCTIONS);
const struct extension cl_khr_il_program_extension = {.entry_points = il_entry_points};

cl_int clGetKernelSubGroupInfoKHR(cl_kernel in_kernel, cl_device_id in_device,
                                  cl_kernel_sub_group_info param_name, size_t input_value_size,
                                  const void *input_value, QUERY_PARAMETERS)
{
    return clGetKernelSubGroupInfo(in_kernel, in_device, param_name, input_value_size, input_value,
                                   param_value_size, param_value, param_value_size_ret);
}

#define SUB_GROUP_FUNCTIONS(X) X(clGetKernelSubGroupInfoKHR, 8)
DEFINE_ENTRY_POINTS(sub_group_entry_points, SUB_GROUP_FUNCTIONS);
const struct extension cl_khr_subgroups_extension = {.entry_points = sub_group_entry_points};
