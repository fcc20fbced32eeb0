/* The render node: what i915 keeps for an open file. Handlers return 0 or an errno, as the kernel would. */
#pragma once

#include <i915_drm.h>
#include <sys/types.h>

#include "sim/node/faults.h"
#include "sim/streamer/streamer.h"

/* Numbers from 1 for the objects or contexts of a file. */
struct handles {
    void **items;
    uint32_t capacity, lowest_free;
};

uint32_t handles_add(struct handles *handles, void *item);
void *handles_get(const struct handles *handles, uint32_t handle); /* NULL for a bad handle. */
void *handles_remove(struct handles *handles, uint32_t handle);
void handles_free(struct handles *handles, void (*release)(void *item));

struct gem_object {
    unsigned references;
    uint8_t *data;
    uint64_t size;
    bool is_user_memory, has_mmap_offset;
    uint32_t tiling;
    uint64_t last_request; /* It is busy until this one is complete. */
    uint64_t last_listing; /* Finds an object that is listed twice in a submission. */
};

struct gem_context {
    unsigned references;
    uint64_t parameters[I915_CONTEXT_PARAM_PERSISTENCE + 1];
    struct streamer_state state;
    uint32_t hangs;
    bool is_banned;
};

struct node_file {
    struct handles objects, contexts;
    struct gem_context *default_context;
    enum driver driver; /* The one that opened it. */
    bool is_foreign;    /* Another vendor's GPU, which only tells its name. */
    bool was_interrupted;
};

/* One lock guards every file and the queue. All that follows needs it held. */
void node_lock(void);
void node_unlock(void);

struct node_file *node_open(bool is_foreign, enum driver driver);
void node_close(struct node_file *file);
int node_ioctl(struct node_file *file, unsigned long request, void *argument);

/* Maps an object by the offset that DRM_IOCTL_I915_GEM_MMAP_OFFSET gave. `address` is in and out. */
int node_mmap(struct node_file *file, void **address, size_t size, int protection, int flags, off_t offset);

void gem_object_release(void *item);
int gem_pin_pages(const struct gem_object *object);
int gem_create(struct node_file *file, struct drm_i915_gem_create *args);
int gem_userptr(struct node_file *file, struct drm_i915_gem_userptr *args);
int gem_close(struct node_file *file, struct drm_gem_close *args);
int gem_mmap(struct node_file *file, struct drm_i915_gem_mmap *args);
int gem_mmap_offset(struct node_file *file, struct drm_i915_gem_mmap_offset *args);
int gem_set_tiling(struct node_file *file, struct drm_i915_gem_set_tiling *args);
int gem_get_tiling(struct node_file *file, struct drm_i915_gem_get_tiling *args);
int gem_set_domain(struct node_file *file, struct drm_i915_gem_set_domain *args);
int gem_wait(struct node_file *file, struct drm_i915_gem_wait *args);
int gem_busy(struct node_file *file, struct drm_i915_gem_busy *args);
int gem_execbuffer(struct node_file *file, struct drm_i915_gem_execbuffer2 *args);

struct gem_context *context_new(void);
struct gem_context *context_find(const struct node_file *file, uint32_t id);
void context_release(void *context);
void context_reset(struct gem_context *context);
int context_create(struct node_file *file, struct drm_i915_gem_context_create_ext *args);
int context_destroy(struct node_file *file, struct drm_i915_gem_context_destroy *args);
int context_get_parameter(struct node_file *file, struct drm_i915_gem_context_param *args);
int context_set_parameter(struct node_file *file, struct drm_i915_gem_context_param *args);
int context_reset_stats(struct node_file *file, struct drm_i915_reset_stats *args);

int describe_version(struct node_file *file, struct drm_version *args);
int describe_parameter(struct node_file *file, struct drm_i915_getparam *args);
int describe_items(struct node_file *file, struct drm_i915_query *args);
int describe_register(struct node_file *file, struct drm_i915_reg_read *args);

/* A submitted batch. It holds a reference to its context and to each object. */
struct request {
    struct request *next;
    struct gem_context *context;
    struct gem_object **objects; /* As many as the batch has mappings. */
    struct batch batch;
};

void request_free(struct request *request);

/* Requests run in order, on a thread of their own. Returns the request's number, which counts from 1. */
uint64_t queue_submit(struct request *request);

/* Gives up the lock while it waits. A negative timeout is none. Returns whether the request is complete. */
bool queue_wait(uint64_t number, int64_t timeout_ns);
