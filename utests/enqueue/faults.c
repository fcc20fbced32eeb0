#include "utests/enqueue/helpers.h"

/* OpenCL C's CLK_ codes. */
enum {
    ENQUEUE_FAILURE = -101,
    INVALID_QUEUE = -102,
    INVALID_NDRANGE = -160,
    DEVICE_QUEUE_FULL = -161,
    INVALID_EVENT_WAIT_LIST = -57,
    INVALID_ARG_SIZE = -51,
    OUT_OF_RESOURCES = -5,
};

LOOP_TEST(a_full_queue_refuses_and_runs_the_rest, 2)
{
    enum { ITEMS = 100 };
    cl_command_queue queue = sized_queue(AS_DEFAULT, 1000, NULL);
    int out[ITEMS], ran = 0;
    cl_kernel kernel =
        gpu_kernel(PRELUDE "kernel void f(global int *out) { global int *own = out + get_global_id(0);"
                           "  *own = LAUNCH(ONE, ^{ *own = 1; }); }",
                   _i ? CL2 " -g" : CL2);

    for (int attempt = 0; attempt < 2; attempt++) {
        GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_OUT(out));
        for (int i = 0; i < ITEMS; i++) {
            ck_assert(out[i] == 1 || out[i] == (_i ? DEVICE_QUEUE_FULL : ENQUEUE_FAILURE));
            ran += out[i] == 1;
        }
    }
    ck_assert_int_eq(ran, 2 * (1000 / 72)); /* A record is 64 bytes, and its frame a pointer. */
    ck_assert_cl(clReleaseCommandQueue(queue));
}

TEST(a_wrong_launch_tells_its_cause_with_g)
{
    int out[9];
    cl_kernel kernel = launching_kernel(
        PRELUDE "kernel void f(global int *out) { clk_event_t none = CLK_NULL_EVENT;"
                "  queue_t nowhere = CLK_NULL_QUEUE;"
                "  void (^block)(void) = ^{}; void (^with)(local void *) = ^(local void *p) {};"
                "  *out++ = enqueue_kernel(nowhere, 0, ONE, block);"
                "  *out++ = LAUNCH(ndrange_1D(4096, 4096), block);"
                "  *out++ = LAUNCH(ndrange_1D(10, 4), block);"
                "  *out++ = LAUNCH(ndrange_1D(1ul << 32), block);"
                "  *out++ = LAUNCH(ONE, 1, &none, NULL, block);"
                "  *out++ = LAUNCH(ONE, 1, NULL, NULL, block);"
                "  *out++ = LAUNCH(ONE, with, 0u);"
                "  *out++ = LAUNCH(ONE, with, 1u << 20);"
                "  *out++ = LAUNCH(ndrange_1D(0), block); }",
        CL2 " -g -cl-uniform-work-group-size");

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(out));
    assert_ints(out, INVALID_QUEUE, INVALID_NDRANGE, INVALID_NDRANGE, INVALID_NDRANGE,
                INVALID_EVENT_WAIT_LIST, INVALID_EVENT_WAIT_LIST, INVALID_ARG_SIZE, OUT_OF_RESOURCES, 0);
}

#define WRONG(before, launch)                                            \
    "kernel void f(global int *out, local int *shared) { " before "\n\n" \
    "enqueue_kernel(get_default_queue(), " launch "); }"

static const struct {
    const char *source, *message;
} wrong_programs[] = {
    {WRONG("", "0, ndrange_1D(1), ^{ *shared = 1; }"), "captures a pointer to local memory"},
    {WRONG("int *p = shared + 1;", "0, ndrange_1D(1), ^{ *p = 1; }"), "captures a pointer to local memory"},
    {WRONG("int x[2], *p = x + 1;", "0, ndrange_1D(1), ^{ *p = 1; }"),
     "captures a pointer to private memory"},
    {WRONG("struct { int a[1000]; } big;", "0, ndrange_1D(1), ^{ *out = big.a[0]; }"), "the limit is 3072"},
    {WRONG("", "7, ndrange_1D(1), ^{}"), "CLK_ENQUEUE_FLAGS_"},
    {WRONG("", "0, ndrange_1D(1), ^(local void *p) {}"), "error"},
};

LOOP_TEST(a_wrong_launch_is_a_build_error_with_its_line, ARRAY_SIZE(wrong_programs))
{
    const char *source = wrong_programs[_i].source;
    cl_program program = clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);

    ck_assert_int_eq(clBuildProgram(program, 0, NULL, CL2, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);

    char *log = gpu_build_log(program);
    ck_assert_contains(log, "<source>:3:");
    ck_assert_contains(log, wrong_programs[_i].message);
    free(log);
    clReleaseProgram(program);
}

TEST(a_context_has_one_default_queue_and_the_host_cannot_use_it)
{
    cl_command_queue first = sized_queue(AS_DEFAULT, 4096, NULL), other = gpu_queue(ON_DEVICE);

    ck_assert_ptr_eq(sized_queue(AS_DEFAULT, 8192, NULL), first);
    ck_assert_uint_eq(INFO(cl_uint, clGetCommandQueueInfo, first, CL_QUEUE_SIZE), 4096);
    ck_assert_int_eq(clEnqueueMarkerWithWaitList(first, NO_EVENTS), CL_INVALID_COMMAND_QUEUE);
    assert_not_created(sized_queue(ON_DEVICE, 1 << 30, &status), CL_INVALID_VALUE);
    assert_not_created(sized_queue(0, 4096, &status), CL_INVALID_VALUE);

    ck_assert_cl(clReleaseCommandQueue(first));
    ck_assert_ptr_eq(INFO(cl_command_queue, clGetCommandQueueInfo, other, CL_QUEUE_DEVICE_DEFAULT), first);
    ck_assert_cl(clReleaseCommandQueue(first));
    ck_assert_ptr_null(INFO(cl_command_queue, clGetCommandQueueInfo, other, CL_QUEUE_DEVICE_DEFAULT));
    ck_assert_cl(clSetDefaultDeviceCommandQueue(gpu()->context, gpu()->device, other));
    ck_assert_ptr_eq(INFO(cl_command_queue, clGetCommandQueueInfo, gpu()->queue, CL_QUEUE_DEVICE_DEFAULT),
                     other);
}

TEST(an_overwritten_queue_fails_the_launch)
{
    cl_kernel kernel = launching_kernel(
        PRELUDE "kernel void f(int dword) { LAUNCH(ONE, ^{});"
                "  ((global uint *)__builtin_astype(get_default_queue(), ulong))[dword] = 1 << 30; }",
        CL2);

    /* The parent, the slot, the event, the three counts and the dimensions of the first record. */
    for (int dword = 4; dword < 11; dword++) {
        cl_event event;

        GPU_SET_ARGS(kernel, GPU_VALUE(int, dword));
        ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, 0, NULL, &event));
        ck_assert_int_eq(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        clReleaseEvent(event);
    }
}
