#include "utests/enqueue/helpers.h"

/* Launches one work-item, and gives the status with which it ends. */
static cl_int run_to_end(cl_kernel kernel, cl_command_queue queue, cl_event *event)
{
    cl_event own;

    event = event ? event : &own;
    ck_assert_cl(clEnqueueTask(queue, kernel, 0, NULL, event));
    clWaitForEvents(1, event);

    cl_int status = status_of(*event);
    if (event == &own)
        clReleaseEvent(own);
    return status;
}

TEST(events_order_launches_and_wait_for_descendants)
{
    int out = 0;
    cl_kernel kernel = launching_kernel(
        PRELUDE
        "#define DIGIT(n) ^{ *out = *out * 10 + n; }\n"
        "kernel void f(global int *out) {"
        "  clk_event_t gate = create_user_event(), first, marker;"
        "  LAUNCH(ONE, 1, &gate, &first, ^{ LAUNCH(ONE, ^{ LAUNCH(ONE, DIGIT(2)); }); });"
        "  enqueue_marker(get_default_queue(), 1, &first, &marker);"
        "  LAUNCH(ONE, 1, &marker, NULL, DIGIT(3)); release_event(first); release_event(marker);"
        "  LAUNCH(ONE, ^{ *out = 1; set_user_event_status(gate, CL_COMPLETE); release_event(gate); }); }",
        CL2);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_IN_OUT(out));
    ck_assert_int_eq(out, 123);
}

static const char countdown[] =
    PRELUDE "void step(global uint *dword, uint k, int left) {"
            "  if (left) LAUNCH(ONE, ^{ step(dword, k, left - 1); }); else *dword = *dword * 10 + k; }"
            "kernel void f(global uint *dword, uint k) { step(dword, k, 5); }";

TEST(the_host_sees_a_parent_end_with_its_last_descendant)
{
    cl_kernel kernel = launching_kernel(countdown, CL2);
    cl_mem dword = gpu_buffer(&(cl_uint){0}, sizeof(cl_uint));
    cl_command_queue queue = gpu_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event gate = gpu_user_event(), last;

    GPU_SET_ARGS(kernel, GPU_MEM(dword), GPU_VALUE(cl_uint, 1));
    ck_assert_cl(clEnqueueTask(queue, kernel, 1, &gate, NULL));
    GPU_SET_ARGS(kernel, GPU_MEM(dword), GPU_VALUE(cl_uint, 2));
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(run_to_end(kernel, queue, &last));
    ck_assert_uint_eq(first_dword(dword), 12);

    cl_ulong before = 0;
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
         name++) {
        cl_ulong time = INFO(cl_ulong, clGetEventProfilingInfo, last, name);

        ck_assert_uint_ge(time, before + (name >= CL_PROFILING_COMMAND_END));
        before = time;
    }
    clReleaseEvent(last);
}

TEST(launches_from_several_host_queues_share_a_device_queue)
{
    cl_kernel kernel = launching_kernel(countdown, CL2);
    cl_command_queue queues[] = {gpu_queue(0), gpu_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    cl_mem dwords[6];

    for (cl_uint i = 0; i < ARRAY_SIZE(dwords); i++) {
        dwords[i] = gpu_buffer(&(cl_uint){7}, sizeof(cl_uint));
        GPU_SET_ARGS(kernel, GPU_MEM(dwords[i]), GPU_VALUE(cl_uint, i));
        ck_assert_cl(clEnqueueTask(queues[i % 2], kernel, NO_EVENTS));
    }
    ck_assert_cl(clFinish(queues[0]) | clFinish(queues[1]));
    for (cl_uint i = 0; i < ARRAY_SIZE(dwords); i++)
        ck_assert_uint_eq(first_dword(dwords[i]), 70 + i);
}

TEST(durations_arrive_before_the_commands_that_wait)
{
    cl_ulong out[4] = {0};
    cl_kernel kernel = launching_kernel(
        PRELUDE "kernel void f(global ulong *out) { clk_event_t e;"
                "  LAUNCH(ONE, 0, NULL, &e, ^{ LAUNCH(ONE, ^{}); });"
                "  capture_event_profiling_info(e, CLK_PROFILING_COMMAND_EXEC_TIME, out);"
                "  LAUNCH(ONE, 1, &e, NULL, ^{ out[2] = out[0]; out[3] = out[1]; release_event(e); }); }",
        CL2);

    GPU_RUN(kernel, GPU_RANGE(1), GPU_IN_OUT(out));
    ck_assert_uint_gt(out[2], 0);
    ck_assert_uint_gt(out[3], out[2]);
}

TEST(events_run_out_and_come_back)
{
    cl_uint limit = INFO(cl_uint, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_ON_DEVICE_EVENTS);
    int made = 0;
    cl_kernel kernel = gpu_kernel("kernel void f(global int *made) {"
                                  "  release_event(create_user_event());"
                                  "  atomic_add(made, is_valid_event(create_user_event())); }",
                                  CL2);

    GPU_RUN(kernel, GPU_RANGE(limit / 4 * 3), GPU_IN_OUT(made));
    ck_assert_int_eq(made, limit / 4 * 3);
    made = 0;
    GPU_RUN(gpu_kernel(
                "kernel void f(global int *made) { atomic_add(made, is_valid_event(create_user_event())); }",
                CL2),
            GPU_RANGE(limit + 64), GPU_IN_OUT(made));
    ck_assert_int_eq(made, limit);
}

/* The event either fails, or is never set. */
LOOP_TEST(a_child_that_cannot_run_fails_its_parent, 2)
{
    cl_mem dword = gpu_buffer(&(cl_uint){0}, sizeof(cl_uint));
    cl_kernel kernel = launching_kernel(
        PRELUDE "kernel void f(global int *out, int fails) {"
                "  clk_event_t e = create_user_event(); LAUNCH(ONE, 1, &e, NULL, ^{ *out = 1; });"
                "  if (fails) set_user_event_status(e, -1); }",
        CL2);

    GPU_SET_ARGS(kernel, GPU_MEM(dword), GPU_VALUE(int, _i));
    ck_assert_int_lt(run_to_end(kernel, gpu_queue(0), NULL), 0);
    ck_assert_uint_eq(first_dword(dword), 0);
}
