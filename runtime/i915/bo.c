#include "runtime/i915/bo.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <xf86drm.h>

#include "hw/commands.h"
#include "runtime/i915/forks.h"

enum { MAX_SPARE_BYTES = 256 << 20, HUGE_PAGE_BYTES = 2 << 20, SIZES_PER_DOUBLING = 8 };

/* A destroyed object that awaits reuse. That saves four system calls, and clearing and pinning its pages. */
struct spare {
    TAILQ_ENTRY(spare) by_age;
    LIST_ENTRY(spare) by_size;
    struct bo bo;
};

static struct {
    pthread_mutex_t lock;
    TAILQ_HEAD(, spare) oldest_first;
    LIST_HEAD(spare_list, spare) lists[BO_ZONE_COUNT][GEN_ADDRESS_BITS][SIZES_PER_DOUBLING];
    uint64_t bytes;
} spares = {.lock = PTHREAD_MUTEX_INITIALIZER, .oldest_first = TAILQ_HEAD_INITIALIZER(spares.oldest_first)};

static uint64_t size_step(uint64_t size)
{
    return (UINT64_C(1) << log2_floor(size)) / SIZES_PER_DOUBLING;
}

/* Few sizes are used, so that a spare is likely to fit. */
static uint64_t round_size(uint64_t size)
{
    size = align_up(size, GEN_PAGE_BYTES);
    return size > MAX_SPARE_BYTES ? size : align_up(size, size_step(size));
}

static struct spare_list *spares_like(uint64_t size, enum bo_zone zone)
{
    return &spares.lists[zone][log2_floor(size)][size / size_step(size) % SIZES_PER_DOUBLING];
}

static bool is_inherited(const struct bo *bo)
{
    return bo->generation != fork_generation;
}

/* A fork copies pinned pages at once, after waiting for the GPU, and i915 then has to pin them again. */
static bool is_left_out_of_forks(const struct bo *bo)
{
    return bo->zone == BO_ZONE_CODE || bo->zone == BO_ZONE_PRIVATE;
}

static void release(const struct bo *bo)
{
    if (bo->handle && !is_inherited(bo))
        drmCloseBufferHandle(bo->node->fd, bo->handle);
    if (bo->owns_pages && !(is_inherited(bo) && is_left_out_of_forks(bo)))
        munmap(bo->map, bo->size);
    if (bo->address)
        address_return(bo->address, bo->size);
}

static struct bo unlist_spare(struct spare *spare)
{
    struct bo bo = spare->bo;

    TAILQ_REMOVE(&spares.oldest_first, spare, by_age);
    LIST_REMOVE(spare, by_size);
    spares.bytes -= bo.size;
    free(spare);
    return bo;
}

static bool trim_spares(uint64_t limit)
{
    pthread_mutex_lock(&spares.lock);
    bool has_excess = spares.bytes > limit;
    while (spares.bytes > limit) {
        struct bo oldest = unlist_spare(TAILQ_FIRST(&spares.oldest_first));

        pthread_mutex_unlock(&spares.lock);
        release(&oldest);
        pthread_mutex_lock(&spares.lock);
    }
    pthread_mutex_unlock(&spares.lock);
    return has_excess;
}

bool bo_drop_spares(void)
{
    return trim_spares(0);
}

static void lock_spares(void)
{
    pthread_mutex_lock(&spares.lock);
}

static void unlock_spares(void)
{
    pthread_mutex_unlock(&spares.lock);
}

INNER_FORK_HANDLERS static void prepare_for_forks(void)
{
    pthread_atfork(lock_spares, unlock_spares, unlock_spares);
}

static bool take_spare(struct bo *bo, uint64_t size, enum bo_zone zone)
{
    if (size > MAX_SPARE_BYTES)
        return false;

    pthread_mutex_lock(&spares.lock);
    struct spare *spare = LIST_FIRST(spares_like(size, zone));
    bool is_found = spare;
    if (is_found)
        *bo = unlist_spare(spare);
    pthread_mutex_unlock(&spares.lock);
    if (!is_found || !is_inherited(bo))
        return is_found;
    release(bo);
    bo_drop_spares();
    return false;
}

static bool keep_spare(const struct bo *bo)
{
    if (!bo->owns_pages || bo->size > MAX_SPARE_BYTES || is_inherited(bo))
        return false;

    struct spare *spare = malloc(sizeof(*spare));
    if (!spare)
        return false;
    spare->bo = *bo;
    spare->bo.listed_in = 0;
    spare->bo.is_recycled = true;

    pthread_mutex_lock(&spares.lock);
    TAILQ_INSERT_TAIL(&spares.oldest_first, spare, by_age);
    LIST_INSERT_HEAD(spares_like(bo->size, bo->zone), spare, by_size);
    spares.bytes += bo->size;
    bool is_too_much = spares.bytes > MAX_SPARE_BYTES;
    pthread_mutex_unlock(&spares.lock);
    if (is_too_much)
        trim_spares(MAX_SPARE_BYTES);
    return true;
}

/* Gives the object its handle, if it got its pages and its address. */
static bool finish(struct bo *bo)
{
    struct drm_i915_gem_userptr userptr = {.user_ptr = (uintptr_t)bo->map, .user_size = bo->size};

    if (bo->map && bo->address && drmIoctl(bo->node->fd, DRM_IOCTL_I915_GEM_USERPTR, &userptr) == 0) {
        bo->handle = userptr.handle;
        return true;
    }
    release(bo);
    *bo = (struct bo){0};
    return false;
}

/* `wanted` is NULL for any place. */
static void map_pages(struct bo *bo, void *wanted)
{
    void *pages = mmap(wanted, bo->size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (wanted ? MAP_FIXED_NOREPLACE : 0), -1, 0);

    if (pages == MAP_FAILED)
        return;
    if (bo->size >= HUGE_PAGE_BYTES)
        madvise(pages, bo->size, MADV_HUGEPAGE);
    if (is_left_out_of_forks(bo))
        madvise(pages, bo->size, MADV_DONTFORK);
    bo->map = pages;
    bo->owns_pages = true;
}

static bool allocate(struct bo *bo, const struct i915_node *node, uint64_t size, enum bo_zone zone)
{
    *bo = (struct bo){.node = node, .generation = fork_generation, .zone = zone, .size = size};

    /* A GPU that cannot reach as high as Linux maps memory chooses the place of shared pages. */
    if (zone == BO_ZONE_SHARED && node->address_space_bytes > ADDRESS_RANGES_END) {
        map_pages(bo, NULL);
        bo->address = (uintptr_t)bo->map >= ADDRESS_RANGES_END ? (uintptr_t)bo->map : 0;
    } else {
        bo->address = address_take(node, size, zone);
        map_pages(bo, zone == BO_ZONE_SHARED ? (void *)bo->address : NULL);
    }
    return finish(bo);
}

bool bo_create(struct bo *bo, const struct i915_node *node, size_t size, enum bo_zone zone)
{
    size = round_size(size);
    return take_spare(bo, size, zone) || allocate(bo, node, size, zone) ||
           (bo_drop_spares() && allocate(bo, node, size, zone));
}

bool bo_wrap(struct bo *bo, const struct i915_node *node, void *memory, size_t size)
{
    size_t lead = (uintptr_t)memory % GEN_PAGE_BYTES;

    *bo = (struct bo){.node = node,
                      .generation = fork_generation,
                      .zone = BO_ZONE_DATA,
                      .map = (uint8_t *)memory - lead,
                      .size = align_up(lead + size, GEN_PAGE_BYTES)};
    bo->address = address_take(node, bo->size, bo->zone);
    if (!finish(bo))
        return false;

    /* This makes i915 try to pin the pages now. Otherwise bad ones would fail a whole batch later. */
    struct drm_i915_gem_set_domain domain = {bo->handle, I915_GEM_DOMAIN_CPU, I915_GEM_DOMAIN_CPU};
    if (drmIoctl(node->fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain) == 0)
        return true;
    bo_destroy(bo);
    return false;
}

bool bo_discard_pages(const struct bo *bo)
{
    return bo->size >= HUGE_PAGE_BYTES && madvise(bo->map, bo->size, MADV_DONTNEED) == 0;
}

void bo_destroy(struct bo *bo)
{
    if (bo->node && !keep_spare(bo))
        release(bo);
    *bo = (struct bo){0};
}
