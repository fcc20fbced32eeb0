/* An object's implicit fences, and the calls by which the processor waits for them and reaches the object. A
 * reader waits for the writers that have declared themselves, and a writer for everyone. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "sim/node/node.h"

struct host_access {
    struct use *use;
    struct point point;
};

const struct fence *gem_implicit_fence(const struct gem_object *object, bool is_write)
{
    return is_write ? &object->users : &object->writers;
}

void gem_add_fence(struct gem_object *object, const struct fence *fence, bool is_write)
{
    fence_join(&object->users, fence);
    if (is_write)
        fence_join(&object->writers, fence);
}

bool gem_wait_idle(struct gem_object *object, bool is_write, int64_t timeout_ns)
{
    bool is_idle = queue_wait(gem_implicit_fence(gem_object_hold(object), is_write), timeout_ns);

    if (is_idle)
        aperture_merge(object);
    gem_object_release(object);
    return is_idle;
}

struct host_access *gem_begin_host_access(struct gem_object *object, uint64_t client, bool is_write)
{
    struct host_access *access = sim_alloc(sizeof(*access));
    struct user user = {.name = "the processor", .client = client};

    access->point = timeline_extend(timeline_new(I915_ENGINE_CLASS_RENDER));
    access->use = sharing_begin(&object->sharing, user, access->point, &(struct fence){0});
    *sharing_accesses(access->use) = is_write ? MEMORY_WRITTEN : MEMORY_READ;
    sharing_check(&object->sharing);
    return access;
}

void gem_end_host_access(struct gem_object *object, struct host_access *access)
{
    point_complete(access->point);
    fence_observe(&(struct fence){.points = &access->point, .count = 1});
    sharing_end(&object->sharing, access->use);
    free(access);
}

/* Nothing tells when such an access ends, so it is taken to last no time. */
static void access_from_host(const struct node_file *file, struct gem_object *object, bool is_write)
{
    uint64_t client = file->client.number;

    gem_wait_idle(object, is_write, -1);
    host_cache_merge(object);
    if (gem_is_shared(object))
        gem_end_host_access(object, gem_begin_host_access(object, client, is_write));
}

int gem_set_domain(struct node_file *file, struct drm_i915_gem_set_domain *args)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (args->read_domains & ~(I915_GEM_DOMAIN_CPU | I915_GEM_DOMAIN_GTT | I915_GEM_DOMAIN_WC) ||
        (args->write_domain && args->write_domain != args->read_domains))
        return EINVAL;
    if (!args->read_domains)
        return 0;
    if (!object)
        return ENOENT;

    int error = gem_pin_pages(object);
    if (error)
        return error;

    access_from_host(file, gem_object_hold(object), args->write_domain);
    gem_object_release(object);
    return 0;
}

/* The object may be closed during the wait. */
static int copy_bytes(struct node_file *file, const struct drm_i915_gem_pwrite *args, bool is_write)
{
    struct gem_object *object = handles_get(&file->objects, args->handle);
    void *bytes = (void *)args->data_ptr;

    if (!args->size)
        return 0;
    if (!bytes)
        return EFAULT;
    if (!object)
        return ENOENT;
    if (!gem_object_holds(object, args->offset, args->size) || object->is_user_memory)
        return EINVAL;

    access_from_host(file, gem_object_hold(object), is_write);
    if (is_write)
        memcpy(object->data + args->offset, bytes, args->size);
    else
        memcpy(bytes, object->data + args->offset, args->size);
    gem_object_release(object);
    return 0;
}

int gem_pread(struct node_file *file, struct drm_i915_gem_pread *args)
{
    return copy_bytes(file, (struct drm_i915_gem_pwrite *)args, false);
}

int gem_pwrite(struct node_file *file, struct drm_i915_gem_pwrite *args)
{
    return copy_bytes(file, args, true);
}

/* It flushes only what is being displayed. */
int gem_finish_writes(struct node_file *file, struct drm_i915_gem_sw_finish *args)
{
    return handles_get(&file->objects, args->handle) ? 0 : ENOENT;
}

int gem_wait(struct node_file *file, struct drm_i915_gem_wait *args)
{
    struct gem_object *object = handles_get(&file->objects, args->bo_handle);
    uint64_t start = sim_nanoseconds();

    if (args->flags)
        return EINVAL;
    if (!object)
        return ENOENT;

    bool is_idle = gem_wait_idle(object, true, args->timeout_ns);
    if (args->timeout_ns > 0)
        args->timeout_ns -= MIN((uint64_t)args->timeout_ns, sim_nanoseconds() - start);
    return is_idle ? 0 : ETIME;
}

/* The high half has a bit for each class of engine that uses the object, and the low half the writer's class
 * plus one. */
int gem_busy(struct node_file *file, struct drm_i915_gem_busy *args)
{
    enum { USERS_SHIFT = 16 };
    struct gem_object *object = handles_get(&file->objects, args->handle);

    if (!object)
        return ENOENT;

    uint32_t users = fence_busy_classes(&object->users), writers = fence_busy_classes(&object->writers);
    args->busy = users << USERS_SHIFT | __builtin_ffs(writers);
    if (!writers)
        gem_wait_idle(object, !users, 0);
    queue_demand(&object->users);
    return 0;
}
