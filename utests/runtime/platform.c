#include <CL/cl_icd.h>
#include <stdio.h>

#include "utests/runtime/helpers.h"

static const char *device_string(cl_device_info name)
{
    static char text[4096];

    ck_assert_cl(clGetDeviceInfo(gpu()->device, name, sizeof(text), text, NULL));
    return text;
}

TEST(no_entry_of_the_dispatch_table_is_null)
{
    void *const *entries = *(void *const *const *)gpu()->platform;

    for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof(*entries); i++)
        ck_assert_msg(entries[i], "entry %zu", i);
}

TEST(the_device_is_an_intel_gpu_with_opencl_3)
{
    ck_assert_uint_eq(INFO(cl_uint, clGetDeviceInfo, gpu()->device, CL_DEVICE_VENDOR_ID), 0x8086);
    ck_assert_str_eq(device_string(CL_DEVICE_VENDOR), "Intel(R) Corporation");
    ck_assert_mem_eq(device_string(CL_DEVICE_VERSION), "OpenCL 3.0 ", 11);
    ck_assert_str_eq(device_string(CL_DEVICE_OPENCL_C_VERSION),
                     gpu_has("__opencl_c_read_write_images") ? "OpenCL C 2.0 " : "OpenCL C 1.2 ");
    ck_assert_int_eq(clGetDeviceIDs(gpu()->platform, CL_DEVICE_TYPE_CPU, 0, NULL, &(cl_uint){0}),
                     CL_DEVICE_NOT_FOUND);
}

TEST(every_feature_of_the_device_is_defined_in_programs)
{
    cl_name_version features[64];
    char source[8192] = "";
    size_t size;

    ck_assert_cl(
        clGetDeviceInfo(gpu()->device, CL_DEVICE_OPENCL_C_FEATURES, sizeof(features), features, &size));
    ck_assert_uint_gt(size, 0);
    for (size_t i = 0; i < size / sizeof(*features); i++)
        sprintf(strchr(source, '\0'), "#ifndef %s\n#error %s\n#endif\n", features[i].name, features[i].name);
    gpu_build(source, "-cl-std=CL3.0");
}

TEST(a_query_checks_its_name_and_room)
{
    char small[2];

    ck_assert_int_eq(clGetDeviceInfo(gpu()->device, CL_DEVICE_NAME, sizeof(small), small, NULL),
                     CL_INVALID_VALUE);
    ck_assert_int_eq(clGetDeviceInfo(gpu()->device, 0, 0, NULL, NULL), CL_INVALID_VALUE);
}

TEST(a_handle_of_another_kind_is_refused)
{
    ck_assert_int_eq(clRetainMemObject((cl_mem)gpu()->queue), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clFinish((cl_command_queue)gpu()->context), CL_INVALID_COMMAND_QUEUE);
    ck_assert_int_eq(clReleaseEvent((cl_event)gpu()->device), CL_INVALID_EVENT);
}

TEST(missing_features_give_their_errors)
{
    assert_not_created(clCreateProgramWithBuiltInKernels(gpu()->context, 1, &gpu()->device, "f", &status),
                       CL_INVALID_VALUE);
    assert_not_created(clCreateEventFromGLsyncKHR(gpu()->context, NULL, &status), CL_INVALID_OPERATION);
}

TEST(wrong_properties_are_refused)
{
    cl_context_properties platform = (cl_context_properties)gpu()->platform;
    const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform, 0};
    const cl_queue_properties unknown[] = {CL_QUEUE_PROPERTIES, 1 << 20, 0};

    assert_not_created(clCreateContext(twice, 1, &gpu()->device, NULL, NULL, &status), CL_INVALID_PROPERTY);
    assert_not_created(clCreateCommandQueueWithProperties(gpu()->context, gpu()->device, unknown, &status),
                       CL_INVALID_VALUE);
}

TEST(objects_of_two_contexts_do_not_mix)
{
    cl_context other = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL);
    cl_mem buffer = clCreateBuffer(other, 0, 4, NULL, NULL);
    cl_event event = clCreateUserEvent(other, NULL);

    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, buffer, CL_TRUE, 0, 4, &(int){0}, NO_EVENTS),
                     CL_INVALID_CONTEXT);
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(gpu()->queue, 1, &event, NULL), CL_INVALID_CONTEXT);
    ck_assert_cl(clReleaseEvent(event));
    ck_assert_cl(clReleaseMemObject(buffer));
    ck_assert_cl(clReleaseContext(other));
}
