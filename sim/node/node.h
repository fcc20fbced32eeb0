/* The render node: what i915 keeps for an open file. Handlers return 0 or an errno, as the kernel would. */
#pragma once

#include <i915_drm.h>
#include <sys/types.h>

#include "hw/formats.h"
#include "sim/faults.h"
#include "sim/node/partner.h"
#include "sim/node/sharing.h"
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
void *handles_get(const struct handles *handles, uint32_t handle);      /* NULL for a bad handle. */
uint32_t handles_find(const struct handles *handles, const void *item); /* Or zero. */
void *handles_remove(struct handles *handles, uint32_t handle);
void handles_free(struct handles *handles, void (*release)(void *item)); /* `release` may be NULL. */

/* Who has opened a node. */
struct client {
    uint64_t number;    /* No other has it. */
    enum driver driver; /* The library that opened it, or else that made a context. */
};

struct gem_object {
    unsigned references, handles;
    uint32_t serial;
    uint8_t *data;
    uint64_t size;
    bool is_user_memory, has_mmap_offset, was_submitted;
    pid_t process; /* Whose user memory it is. */
    uint32_t tiling, stride, caching;
    uint8_t *aperture, *host_cache; /* Its views, once they have been mapped. */
    uint64_t creator;               /* A client. */
    bool is_foreign;                /* Another device is taken to have made it. */
    struct fence writers, users;    /* Its implicit fences: of those that said they write, and of all. */
    uint64_t last_listing;          /* Finds an object that is listed twice in a submission. */
    uint64_t address;               /* Where it was last placed, unless by the driver. Zero if nowhere. */

    struct {
        uint64_t inode; /* Zero until it has been exported. */
        bool is_writable;
        struct host_access *access; /* Between the two calls of DMA_BUF_IOCTL_SYNC. */
    } dma_buf;
    struct sharing sharing;
};

/* An entry of a context's map of engines. Each has its own state, and runs its requests in order. */
struct context_engine {
    uint16_t class;
    uint32_t timeline;
    struct fence last_request;
    struct streamer_state state;
};

struct gem_context {
    unsigned references;
    uint64_t parameters[I915_CONTEXT_PARAM_PERSISTENCE + 1];
    struct context_engine *engines;
    unsigned engine_count;
    bool has_engine_map, was_used;
    uint32_t hangs, innocent_resets;
    bool is_banned;
};

struct node_file {
    struct handles objects, contexts, sync_objects, address_spaces;
    struct gem_context *default_context;
    struct client client;
    bool is_foreign; /* Another vendor's GPU, which only tells its name. */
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

/* The arguments of mmap. `address` is in and out. */
struct map_request {
    void *address;
    size_t size;
    int protection, flags;
    off_t offset;
};

/* Maps an object by the offset that DRM_IOCTL_I915_GEM_MMAP_OFFSET gave. */
int node_mmap(struct node_file *file, struct map_request *request);

/* The processor's accesses through it count as its exporter's. */
struct dma_buf {
    struct gem_object *object;
    struct client exporter;
};

/* What a descriptor of the application stands for. It holds a reference to that. */
enum descriptor_kind { DESCRIPTOR_NODE, DESCRIPTOR_DMA_BUF, DESCRIPTOR_SYNC_FILE, DESCRIPTOR_SYNC_OBJECT };

struct descriptor {
    struct descriptor *next;
    enum descriptor_kind kind;
    ino_t inode;
    int own_end;
    bool is_readable;
    union {
        struct node_file *file;
        struct dma_buf dma_buf;
        struct fence fence;
        struct sync_object *sync_object;
    };
};

/* The caller fills in what it stands for. `flags` may have O_CLOEXEC. NULL, with errno, on failure. */
struct descriptor *descriptor_new(enum descriptor_kind kind, int flags, int *number);
struct descriptor *descriptor_find(int number, enum descriptor_kind kind); /* Or NULL. */
void descriptors_forget_closed(void);
void descriptors_signal(void); /* Makes the sync files readable whose fences are signalled. */

/* These two are called without the lock. The first takes it, unless it returns NULL. The second is false
 * while all descriptors are nodes. */
struct descriptor *descriptor_lock(int number);
bool descriptors_are_exported(void);

enum gen_tiling gem_tiling(const struct gem_object *object);

/* The pages for a mapping through the aperture, or for a cached one. NULL for lack of memory. */
uint8_t *aperture_open(struct gem_object *object);
uint8_t *host_cache_open(struct gem_object *object, struct client client);
void aperture_merge(
    const struct gem_object *object); /* Whenever the object is submitted, awaited or mapped. */
void host_cache_merge(const struct gem_object *object); /* Only when the processor announces an access. */
void views_free(struct gem_object *object);

static inline struct gem_object *gem_object_hold(struct gem_object *object)
{
    object->references++;
    return object;
}

static inline bool gem_object_holds(const struct gem_object *object, uint64_t offset, uint64_t size)
{
    return mapping_holds(&(struct mapping){.size = object->size}, offset, size);
}

static inline bool gem_is_shared(const struct gem_object *object)
{
    return object->dma_buf.inode;
}

void *gem_allocate_pages(uint64_t size); /* Or NULL. */
int gem_map_pages(void *pages, struct map_request *request);
void gem_object_release(struct gem_object *object);
uint32_t gem_add_handle(struct node_file *file, struct gem_object *object);
void gem_handle_release(void *object);
int gem_pin_pages(const struct gem_object *object);
int gem_create(struct node_file *file, struct drm_i915_gem_create *args);
int gem_userptr(struct node_file *file, struct drm_i915_gem_userptr *args);
int gem_close(struct node_file *file, struct drm_gem_close *args);
int gem_mmap(struct node_file *file, struct drm_i915_gem_mmap *args);
int gem_mmap_offset(struct node_file *file, struct drm_i915_gem_mmap_offset *args);
int gem_set_tiling(struct node_file *file, struct drm_i915_gem_set_tiling *args);
int gem_get_tiling(struct node_file *file, struct drm_i915_gem_get_tiling *args);
int gem_advise(struct node_file *file, struct drm_i915_gem_madvise *args);
int gem_set_caching(struct node_file *file, struct drm_i915_gem_caching *args);
int gem_get_caching(struct node_file *file, struct drm_i915_gem_caching *args);
int gem_execbuffer(struct node_file *file, struct drm_i915_gem_execbuffer2 *args);

/* What a reader or a writer has to wait for, and how each makes others wait. */
const struct fence *gem_implicit_fence(const struct gem_object *object, bool is_write);
void gem_add_fence(struct gem_object *object, const struct fence *fence, bool is_write);
bool gem_wait_idle(struct gem_object *object, bool is_write, int64_t timeout_ns); /* As queue_wait. */

/* The processor's use of a shared object. */
struct host_access *gem_begin_host_access(struct gem_object *object, uint64_t client, bool is_write);
void gem_end_host_access(struct gem_object *object, struct host_access *access);

int gem_set_domain(struct node_file *file, struct drm_i915_gem_set_domain *args);
int gem_wait(struct node_file *file, struct drm_i915_gem_wait *args);
int gem_busy(struct node_file *file, struct drm_i915_gem_busy *args);
int gem_pread(struct node_file *file, struct drm_i915_gem_pread *args);
int gem_pwrite(struct node_file *file, struct drm_i915_gem_pwrite *args);
int gem_finish_writes(struct node_file *file, struct drm_i915_gem_sw_finish *args);

int prime_export(struct node_file *file, struct drm_prime_handle *args);
int prime_import(struct node_file *file, struct drm_prime_handle *args);
int dma_buf_ioctl(struct dma_buf dma_buf, unsigned request, void *argument);
int dma_buf_mmap(struct dma_buf dma_buf, struct map_request *request);
void dma_buf_end_access(struct gem_object *object);

int partner_submit(struct gem_object *object, struct partner_job *order);
void partner_release(const struct gem_object *object);
bool partner_advance(void); /* Returns whether a job has ended. */

int sync_file_new(const struct fence *fence, int *number);
const struct fence *sync_file_fence(int number); /* NULL for any other descriptor. */
int sync_file_ioctl(const struct fence *fence, unsigned request, void *argument);

struct gem_context *context_new(void);
struct gem_context *context_find(const struct node_file *file, uint32_t id);

/* The engine that a submission's flags name, or NULL. Stops the simulator for any but the render engine. */
struct context_engine *context_select_engine(struct gem_context *context, unsigned ring);
void context_release(void *context);
void context_reset(struct gem_context *context, bool is_guilty);
int context_create(struct node_file *file, struct drm_i915_gem_context_create_ext *args);
int context_destroy(struct node_file *file, struct drm_i915_gem_context_destroy *args);
int context_get_parameter(struct node_file *file, struct drm_i915_gem_context_param *args);
int context_set_parameter(struct node_file *file, struct drm_i915_gem_context_param *args);
int context_create_space(struct node_file *file, struct drm_i915_gem_vm_control *args);
int context_destroy_space(struct node_file *file, struct drm_i915_gem_vm_control *args);
int context_reset_stats(struct node_file *file, struct drm_i915_reset_stats *args);

void sync_release(void *item);
int sync_export(struct node_file *file, struct drm_syncobj_handle *args);
int sync_import(struct node_file *file, struct drm_syncobj_handle *args);
int sync_create(struct node_file *file, struct drm_syncobj_create *args);
int sync_destroy(struct node_file *file, struct drm_syncobj_destroy *args);
int sync_reset(struct node_file *file, struct drm_syncobj_array *args);
int sync_signal(struct node_file *file, struct drm_syncobj_array *args);
int sync_wait(struct node_file *file, struct drm_syncobj_wait *args);

/* The array of fences of a submission: before it is made, and once its request has a fence. */
int sync_await_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args,
                      struct fence *awaited);
void sync_attach_fences(const struct node_file *file, const struct drm_i915_gem_execbuffer2 *args,
                        const struct fence *fence);

/* The chip is said to have one engine of each class below this. */
enum { ENGINE_CLASSES = I915_ENGINE_CLASS_VIDEO_ENHANCE + 1 };
enum { PCI_REVISION = 6 };
uint16_t describe_pci_id(void);
int describe_capability(struct node_file *file, struct drm_get_cap *args);
int describe_aperture(struct node_file *file, struct drm_i915_gem_get_aperture *args);
int describe_version(struct node_file *file, struct drm_version *args);
int describe_parameter(struct node_file *file, struct drm_i915_getparam *args);
int describe_items(struct node_file *file, struct drm_i915_query *args);
int describe_register(struct node_file *file, struct drm_i915_reg_read *args);

struct listed_object {
    struct gem_object *object;
    bool is_written, is_async; /* As the submission says. */
    uint64_t address;
    struct use *use; /* If it is shared. */
};

/* A submitted batch. It holds a reference to its context and to each object. */
struct request {
    struct request *next;
    struct gem_context *context;
    struct context_engine *engine;
    struct listed_object *objects; /* As many as the batch has mappings. */
    struct fence awaited;
    struct point point;
    bool polls_memory; /* As in struct user. */
    struct batch batch;
    bool is_innocent; /* If it hangs, another context is to blame. */
};

void request_free(struct request *request);

static inline uint64_t address_limit(const struct drm_i915_gem_exec_object2 *entry)
{
    bool is_wide = entry->flags & EXEC_OBJECT_SUPPORTS_48B_ADDRESS;

    return UINT64_C(1) << MIN(sim_options()->device->address_bits, is_wide ? GEN_ADDRESS_BITS : 32);
}

/* i915 schedules only where each context has an address space, and a ring, of its own. */
static inline bool node_has_scheduler(void)
{
    return !sim_options()->device->needs_relocations;
}

/* Does as i915's command parser does with `bytes` of commands, and notes in the batch whether they are
 * trusted. */
int parse_batch(struct batch *batch, const uint32_t *commands, uint32_t bytes);

/* Gives an address to each object that is not pinned, and patches the relocations. The request's mappings
 * must be in the order of the submission's entries. May give up the lock. */
int relocate_objects(struct request *request, const struct drm_i915_gem_execbuffer2 *args);

/* Requests run on a thread of their own, the oldest first of those that have nothing left to wait for. */
void queue_submit(struct request *request);

/* Lets all go on that a change of fences has freed. */
void queue_advance(void);
void queue_demand(const struct fence *fence);

/* A wait of the host. Gives up the lock meanwhile, unless the timeout is zero; a negative one is none.
 * Returns whether the fence is signalled. */
bool queue_wait(const struct fence *fence, int64_t timeout_ns);

/* Gives up the lock until a request completes, or queue_wake is called. Returns false at the deadline. */
bool queue_sleep(uint64_t deadline_ns);
void queue_wake(void);
