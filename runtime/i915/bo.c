#include "runtime/i915/bo.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "hw/commands.h"

#define DATA_BASE (2 * BO_CODE_BASE)

/* Linux maps memory far above this, yet below the addresses that i915 wants sign-extended. */
#define SHARED_BASE (UINT64_C(1) << 44)

enum { MAX_CACHED_OBJECT_BYTES = 1 << 20, MAX_CACHE_BYTES = 16 << 20, HUGE_PAGE_BYTES = 2 << 20 };

/* A range of addresses that is free for reuse, perhaps with its object still in it. */
struct spare {
    struct spare *next;
    struct bo bo;
};

/* Addresses are plentiful, so ranges come in powers of two, each size with its own lists. */
static struct {
    pthread_mutex_t lock;
    uint64_t unused_from[BO_ZONE_COUNT];
    struct spare *ranges[BO_ZONE_COUNT][GEN_ADDRESS_BITS], *objects[BO_ZONE_COUNT][GEN_ADDRESS_BITS];
    uint64_t cached_bytes;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .unused_from = {BO_CODE_BASE, DATA_BASE}};

static enum bo_zone zone_of(const struct bo *bo)
{
    return bo->address < DATA_BASE ? BO_ZONE_CODE : bo->address < SHARED_BASE ? BO_ZONE_DATA : BO_ZONE_SHARED;
}

static bool pop_spare(struct spare **list, struct bo *bo)
{
    struct spare *spare = *list;

    if (!spare)
        return false;
    *bo = spare->bo;
    *list = spare->next;
    free(spare);
    return true;
}

static bool push_spare(struct spare **list, const struct bo *bo)
{
    struct spare *spare = malloc(sizeof(*spare));

    if (!spare)
        return false;
    *spare = (struct spare){*list, *bo};
    spare->bo.listed_in = 0;
    spare->bo.is_recycled = true;
    *list = spare;
    return true;
}

/* Returns 0 when the zone is full. */
static uint64_t take_range(const struct i915_node *node, uint64_t size, enum bo_zone zone)
{
    uint64_t end = MIN(zone == BO_ZONE_CODE ? DATA_BASE : SHARED_BASE, node->address_space_bytes);
    unsigned order = log2_ceil(size);
    struct bo range = {0};

    pthread_mutex_lock(&pool.lock);
    if (!pop_spare(&pool.ranges[zone][order], &range) &&
        pool.unused_from[zone] + (UINT64_C(1) << order) < end) {
        range.address = pool.unused_from[zone];
        pool.unused_from[zone] += UINT64_C(1) << order;
    }
    pthread_mutex_unlock(&pool.lock);
    return range.address;
}

static uint64_t shared_range(const struct i915_node *node, uint64_t address, uint64_t size)
{
    return address >= SHARED_BASE && address + size <= node->address_space_bytes ? address : 0;
}

static void return_range(const struct bo *bo)
{
    if (zone_of(bo) == BO_ZONE_SHARED)
        return;
    pthread_mutex_lock(&pool.lock);
    push_spare(&pool.ranges[zone_of(bo)][log2_ceil(bo->size)], bo);
    pthread_mutex_unlock(&pool.lock);
}

static bool take_cached(struct bo *bo, uint64_t size, enum bo_zone zone)
{
    pthread_mutex_lock(&pool.lock);
    bool found = pop_spare(&pool.objects[zone][log2_ceil(size)], bo);
    if (found)
        pool.cached_bytes -= size;
    pthread_mutex_unlock(&pool.lock);
    return found;
}

/* Reusing a small object saves four system calls, and pinning its pages again. */
static bool keep_cached(const struct bo *bo)
{
    if (!bo->owns_pages || bo->size > MAX_CACHED_OBJECT_BYTES)
        return false;

    pthread_mutex_lock(&pool.lock);
    bool kept = pool.cached_bytes + bo->size <= MAX_CACHE_BYTES &&
                push_spare(&pool.objects[zone_of(bo)][log2_ceil(bo->size)], bo);
    if (kept)
        pool.cached_bytes += bo->size;
    pthread_mutex_unlock(&pool.lock);
    return kept;
}

static bool adopt_pages(struct bo *bo, const struct i915_node *node, void *pages, uint64_t size,
                        enum bo_zone zone)
{
    struct drm_i915_gem_userptr userptr = {.user_ptr = (uintptr_t)pages, .user_size = size};
    uint64_t address =
        zone == BO_ZONE_SHARED ? shared_range(node, (uintptr_t)pages, size) : take_range(node, size, zone);

    if (!address)
        return false;
    *bo = (struct bo){.map = pages, .address = address, .size = size};
    if (drmIoctl(node->fd, DRM_IOCTL_I915_GEM_USERPTR, &userptr)) {
        return_range(bo);
        return false;
    }
    bo->node = node;
    bo->handle = userptr.handle;
    return true;
}

bool bo_create(struct bo *bo, const struct i915_node *node, size_t size, enum bo_zone zone)
{
    size = align_up(size, GEN_PAGE_BYTES);
    if (size <= MAX_CACHED_OBJECT_BYTES) {
        size = UINT64_C(1) << log2_ceil(size);
        if (take_cached(bo, size, zone))
            return true;
    }

    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    if (size >= HUGE_PAGE_BYTES)
        madvise(pages, size, MADV_HUGEPAGE);
    bo->owns_pages = adopt_pages(bo, node, pages, size, zone);
    if (!bo->owns_pages)
        munmap(pages, size);
    return bo->owns_pages;
}

bool bo_wrap(struct bo *bo, const struct i915_node *node, void *memory, size_t size)
{
    size_t lead = (uintptr_t)memory % GEN_PAGE_BYTES;

    if (!adopt_pages(bo, node, (char *)memory - lead, align_up(lead + size, GEN_PAGE_BYTES), BO_ZONE_DATA))
        return false;

    /* This makes i915 try to pin the pages now. Otherwise bad ones would fail a whole batch later. */
    struct drm_i915_gem_set_domain domain = {bo->handle, I915_GEM_DOMAIN_CPU, I915_GEM_DOMAIN_CPU};
    if (drmIoctl(node->fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain) == 0)
        return true;
    bo_destroy(bo);
    return false;
}

void bo_destroy(struct bo *bo)
{
    if (bo->node && !keep_cached(bo)) {
        drmCloseBufferHandle(bo->node->fd, bo->handle);
        if (bo->owns_pages)
            munmap(bo->map, bo->size);
        return_range(bo);
    }
    *bo = (struct bo){0};
}
