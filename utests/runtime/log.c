/* CRULLER_LOG. The driver reads it when it is loaded, which is at a test's first OpenCL call. */
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

static void start_log(void)
{
    enter_scratch_folder();
    setenv("CRULLER_LOG", "log", true);
}

static const char *read_log(void)
{
    return shell("cat log").out;
}

TEST(each_kind_of_failed_call_is_named_with_its_cause)
{
    start_log();

    clCreateCommandQueueWithPropertiesKHR_fn of_extension =
        clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clCreateCommandQueueWithPropertiesKHR");
    ck_assert_int_eq(clGetDeviceInfo(gpu()->device, 0x1234, 0, NULL, NULL), CL_INVALID_VALUE);
    ck_assert_int_eq(clRetainEvent((cl_event)gpu()->queue), CL_INVALID_EVENT);
    ck_assert_ptr_null(clCreateBuffer(gpu()->context, 0, 0, NULL, NULL));
    ck_assert_ptr_null(clSVMAlloc(gpu()->context, 0, 0, 0));
    ck_assert_ptr_null(clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clNoSuchFunctionKHR"));
    assert_not_created(of_extension(gpu()->context, gpu()->device, (cl_properties[]){0x99, 1, 0}, &status),
                       CL_INVALID_VALUE);
    assert_not_created(clCreateProgramWithBuiltInKernels(gpu()->context, 1, &gpu()->device, "f", &status),
                       CL_INVALID_VALUE);

    const char *log = read_log();
    ck_assert_contains(log, "clGetDeviceInfo: CL_INVALID_VALUE (-30): the query 0x1234 is unknown\n");
    ck_assert_contains(log, "clRetainEvent: CL_INVALID_EVENT (-58): the event is not a live one");
    ck_assert_contains(log, "clCreateBuffer: CL_INVALID_BUFFER_SIZE (-61): ");
    ck_assert_contains(log, "clSVMAlloc: NULL: ");
    ck_assert_contains(log, "no extension of Cruller's has clNoSuchFunctionKHR\n");
    ck_assert_contains(
        log, "clCreateCommandQueueWithPropertiesKHR: CL_INVALID_VALUE (-30): the property 0x99 is unknown\n");
    ck_assert_contains(log,
                       "clCreateProgramWithBuiltInKernels: CL_INVALID_VALUE (-30): the device lacks this");
}

TEST(calls_that_succeed_keep_all_their_arguments_and_add_nothing)
{
    cl_uint values[] = {1, 2, 3, 4}, column[2] = {0};
    cl_event event = NULL;

    start_log();
    gpu();

    size_t length = strlen(read_log());
    cl_mem buffer = gpu_buffer(values, sizeof(values));
    ck_assert_cl(clEnqueueReadBufferRect(gpu()->queue, buffer, CL_TRUE, AT(4), AT(0), AT(4, 2, 1), 8, 0, 4, 0,
                                         column, 0, NULL, &event));
    ck_assert_mem_eq(column, ((cl_uint[]){2, 4}), sizeof(column));
    ck_assert_cl(clReleaseEvent(event));
    ck_assert_uint_eq(strlen(read_log()), length);
}

TEST(a_cause_that_the_callback_gets_is_logged_too)
{
    start_log();
    ck_assert_int_eq(clEnqueueTask(gpu()->queue, gpu_kernel("kernel void f(int depth) {}", NULL), NO_EVENTS),
                     CL_INVALID_KERNEL_ARGS);
    ck_assert_contains(read_log(),
                       "clEnqueueTask: CL_INVALID_KERNEL_ARGS (-52): argument 0 (depth) of kernel 'f'");
}

TEST(a_lost_context_is_explained)
{
    start_log();
    setenv("CRULLER_SIM_FAULT", "hang:1", true);
    gpu_launch(step_kernel(gpu_buffer(NULL, 4), 1), GPU_RANGE(1));
    ck_assert_int_eq(clFinish(gpu()->queue), CL_OUT_OF_RESOURCES);

    const char *log = read_log();
    ck_assert_contains(log, "the GPU hung and was reset in kernel 'advance'");
    ck_assert_contains(log, "clFinish: CL_OUT_OF_RESOURCES (-5): the context is lost\n");
}

TEST(a_gpu_that_was_passed_over_is_named)
{
    cl_platform_id platform;
    cl_device_id device;

    start_log();
    setenv("CRULLER_SIM_FAULT", "unknown-chip", true);
    ck_assert_cl(clGetPlatformIDs(1, &platform, NULL));
    ck_assert_int_eq(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL), CL_DEVICE_NOT_FOUND);

    const char *log = read_log();
    ck_assert_contains(log, "clGetDeviceIDs: CL_DEVICE_NOT_FOUND (-1): /dev/dri/renderD128: ");
    ck_assert_contains(log,
                       "passed over /dev/dri/renderD128: Cruller does not support the Intel GPU 0x9a49\n");
}

TEST(the_log_goes_to_standard_error_only_if_asked)
{
#define SELFTEST "'" BINARY_DIR "/bin/cruller' selftest"
    enter_scratch_folder();
    ck_assert_contains(shell("CRULLER_LOG=stderr " SELFTEST).err, "/dev/dri/renderD128 has the Intel(R) ");
    ck_assert_str_eq(shell("CRULLER_LOG= " SELFTEST).err, "");

    struct outcome unwritable = shell("CRULLER_LOG=missing/log " SELFTEST);
    ck_assert_int_eq(unwritable.status, 0);
    ck_assert_contains(unwritable.err, "cannot open the log 'missing/log': No such file");
}
