/* The other party to sharing. Its jobs take no time, so whoever holds the lock runs them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/node/node.h"

enum { ALL_FLAGS = 2 * PARTNER_FENCE_OUT - 1 };

struct job {
    struct job *next;
    struct partner_job order;
    struct gem_object *object;
    struct fence awaited;
    struct point point;
    struct use *use;
    uint8_t *bytes_at_start; /* NULL until it has started. */
};

static struct job *jobs;

static const char *name_of(const struct job *job)
{
    return job->order.flags & PARTNER_WRITES ? "a decoder" : "an encoder";
}

static void start(struct job *job)
{
    const struct gem_object *object = job->object;

    aperture_merge(object);
    job->bytes_at_start = memcpy(sim_realloc(NULL, object->size), object->data, object->size);
}

/* No call tells of a plain store through a mapping, but its effect does. */
static void end(struct job *job)
{
    struct gem_object *object = job->object;
    const struct partner_job *order = &job->order;

    sharing_end(&object->sharing, job->use);
    aperture_merge(object);
    if (memcmp(job->bytes_at_start, object->data, object->size) != 0)
        sim_stop("a shared object is not synchronised: it was written while %s was using it", name_of(job));
    if (order->size && order->flags & PARTNER_WRITES)
        memcpy(object->data + order->offset, order->bytes, order->size);
    else if (order->size)
        memcpy(order->bytes, object->data + order->offset, order->size);

    point_complete(job->point);
    fence_clear(&job->awaited);
    gem_object_release(object);
    free(job->bytes_at_start);
    free(job);
}

/* A job depends only on earlier ones, so one pass is enough. */
bool partner_advance(void)
{
    bool has_ended_any = false;

    for (struct job **link = &jobs, *job; (job = *link);) {
        if (!job->bytes_at_start && fence_is_signalled(&job->awaited))
            start(job);
        if (job->bytes_at_start && point_is_demanded(job->point) && !(job->order.flags & PARTNER_HELD)) {
            *link = job->next;
            end(job);
            has_ended_any = true;
        } else {
            link = &job->next;
        }
    }
    return has_ended_any;
}

static void append(struct job *job)
{
    struct job **link = &jobs;

    while (*link)
        link = &(*link)->next;
    *link = job;
}

int partner_submit(struct gem_object *object, struct partner_job *order)
{
    bool is_write = order->flags & PARTNER_WRITES, is_implicit = !(order->flags & PARTNER_EXPLICIT);
    const struct fence *in_fence = order->flags & PARTNER_FENCE_IN ? sync_file_fence(order->in_fence) : NULL;

    if (order->flags & ~ALL_FLAGS || !gem_object_holds(object, order->offset, order->size) ||
        (order->flags & PARTNER_FENCE_IN && !in_fence))
        return EINVAL;
    if (order->size && !order->bytes)
        return EFAULT;

    struct job *job = sim_alloc(sizeof(*job));
    job->order = *order;
    job->object = gem_object_hold(object);
    job->point = timeline_extend(timeline_new(I915_ENGINE_CLASS_VIDEO));
    if (in_fence)
        fence_join(&job->awaited, in_fence);
    if (is_implicit)
        fence_join(&job->awaited, gem_implicit_fence(object, is_write));

    struct fence fence = fence_copy(&job->awaited);
    fence_add(&fence, job->point);
    if (is_implicit)
        gem_add_fence(object, &fence, is_write);
    job->use = sharing_begin(&object->sharing, (struct user){.name = name_of(job)}, job->point, &fence);
    *sharing_accesses(job->use) = is_write ? MEMORY_WRITTEN : MEMORY_READ;
    sharing_check(&object->sharing);
    append(job);
    queue_advance();

    int error = order->flags & PARTNER_FENCE_OUT ? sync_file_new(&fence, &order->out_fence) : 0;
    fence_clear(&fence);
    return error;
}

void partner_release(const struct gem_object *object)
{
    for (struct job *job = jobs; job; job = job->next) {
        if (job->object != object || !(job->order.flags & PARTNER_HELD))
            continue;
        job->order.flags &= ~PARTNER_HELD;
        fence_demand(&job->awaited);
        fence_demand(&(struct fence){.points = &job->point, .count = 1});
    }
    queue_advance();
}
