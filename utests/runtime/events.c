#include <semaphore.h>
#include <stdatomic.h>

#include "utests/runtime/helpers.h"

static cl_event launch(cl_command_queue queue, cl_kernel kernel, cl_event after)
{
    cl_event event;

    ck_assert_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, AT(1), NULL, after ? 1 : 0,
                                        after ? &after : NULL, &event));
    return event;
}

static void wait_and_release(cl_event event)
{
    ck_assert_cl(clWaitForEvents(1, &event));
    ck_assert_cl(clReleaseEvent(event));
}

/* Far more launches than a batch holds, with copies between them, at once or held back by a user event. */
LOOP_TEST(a_queue_keeps_its_order, 2)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4), spare = gpu_buffer(NULL, 4);
    cl_kernel kernel = step_kernel(dword, 0);
    cl_event gate = gpu_user_event();
    cl_uint expected = 1, saved = 0;

    if (_i)
        ck_assert_cl(clEnqueueBarrierWithWaitList(gpu()->queue, 1, &gate, NULL));
    for (cl_uint k = 0; k < 4000; k++) {
        GPU_SET_ARGS(kernel, GPU_MEM(dword), GPU_VALUE(cl_uint, k));
        gpu_launch(kernel, GPU_RANGE(1));
        expected = expected * 3 + k;
        if (k < 500 && k % 7 == 0) {
            ck_assert_cl(clEnqueueCopyBuffer(gpu()->queue, dword, spare, 0, 0, 4, NO_EVENTS));
            saved = expected;
        }
    }
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_uint_eq(first_dword(dword), expected);
    ck_assert_uint_eq(first_dword(spare), saved);
}

TEST(a_wait_list_orders_two_queues)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);
    cl_event gate = gpu_user_event();
    cl_event first = launch(gpu_queue(0), step_kernel(dword, 1), gate);
    cl_event second = launch(gpu_queue(0), step_kernel(dword, 2), first);

    ck_assert_uint_eq(first_dword(dword), 1);
    ck_assert_int_gt(status_of(second), CL_RUNNING);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    wait_and_release(second);
    ck_assert_int_eq(status_of(first), CL_COMPLETE);
    ck_assert_uint_eq(first_dword(dword), (1 * 3 + 1) * 3 + 2);
    ck_assert_cl(clReleaseEvent(first));
}

TEST(an_out_of_order_queue_passes_a_blocked_command_but_not_a_barrier)
{
    cl_command_queue queue = gpu_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem dword = gpu_buffer(&(cl_uint){0}, 4);
    cl_event gate = gpu_user_event(), marker;

    ck_assert_cl(clReleaseEvent(launch(queue, step_kernel(dword, 2), gate)));
    ck_assert_cl(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
    wait_and_release(launch(queue, step_kernel(dword, 1), NULL));
    ck_assert_int_gt(status_of(marker), CL_COMPLETE);

    ck_assert_cl(clEnqueueBarrierWithWaitList(queue, NO_EVENTS));
    cl_event last = launch(queue, step_kernel(dword, 0), NULL);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    wait_and_release(last);
    wait_and_release(marker);
    ck_assert_uint_eq(first_dword(dword), (1 * 3 + 2) * 3);
}

TEST(a_failed_event_stops_those_that_wait_for_it)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);
    cl_event gate = gpu_user_event();
    cl_event first = launch(gpu()->queue, step_kernel(dword, 1), gate);
    cl_event second = launch(gpu()->queue, step_kernel(dword, 1), first);

    ck_assert_cl(clSetUserEventStatus(gate, -5));
    ck_assert_int_eq(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    ck_assert_int_eq(clWaitForEvents(1, &second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert(status_of(gate) == -5 && status_of(first) < 0 && status_of(second) < 0);
    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, dword, CL_TRUE, 0, 4, &(int){0}, 1, &first, NULL),
                     CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_uint_eq(first_dword(dword), 1);
    ck_assert_cl(clReleaseEvent(first));
    ck_assert_cl(clReleaseEvent(second));
}

struct report {
    sem_t arrived;
    atomic_uint statuses;
};

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *data)
{
    struct report *report = data;

    (void)event;
    report->statuses |= 1U << status;
    sem_post(&report->arrived);
}

/* The test makes no call that could do the driver's work for it. */
TEST(callbacks_arrive_while_the_application_sleeps)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);
    struct report report = {0};
    cl_uint result = 0;
    cl_event read;

    sem_init(&report.arrived, 0, 0);
    gpu_launch(step_kernel(dword, 1), GPU_RANGE(1));
    ck_assert_cl(clEnqueueReadBuffer(gpu()->queue, dword, CL_FALSE, 0, 4, &result, 0, NULL, &read));
    for (cl_int status = CL_COMPLETE; status <= CL_SUBMITTED; status++)
        ck_assert_cl(clSetEventCallback(read, status, note_status, &report));
    ck_assert_cl(clFlush(gpu()->queue));
    ck_assert_cl(clReleaseEvent(read));
    for (int i = 0; i < 3; i++)
        sem_wait(&report.arrived);
    ck_assert_uint_eq(report.statuses, 7);
    ck_assert_uint_eq(result, 4);
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    clSetUserEventStatus(gate, status);
}

TEST(a_callback_may_start_more_work)
{
    cl_mem dword = gpu_buffer(&(cl_uint){1}, 4);
    cl_event outer = gpu_user_event(), inner = gpu_user_event();
    cl_event first = launch(gpu()->queue, step_kernel(dword, 1), outer);
    cl_event second = launch(gpu()->queue, step_kernel(dword, 2), inner);

    ck_assert_cl(clSetEventCallback(first, CL_COMPLETE, open_gate, inner));
    ck_assert_cl(clReleaseEvent(first));
    ck_assert_cl(clSetUserEventStatus(outer, CL_COMPLETE));
    wait_and_release(second);
    ck_assert_uint_eq(first_dword(dword), 14);
}

TEST(polling_ends_without_a_flush)
{
    cl_event event = launch(gpu()->queue, step_kernel(gpu_buffer(NULL, 4), 1), NULL);
    cl_int status = CL_QUEUED;

    while (status > CL_COMPLETE)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL);
    ck_assert_int_eq(status, CL_COMPLETE);
    ck_assert_cl(clReleaseEvent(event));
}

TEST(profiling_times_are_in_order)
{
    cl_command_queue queue = gpu_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_mem dword = gpu_buffer(NULL, 4);
    cl_kernel kernel = step_kernel(dword, 1);
    cl_ulong previous_end = 0;
    cl_event events[300];

    for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
        if (i % 100 == 50)
            ck_assert_cl(clEnqueueFillBuffer(queue, dword, "x", 1, 0, 4, 0, NULL, &events[i]));
        else if (i % 100 == 20)
            ck_assert_cl(clEnqueueMarkerWithWaitList(queue, 0, NULL, &events[i]));
        else
            events[i] = launch(queue, kernel, NULL);
    }
    ck_assert_cl(clFinish(queue));

    for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
        cl_ulong times[4];

        for (int which = 0; which < 4; which++)
            times[which] =
                INFO(cl_ulong, clGetEventProfilingInfo, events[i], CL_PROFILING_COMMAND_QUEUED + which);
        ck_assert_msg(times[0] && times[0] <= times[1] && times[1] <= times[2] && times[2] <= times[3],
                      "event %zu", i);
        ck_assert_msg(previous_end <= times[2], "event %zu", i);
        previous_end = times[3];
        ck_assert_cl(clReleaseEvent(events[i]));
    }
}

TEST(there_is_no_profile_unless_asked_for)
{
    cl_event event;

    ck_assert_cl(clEnqueueMarkerWithWaitList(gpu()->queue, 0, NULL, &event));
    ck_assert_cl(clFinish(gpu()->queue));
    ck_assert_int_eq(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 0, NULL, NULL),
                     CL_PROFILING_INFO_NOT_AVAILABLE);
    ck_assert_cl(clReleaseEvent(event));
}
