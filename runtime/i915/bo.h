/* Buffer objects: memory that the GPU sees. They are counted, and thread-safe. */
#pragma once

#include <stdatomic.h>
#include <sys/queue.h>

#include "runtime/i915/node.h"

enum bo_kind {
    BO_OWNED,        /* Pages that the driver mapped. */
    BO_USER_POINTER, /* The application's pages. */
    BO_IMPORTED,     /* A dma-buf, which other processes and devices may use too. */
};

enum access { ACCESS_READ, ACCESS_WRITE /* And read. */ };

struct relocation_list {
    struct drm_i915_gem_relocation_entry *items;
    uint32_t count, capacity;
};

struct bo {
    const struct i915_node *node;
    enum bo_kind kind;
    enum bo_zone zone;
    atomic_uint holds;
    uint32_t handle;
    unsigned generation; /* Of the process that made it. */
    bool is_recycled;    /* It holds what its last user left. Otherwise an owned one starts as zeros. */
    uint64_t address;    /* On a chip that needs relocations, it only tells the object from others. */
    uint64_t size;
    struct relocation_list relocations;

    /* An imported object has these only once it is mapped. */
    uint8_t *map;
    int dma_buf;
    bool is_map_read_only;

    /* While it awaits reuse. */
    TAILQ_ENTRY(bo) by_age;
    LIST_ENTRY(bo) by_size;
};

/* Each of these gives one hold; or NULL, and an errno. */
struct bo *bo_create(const struct i915_node *node, size_t size, enum bo_zone zone);

/* Takes in the whole pages around the application's memory. Fails if the GPU cannot write to them. */
struct bo *bo_wrap(const struct i915_node *node, void *memory, size_t size);

/* One dma-buf gives one object, as long as that is held. The descriptor stays the caller's. */
struct bo *bo_import(const struct i915_node *node, int dma_buf);

struct bo *bo_hold(struct bo *bo);
void bo_drop(struct bo *bo); /* May be NULL. The GPU must have finished with it before the last drop. */

/* Where the host sees the object; NULL if it cannot be mapped. Another device's dma-buf may allow only the
 * second. */
uint8_t *bo_map(struct bo *bo);
uint8_t *bo_map_for_reading(struct bo *bo);

/* These enclose each use of a map by the host. For an imported object they wait for other users, and keep the
 * processor's caches right for the given bytes. The driver's own batches must have ended. */
void bo_begin_host_access(const struct bo *bo, enum access access, uint64_t offset, uint64_t size);
void bo_end_host_access(const struct bo *bo, enum access access);

/* Has Linux clear a large owned object page by page, as it is used; i915 pins the new pages for the next
 * batch. False if the object is unchanged. */
bool bo_discard_pages(const struct bo *bo);

/* Owned objects are kept for reuse, up to a limit. This gives them back to the system, and says if there were
 * any. */
bool bo_drop_spares(void);

/* A place in an object, or near it. Without an object, the offset is the address. */
struct location {
    struct bo *bo;
    int64_t offset;
};

/* An address for a batch or a state comes from batch_set_address, not from here. */
static inline uint64_t location_address(struct location location)
{
    return location.bo ? location.bo->address + location.offset : (uint64_t)location.offset;
}

/* Whether so many bytes at the two places may be the same memory. */
bool locations_overlap(struct location first, uint64_t first_size, struct location second,
                       uint64_t second_size);
