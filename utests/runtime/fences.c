/* Commands that wait for fences of other drivers. An eventfd polls as a sync file does, and signals when we
 * say. */
#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "runtime/queue/queue.h"
#include "utests/runtime/helpers.h"

static struct pollfd new_fence(void)
{
    return (struct pollfd){.fd = eventfd(0, 0), .events = POLLIN};
}

static void signal_and_close(struct pollfd fence)
{
    ck_assert_int_eq(eventfd_write(fence.fd, 1), 0);
    close(fence.fd);
}

static cl_event enqueue_fenced(cl_command_queue queue, const struct pollfd *fences, unsigned count,
                               cl_event after)
{
    cl_event event;
    struct enqueue request = {
        .queue = queue,
        .type = CL_COMMAND_MARKER,
        .wait_count = after ? 1 : 0,
        .wait_list = &after,
        .event = &event,
        .fences = fences,
        .fence_count = count,
    };

    ck_assert_cl(enqueue_submit(&request, NULL));
    return event;
}

TEST(a_fence_holds_up_its_queue_and_no_other)
{
    struct pollfd fences[] = {new_fence(), new_fence()};
    cl_mem buffer = gpu_buffer(&(cl_uint){1}, 4);
    cl_command_queue queue = gpu_queue(0);
    cl_event fenced = enqueue_fenced(queue, fences, ARRAY_SIZE(fences), NULL);

    ck_assert_cl(clEnqueueTask(queue, step_kernel(buffer, 2), NO_EVENTS));
    ck_assert_cl(clFlush(queue));
    signal_and_close(fences[1]);
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(1));
    ck_assert_uint_eq(first_dword(buffer), 4);
    ck_assert_int_eq(status_of(fenced), CL_QUEUED);

    signal_and_close(fences[0]);
    ck_assert_cl(clFinish(queue));
    ck_assert_uint_eq(first_dword(buffer), 14);
    ck_assert_cl(clReleaseEvent(fenced));
}

TEST(a_signalled_fence_costs_no_wait)
{
    struct pollfd fence = {.fd = eventfd(1, 0), .events = POLLIN};
    cl_event event = enqueue_fenced(gpu()->queue, &fence, 1, NULL);

    ck_assert_int_eq(status_of(event), CL_COMPLETE);
    ck_assert_cl(clReleaseEvent(event));
    close(fence.fd);
}

TEST(a_command_that_has_failed_does_not_wait_for_its_fence)
{
    struct pollfd fence = new_fence();
    cl_event gate = gpu_user_event();
    cl_event event = enqueue_fenced(gpu()->queue, &fence, 1, gate);

    ck_assert_cl(clSetUserEventStatus(gate, CL_INVALID_VALUE));
    ck_assert_int_eq(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_cl(clReleaseEvent(event));
    close(fence.fd);
}

static int count_descriptors(void)
{
    int count = 0;

    for (int fd = 0; fd < FD_SETSIZE; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            count++;
    return count;
}

TEST(many_commands_end_in_the_order_of_their_fences_and_leave_no_descriptor)
{
    enum { COUNT = 300 };
    cl_command_queue queue = gpu_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = gpu_user_event(), events[COUNT];
    struct pollfd fences[COUNT];
    int before = count_descriptors();

    for (int i = 0; i < COUNT; i++) {
        fences[i] = new_fence();
        events[i] = enqueue_fenced(queue, &fences[i], 1, gate);
    }
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    for (int i = COUNT - 1; i >= 0; i--) {
        ck_assert_int_eq(status_of(events[i]), CL_QUEUED);
        signal_and_close(fences[i]);
        ck_assert_cl(clWaitForEvents(1, &events[i]));
        ck_assert_cl(clReleaseEvent(events[i]));
    }
    ck_assert_int_eq(count_descriptors(), before + 1); /* That of the thread that polls. */
}
