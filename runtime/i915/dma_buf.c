/* Imported buffer objects.
 *
 * Linux gives one file the same handle for every import of a dma-buf, and does not count them: the first
 * close ends them all. So a table finds the object of a handle, and one lock covers an import together with
 * its look-up, and the last drop together with its close. Sharing the object also gives the memory one GPU
 * address, which L3 needs to keep it coherent. */
#include <emmintrin.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <pthread.h>
#include <search.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "runtime/i915/bo_kinds.h"

enum { HOST_CACHE_LINE_BYTES = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *handle_table; /* A tree of tsearch. */

static void lock_table(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_table(void)
{
    pthread_mutex_unlock(&lock);
}

/* The lock of the address pools is taken under this one, so a fork must take this one first. */
MIDDLE_FORK_HANDLERS static void prepare_for_forks(void)
{
    pthread_atfork(lock_table, unlock_table, unlock_table);
}

/* A forked child has a file of its own, whose handles start anew. */
static uint64_t table_key(const struct bo *bo)
{
    return (uint64_t)bo->generation << 32 | bo->handle;
}

static int compare_handles(const void *first, const void *second)
{
    uint64_t a = table_key(first), b = table_key(second);

    return (a > b) - (a < b);
}

/* Takes over the handle. */
static struct bo *add_import(const struct i915_node *node, uint32_t handle, int dma_buf)
{
    off_t size = lseek(dma_buf, 0, SEEK_END);
    struct bo *bo = size > 0 ? bo_new(node, BO_IMPORTED, BO_ZONE_DATA, size) : NULL;

    if (!bo) {
        drmCloseBufferHandle(node->fd, handle);
        errno = size > 0 ? ENOMEM : EINVAL;
        return NULL;
    }
    bo->handle = handle;
    bo->address = address_take(node->addresses, bo->size, bo->zone);
    if (bo->address && tsearch(bo, &handle_table, compare_handles))
        return bo;
    bo_free(bo);
    errno = ENOMEM;
    return NULL;
}

struct bo *bo_import(const struct i915_node *node, int dma_buf)
{
    struct bo wanted = {.generation = fork_generation}, *bo = NULL;

    pthread_mutex_lock(&lock);
    if (drmPrimeFDToHandle(node->fd, dma_buf, &wanted.handle) == 0) {
        struct bo **known = tfind(&wanted, &handle_table, compare_handles);

        bo = known ? bo_hold(*known) : add_import(node, wanted.handle, dma_buf);
    }
    pthread_mutex_unlock(&lock);
    return bo;
}

void bo_drop_import(struct bo *bo)
{
    pthread_mutex_lock(&lock);
    if (--bo->holds == 0) {
        tdelete(bo, &handle_table, compare_handles);
        bo_free(bo);
    }
    pthread_mutex_unlock(&lock);
}

/* i915 maps only its own objects. The dma-buf maps any, but not for writing if it was exported read-only, as
 * Intel's media driver does. */
static uint8_t *map_pages(struct bo *bo)
{
    struct drm_i915_gem_mmap request = {.handle = bo->handle, .size = bo->size};

    if (drmIoctl(bo->node->fd, DRM_IOCTL_I915_GEM_MMAP, &request) == 0)
        return (uint8_t *)request.addr_ptr;

    void *pages = mmap(NULL, bo->size, PROT_READ | PROT_WRITE, MAP_SHARED, bo->dma_buf, 0);
    if (pages == MAP_FAILED && errno == EACCES) {
        bo->is_map_read_only = true;
        pages = mmap(NULL, bo->size, PROT_READ, MAP_SHARED, bo->dma_buf, 0);
    }
    return pages == MAP_FAILED ? NULL : pages;
}

/* Most imports are only ever used by the GPU, and so cost neither a map nor a descriptor. */
uint8_t *bo_map_for_reading(struct bo *bo)
{
    if (bo->kind != BO_IMPORTED)
        return bo->map;

    pthread_mutex_lock(&lock);
    if (!bo->map && !bo_is_inherited(bo)) {
        if (bo->dma_buf < 0)
            drmPrimeHandleToFD(bo->node->fd, bo->handle, DRM_CLOEXEC | DRM_RDWR, &bo->dma_buf);
        if (bo->dma_buf >= 0)
            bo->map = map_pages(bo);
    }

    uint8_t *map = bo->map;
    pthread_mutex_unlock(&lock);
    return map;
}

uint8_t *bo_map(struct bo *bo)
{
    uint8_t *map = bo_map_for_reading(bo);

    return map && !bo->is_map_read_only ? map : NULL;
}

static void synchronise(const struct bo *bo, uint64_t phase, enum access access)
{
    struct dma_buf_sync sync = {phase | (access == ACCESS_WRITE ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ)};

    drmIoctl(bo->dma_buf, DMA_BUF_IOCTL_SYNC, &sync);
}

static void invalidate_host_caches(const struct bo *bo, uint64_t offset, uint64_t size)
{
    for (uint64_t at = offset - offset % HOST_CACHE_LINE_BYTES; at < offset + size;
         at += HOST_CACHE_LINE_BYTES)
        _mm_clflush(bo->map + at);

    /* On Atoms a fence does not order clflush, but another clflush of the last line does. */
    _mm_clflush(bo->map + offset + size - 1);
    _mm_mfence();
}

void bo_begin_host_access(const struct bo *bo, enum access access, uint64_t offset, uint64_t size)
{
    if (bo->kind != BO_IMPORTED)
        return;
    synchronise(bo, DMA_BUF_SYNC_START, access);

    /* i915 invalidates only after writes that it was told of, and Vulkan drivers tell it of none. */
    if (!bo->node->chip->has_llc && size)
        invalidate_host_caches(bo, offset, size);
}

void bo_end_host_access(const struct bo *bo, enum access access)
{
    if (bo->kind == BO_IMPORTED)
        synchronise(bo, DMA_BUF_SYNC_END, access);
}
