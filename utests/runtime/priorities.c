/* The priorities of queues, in the scheduler and in i915. */
#include <xf86drm.h>

#include "runtime/queue/stages.h"
#include "utests/runtime/helpers.h"

static cl_command_queue new_queue(cl_queue_priority_khr priority)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PRIORITY_KHR, priority, 0};
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(gpu()->context, gpu()->device, properties, &status);

    ck_assert_cl(status);
    return queue;
}

TEST(launches_that_are_ready_together_start_by_priority)
{
    static const cl_queue_priority_khr priorities[] = {CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PRIORITY_MED_KHR,
                                                       CL_QUEUE_PRIORITY_HIGH_KHR};
    cl_mem buffer = gpu_buffer(&(cl_uint){0}, 4);
    cl_event gate = gpu_user_event(), events[ARRAY_SIZE(priorities)];

    for (unsigned i = 0; i < ARRAY_SIZE(priorities); i++) {
        cl_command_queue queue = new_queue(priorities[i]);

        ck_assert_cl(clEnqueueTask(queue, step_kernel(buffer, i), 1, &gate, &events[i]));
        ck_assert_cl(clReleaseCommandQueue(queue));
    }
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(ARRAY_SIZE(events), events));
    ck_assert_uint_eq(first_dword(buffer), (2 * 3 + 1) * 3 + 0);
    for (unsigned i = 0; i < ARRAY_SIZE(events); i++)
        ck_assert_cl(clReleaseEvent(events[i]));
}

static int64_t i915_priority_after_launch(cl_queue_priority_khr priority)
{
    const struct stream *stream = &gpu()->context->scheduler->stream;
    struct drm_i915_gem_context_param parameter = {.ctx_id = stream->context,
                                                   .param = I915_CONTEXT_PARAM_PRIORITY};
    cl_command_queue queue = new_queue(priority);

    ck_assert_cl(clEnqueueTask(queue, step_kernel(gpu_buffer(NULL, 4), 1), NO_EVENTS));
    ck_assert_cl(clFinish(queue));
    ck_assert_cl(clReleaseCommandQueue(queue));
    ck_assert_int_eq(drmIoctl(stream->node->fd, DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM, &parameter), 0);
    return (int64_t)parameter.value;
}

/* The simulated process lacks CAP_SYS_NICE. */
TEST(a_batch_has_its_queues_priority_as_far_as_i915_allows)
{
    ck_assert_int_lt(i915_priority_after_launch(CL_QUEUE_PRIORITY_LOW_KHR), 0);
    ck_assert_int_eq(i915_priority_after_launch(CL_QUEUE_PRIORITY_MED_KHR), 0);
    ck_assert_int_lt(i915_priority_after_launch(CL_QUEUE_PRIORITY_LOW_KHR), 0);
    ck_assert_int_eq(i915_priority_after_launch(CL_QUEUE_PRIORITY_HIGH_KHR), 0);
}

TEST(a_queue_on_the_device_takes_no_priority)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                              CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, 0};

    assert_not_created(clCreateCommandQueueWithProperties(gpu()->context, gpu()->device, properties, &status),
                       CL_INVALID_QUEUE_PROPERTIES);
}
