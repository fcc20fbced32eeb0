/* The render node: what i915 keeps for an open file. Handlers return 0 or an errno, as the kernel would. */
#pragma once

#include <i915_drm.h>
#include <sys/types.h>

#include "sim/node/faults.h"
#include "sim/streamer/streamer.h"

/* Numbers from 1 for the objects, contexts or sync objects of a file. */
struct handles {
    void **items;
    _Atomic pid_t *creators; /* Zero for a free number. Forked processes share these, as they do the file. */
    pid_t *known_creators;   /* Of the items that this process has. */
    uint32_t capacity, lowest_free;
};

void handles_init(struct handles *handles);
uint32_t handles_add(struct handles *handles, void *item);
void *handles_get(const struct handles *handles, uint32_t handle); /* NULL for a bad handle. */
void *handles_remove(struct handles *handles, uint32_t handle);
void handles_free(struct handles *handles, void (*release)(void *item));

struct gem_object {
    unsigned references;
    uint8_t *data;
    uint64_t size;
    bool is_user_memory, has_mmap_offset;
    pid_t process; /* Whose user memory it is. */
    uint32_t tiling, stride;
    uint8_t *untiled; /* The view through the aperture, once it has been mapped. */
    bool is_untiled_newer;
    bool maps_aperture;    /* Its mmap offset was last asked for as one of the aperture. */
    uint64_t last_request; /* It is busy until this one is complete. */
    uint64_t last_listing; /* Finds an object that is listed twice in a submission. */
    uint64_t address;      /* Where it was last placed, unless by the driver. Zero if nowhere. */
};

struct gem_context {
    unsigned references;
    uint64_t parameters[I915_CONTEXT_PARAM_PERSISTENCE + 1];
    struct streamer_state state;
    uint32_t hangs, innocent_resets;
    bool is_banned;
};

struct node_file {
    struct handles objects, contexts, sync_objects;
    struct gem_context *default_context;
    enum driver driver; /* The one that opened it. */
    bool is_foreign;    /* Another vendor's GPU, which only tells its name. */
    bool was_interrupted;
    unsigned destroyed_bans; /* Banned contexts that are gone. */
};

/* One lock guards every file and the queue. All that follows needs it held. */
void node_lock(void);
void node_unlock(void);

pid_t node_process(void);

struct node_file *node_open(bool is_foreign, enum driver driver);
void node_close(struct node_file *file);
int node_ioctl(struct node_file *file, unsigned long request, void *argument);

/* Maps an object by the offset that DRM_IOCTL_I915_GEM_MMAP_OFFSET gave. `address` is in and out. */
int node_mmap(struct node_file *file, void **address, size_t size, int protection, int flags, off_t offset);

/* For a tiled object. Opening waits for the GPU, and returns the object's rows, in order; or NULL for lack of
 * memory. Whatever else then touches the object must close the aperture first. */
uint8_t *aperture_open(struct gem_object *object);
void aperture_close(struct gem_object *object);

void *gem_allocate_pages(uint64_t size); /* Or NULL. */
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
int gem_pread(struct node_file *file, struct drm_i915_gem_pread *args);
int gem_pwrite(struct node_file *file, struct drm_i915_gem_pwrite *args);
int gem_finish_writes(struct node_file *file, struct drm_i915_gem_sw_finish *args);
int gem_advise(struct node_file *file, struct drm_i915_gem_madvise *args);
int gem_set_caching(struct node_file *file, struct drm_i915_gem_caching *args);
int gem_execbuffer(struct node_file *file, struct drm_i915_gem_execbuffer2 *args);

struct gem_context *context_new(void);
struct gem_context *context_find(const struct node_file *file, uint32_t id);
void context_release(void *context);
void context_reset(struct gem_context *context, bool is_guilty);
int context_create(struct node_file *file, struct drm_i915_gem_context_create_ext *args);
int context_destroy(struct node_file *file, struct drm_i915_gem_context_destroy *args);
int context_get_parameter(struct node_file *file, struct drm_i915_gem_context_param *args);
int context_set_parameter(struct node_file *file, struct drm_i915_gem_context_param *args);
int context_reset_stats(struct node_file *file, struct drm_i915_reset_stats *args);

int sync_create(struct node_file *file, struct drm_syncobj_create *args);
int sync_destroy(struct node_file *file, struct drm_syncobj_destroy *args);
int sync_reset(struct node_file *file, struct drm_syncobj_array *args);
int sync_signal(struct node_file *file, struct drm_syncobj_array *args);
int sync_wait(struct node_file *file, struct drm_syncobj_wait *args);

/* The array of fences of a submission: before it is made, and once its request has a number. */
int sync_check_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args);
void sync_attach_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args,
                        uint64_t request);

enum { PCI_VENDOR_INTEL = 0x8086, PCI_REVISION = 6 };
uint16_t describe_pci_id(void);
int describe_capability(struct node_file *file, struct drm_get_cap *args);
int describe_aperture(struct node_file *file, struct drm_i915_gem_get_aperture *args);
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
    bool is_innocent; /* If it hangs, another context is to blame. */
};

void request_free(struct request *request);

static inline uint64_t address_limit(const struct drm_i915_gem_exec_object2 *entry)
{
    bool is_wide = entry->flags & EXEC_OBJECT_SUPPORTS_48B_ADDRESS;

    return UINT64_C(1) << (is_wide ? sim_options()->device->address_bits : 32);
}

/* Gives an address to each object that is not pinned, and patches the relocations. The request's mappings
 * must be in the order of the submission's entries. May give up the lock. */
int relocate_objects(struct request *request, const struct drm_i915_gem_execbuffer2 *args);

/* Requests run in order, on a thread of their own. Returns the request's number, which counts from 1. */
uint64_t queue_submit(struct request *request);

/* Gives up the lock while it waits. A negative timeout is none. Returns whether the request is complete. */
bool queue_wait(uint64_t number, int64_t timeout_ns);

/* Gives up the lock until a request completes, or queue_wake is called. Returns false at the deadline. */
bool queue_sleep(uint64_t deadline_ns);
void queue_wake(void);
