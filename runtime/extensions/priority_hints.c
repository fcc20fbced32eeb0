/* cl_khr_priority_hints. The scheduler starts ready launches by their queue's priority, and hands that on to
 * i915. */
#include "runtime/queue/queue.h"

static cl_int set_up_queue(void *object, const struct property_list *properties)
{
    cl_command_queue queue = object;
    cl_properties hint = property_value(properties->items, CL_QUEUE_PRIORITY_KHR, 0);

    if (hint && queue->flags & CL_QUEUE_ON_DEVICE)
        return failure(CL_INVALID_QUEUE_PROPERTIES, "a queue on the device has no priority");

    /* Intel's driver takes any other value too. */
    if (hint == CL_QUEUE_PRIORITY_LOW_KHR)
        queue->priority = PRIORITY_LOW;
    else if (hint == CL_QUEUE_PRIORITY_HIGH_KHR)
        queue->priority = PRIORITY_HIGH;
    return CL_SUCCESS;
}

const struct extension cl_khr_priority_hints_extension = {
    .hooks[SUBJECT_QUEUE] = {.properties = (const cl_properties[]){CL_QUEUE_PRIORITY_KHR, 0},
                             .set_up = set_up_queue},
};
