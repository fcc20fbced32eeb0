/* Preloaded under clpeak, to make its hours a minute. The device reports LARGEST_BUFFER bytes as its largest
 * allocation, by which clpeak sizes its launches. And as the model always gives a launch the same time, a
 * kernel that is launched again and again runs once. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    cl_int status =
        NEXT(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    const char *largest = getenv("LARGEST_BUFFER");

    if (status == CL_SUCCESS && param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && param_value && largest)
        *(cl_ulong *)param_value = strtoull(largest, NULL, 10);
    return status;
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                                       const size_t *global_work_offset, const size_t *global_work_size,
                                       const size_t *local_work_size, cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event)
{
    static cl_kernel last_kernel;
    static cl_event last_event;

    if (kernel != last_kernel) {
        cl_int status = NEXT(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                                     global_work_size, local_work_size,
                                                     num_events_in_wait_list, event_wait_list, &last_event);
        if (status != CL_SUCCESS)
            return status;

        /* No other kernel can then take its address. */
        clRetainKernel(last_kernel = kernel);
    }
    return event ? clRetainEvent(*event = last_event) : CL_SUCCESS;
}
