/* Acquiring and releasing. An object changes hands when the command is enqueued, not when it runs.
 *
 * A second acquire is an error on the queue that made the last one. From another queue it is counted, as
 * Intel's driver counts all of them: each of OpenVINO's streams acquires the input that they share. */
#include "runtime/queue/scheduler.h"
#include "runtime/sharing/sharing.h"

bool sharing_synchronises(cl_context context)
{
    return !property_value(context->properties.items, CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
}

static struct origin *origin_of(cl_mem mem, const struct sharing_api *api)
{
    return (struct origin *)mem_sharing(mem, &api->class);
}

static cl_int check_objects(cl_context context, const struct sharing_api *api, cl_uint count,
                            const cl_mem *objects)
{
    if (!count != !objects)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(objects[i], &mem_class))
            return CL_INVALID_MEM_OBJECT;
        if (!origin_of(objects[i], api))
            return context_report(context, api->foreign_object, "object %u does not come from %s", i,
                                  api->class.name);
        if (objects[i]->context != context)
            return context_report(context, CL_INVALID_CONTEXT, "object %u belongs to another context", i);
    }
    return CL_SUCCESS;
}

/* These two change all of the objects or none, and return whether they could. */
static bool take(cl_command_queue queue, const struct sharing_api *api, cl_uint count, const cl_mem *objects)
{
    bool is_free = true;

    pthread_mutex_lock(&queue->context->lock);
    for (cl_uint i = 0; api->already_acquired && i < count; i++)
        is_free &= origin_of(objects[i], api)->last_acquirer != queue;
    for (cl_uint i = 0; is_free && i < count; i++) {
        struct origin *origin = origin_of(objects[i], api);

        origin->acquisitions = api->already_acquired ? origin->acquisitions + 1 : 1;
        origin->last_acquirer = queue;
        origin->sharing.is_acquired = true;
    }
    pthread_mutex_unlock(&queue->context->lock);
    return is_free;
}

static bool give_back(cl_command_queue queue, const struct sharing_api *api, cl_uint count,
                      const cl_mem *objects)
{
    bool is_held = true;

    pthread_mutex_lock(&queue->context->lock);
    for (cl_uint i = 0; api->class.not_acquired && i < count; i++)
        is_held &= origin_of(objects[i], api)->acquisitions > 0;
    for (cl_uint i = 0; is_held && i < count; i++) {
        struct origin *origin = origin_of(objects[i], api);

        if (origin->acquisitions)
            origin->acquisitions--;
        if (!origin->acquisitions || origin->last_acquirer == queue)
            origin->last_acquirer = NULL;
        origin->sharing.is_acquired = origin->acquisitions > 0 || origin->is_always_usable;
    }
    pthread_mutex_unlock(&queue->context->lock);
    return is_held;
}

cl_int enqueue_acquire(const struct enqueue *request, const struct sharing_api *api, cl_uint count,
                       const cl_mem *objects)
{
    cl_context context = request->queue->context;
    cl_int status = check_objects(context, api, count, objects);

    if (status)
        return status;
    if (!take(request->queue, api, count, objects))
        return context_report(context, api->already_acquired, "an object from %s is acquired already",
                              api->class.name);
    if (api->synchronise)
        status = api->synchronise(context, count, objects);
    if (!status)
        status = enqueue_submit(request, NULL);
    if (status)
        give_back(request->queue, api, count, objects);
    return status;
}

cl_int enqueue_release(const struct enqueue *request, const struct sharing_api *api, cl_uint count,
                       const cl_mem *objects)
{
    cl_context context = request->queue->context;
    cl_int status = check_objects(context, api, count, objects);
    struct enqueue command = *request;

    if (status)
        return status;
    if (!give_back(request->queue, api, count, objects))
        return context_report(context, api->class.not_acquired, "an object from %s is not acquired",
                              api->class.name);
    command.blocking = false;
    status = enqueue_submit(&command, NULL);
    if (status || !request->blocking || !count)
        return status;

    /* A caller that has been given an event finds a failure there. */
    status = scheduler_finish(request->queue);
    return request->event ? CL_SUCCESS : status;
}
