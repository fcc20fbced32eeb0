/* What the driver does when the GPU or i915 fails. The simulator reads its fault at the first OpenCL call. */
#include <stdio.h>
#include <unistd.h>

#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

static void inject(const char *fault)
{
    setenv("CRULLER_SIM_FAULT", fault, true);
}

static void assert_works(void)
{
    cl_mem word = gpu_buffer(&(cl_uint){1}, 4);

    gpu_launch(step_kernel(word, 1), GPU_RANGE(1));
    ck_assert_uint_eq(first_word(word), 4);
}

LOOP_TEST(the_driver_gets_past_interruptions_and_other_gpus, 2)
{
    inject(_i ? "other-vendor" : "eintr");
    assert_works();
}

TEST(no_memory_for_a_buffer_is_an_error_code)
{
    inject("nomem-userptr:1");
    assert_not_created(clCreateBuffer(gpu()->context, 0, 4, NULL, &status), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_works();
}

LOOP_TEST(lost_work_fails_its_context_and_no_other, 2)
{
    inject(_i ? "nomem-execbuf:1" : "hang:1");

    cl_mem word = gpu_buffer(NULL, 4);
    cl_kernel kernel = step_kernel(word, 1);
    cl_event gate = gpu_user_event(), events[2];
    cl_uint result = 0;

    ck_assert_cl(clEnqueueTask(gpu()->queue, kernel, 1, &gate, &events[0]));
    ck_assert_cl(clEnqueueReadBuffer(gpu()->queue, word, CL_FALSE, 0, 4, &result, 0, NULL, &events[1]));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_int_eq(clFinish(gpu()->queue), CL_OUT_OF_RESOURCES);
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(status_of(events[i]), CL_OUT_OF_RESOURCES);
        ck_assert_cl(clReleaseEvent(events[i]));
    }
    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, word, CL_TRUE, 0, 4, &result, NO_EVENTS),
                     CL_OUT_OF_RESOURCES);
    ck_assert_uint_eq(result, 0);

    cl_context context = clCreateContext(NULL, 1, &gpu()->device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, gpu()->device, 0, NULL);
    cl_mem large = clCreateBuffer(context, 0, 1 << 20, NULL, NULL);
    ck_assert_cl(clEnqueueFillBuffer(queue, large, &(cl_uint){7}, 4, 0, 1 << 20, NO_EVENTS));
    ck_assert_cl(clEnqueueReadBuffer(queue, large, CL_TRUE, 4096, 4, &result, NO_EVENTS));
    ck_assert_uint_eq(result, 7);
    ck_assert_cl(clReleaseMemObject(large) | clReleaseCommandQueue(queue) | clReleaseContext(context));
}

TEST(a_long_launch_is_not_taken_for_a_hang)
{
    inject("hang-check:300000");

    cl_mem word = gpu_buffer(NULL, 4);
    cl_kernel kernel =
        gpu_kernel("kernel void f(global uint *last) { if (get_group_id(0) == 399999) *last = 1; }", NULL);
    GPU_RUN(kernel, GPU_GROUPS(400000, 1), GPU_MEM(word));
    ck_assert_uint_eq(first_word(word), 1);
}

static const struct {
    const char *options, *fault;
    size_t groups;
} costly_kernels[] = {
    {"-DOUTER=n -DINNER=1 -DSTEP=", "hang-check:33000", 34000},
    {"-DOUTER=n -DINNER=n -DSTEP=", "hang-check:9000", 10000},
    {"-DOUTER=1 -DINNER=1 -DSTEP=if(n>1){X8(X8(X8(X8(x=rotate(x*x,n);))))}", "hang-check:33000", 34000},
};

LOOP_TEST(a_kernel_with_loops_or_much_code_goes_out_in_smaller_pieces, ARRAY_SIZE(costly_kernels))
{
    const char *source = "#define X8(s) s s s s s s s s\n"
                         "kernel void f(global uint *last, uint n) {"
                         "    uint x = n;"
                         "    for (uint i = 0; i < OUTER; i++) {"
                         "        for (uint j = 0; j < INNER; j++) x = x * x + 1;"
                         "        x ^= 4;"
                         "    }"
                         "    STEP"
                         "    if (get_group_id(0) == get_num_groups(0) - 1) *last = x;"
                         "}";

    inject(costly_kernels[_i].fault);

    cl_mem word = gpu_buffer(NULL, 4);
    cl_kernel kernel = gpu_kernel(source, costly_kernels[_i].options);
    GPU_RUN(kernel, GPU_GROUPS(costly_kernels[_i].groups, 1), GPU_MEM(word), GPU_VALUE(cl_uint, 1));
    ck_assert_uint_eq(first_word(word), 6);
}

#define CRULLER "'" BINARY_DIR "/bin/cruller'"
#define SAXPY CRULLER " run '" SOURCE_DIR "/kernels/saxpy.cl' 1,print 2 3"

static struct outcome with_fault(const char *fault, const char *command)
{
    return shell("CRULLER_CACHE_DIR=cache CRULLER_SELFTEST=once CRULLER_SIM_FAULT=%s %s", fault, command);
}

/* Returns what the driver wrote to standard error while it found no device. */
static const char *explanation_for_no_device(void)
{
    cl_platform_id platform;
    cl_uint count = 1;

    enter_scratch_folder();
    ck_assert_ptr_nonnull(freopen("messages", "w", stderr));
    ck_assert_cl(clGetPlatformIDs(1, &platform, NULL));
    ck_assert_int_eq(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count), CL_DEVICE_NOT_FOUND);
    fflush(stderr);
    return shell("cat messages").out;
}

TEST(a_forbidden_node_gets_advice)
{
    inject("denied");

    const char *message = explanation_for_no_device();
    ck_assert_contains(message, "join the group");
}

TEST(an_unknown_chip_is_passed_over_quietly_but_listed)
{
    inject("unknown-chip");
    ck_assert_str_eq(explanation_for_no_device(), "");

    struct outcome listing = shell(CRULLER " devices");
    ck_assert_int_eq(listing.status, 1);
    ck_assert_contains(listing.out, "does not support");
}

LOOP_TEST(a_gpu_that_fails_its_first_use_is_withheld_until_it_passes, 2)
{
    const char *fault = _i ? "hang" : "wrong-result";
    struct outcome outcome = with_fault(fault, SAXPY);

    ck_assert_int_eq(outcome.status, 1);
    ck_assert_contains(outcome.err, "failed its self-test");
    ck_assert_int_eq(with_fault("eintr", SAXPY).status, 1);

    outcome = with_fault(fault, CRULLER " selftest");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_contains(outcome.out, _i ? "FAILED: the GPU hung" : "FAILED: word 1 is 0x1, not 0x2");
    outcome = with_fault("eintr", CRULLER " selftest");
    ck_assert_msg(outcome.status == 0, "%s", outcome.out);
    ck_assert_str_eq(with_fault("eintr", SAXPY).out, "y: 7\n");
}

TEST(a_passed_self_test_is_not_repeated)
{
    ck_assert_str_eq(with_fault("eintr", SAXPY).out, "y: 7\n");
    ck_assert_str_eq(with_fault("hang:2", SAXPY).out, "y: 7\n");
}
