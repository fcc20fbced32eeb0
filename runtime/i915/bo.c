/* Objects over pages of this process, and what all kinds have in common.
 *
 * An owned object that nobody holds becomes a spare, which the next request of its size and zone takes over.
 * That saves four system calls, and clearing and pinning its pages. Sizes are rounded to an eighth of their
 * power of two, so that a spare is likely to fit, and the oldest spares go when there are too many. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "runtime/i915/bo_kinds.h"

enum { MAX_SPARE_BYTES = 256 << 20, HUGE_PAGE_BYTES = 2 << 20, SIZES_PER_DOUBLING = 8 };

static struct {
    pthread_mutex_t lock;
    TAILQ_HEAD(, bo) oldest_first;
    LIST_HEAD(spare_list, bo) lists[BO_ZONE_COUNT][GEN_ADDRESS_BITS][SIZES_PER_DOUBLING];
    uint64_t bytes;
} spares = {.lock = PTHREAD_MUTEX_INITIALIZER, .oldest_first = TAILQ_HEAD_INITIALIZER(spares.oldest_first)};

static uint64_t size_step(uint64_t size)
{
    return (UINT64_C(1) << log2_floor(size)) / SIZES_PER_DOUBLING;
}

static uint64_t round_size(uint64_t size)
{
    size = align_up(size, GEN_PAGE_BYTES);
    return size > MAX_SPARE_BYTES ? size : align_up(size, size_step(size));
}

static struct spare_list *spares_like(uint64_t size, enum bo_zone zone)
{
    return &spares.lists[zone][log2_floor(size)][size / size_step(size) % SIZES_PER_DOUBLING];
}

/* A fork copies pinned pages at once, after waiting for the GPU, and i915 then has to pin them again. */
static bool is_left_out_of_forks(const struct bo *bo)
{
    return bo->zone == BO_ZONE_CODE || bo->zone == BO_ZONE_PRIVATE;
}

struct bo *bo_new(const struct i915_node *node, enum bo_kind kind, enum bo_zone zone, uint64_t size)
{
    struct bo *bo = malloc(sizeof(*bo));

    if (bo)
        *bo = (struct bo){.node = node,
                          .kind = kind,
                          .zone = zone,
                          .holds = 1,
                          .generation = fork_generation,
                          .size = size,
                          .dma_buf = -1};
    return bo;
}

void bo_free(struct bo *bo)
{
    bool is_map_gone = bo_is_inherited(bo) && is_left_out_of_forks(bo);

    if (bo->handle && !bo_is_inherited(bo))
        drmCloseBufferHandle(bo->node->fd, bo->handle);
    if (bo->map && bo->kind != BO_USER_POINTER && !is_map_gone)
        munmap(bo->map, bo->size);
    if (bo->dma_buf >= 0)
        close(bo->dma_buf);
    address_return(bo->node->addresses, bo->address, bo->size);
    free(bo->relocations.items);
    free(bo);
}

static void unlist_spare(struct bo *spare)
{
    TAILQ_REMOVE(&spares.oldest_first, spare, by_age);
    LIST_REMOVE(spare, by_size);
    spares.bytes -= spare->size;
}

static bool trim_spares(uint64_t limit)
{
    pthread_mutex_lock(&spares.lock);
    bool has_excess = spares.bytes > limit;
    while (spares.bytes > limit) {
        struct bo *oldest = TAILQ_FIRST(&spares.oldest_first);

        unlist_spare(oldest);
        pthread_mutex_unlock(&spares.lock);
        bo_free(oldest);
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

static struct bo *take_spare(uint64_t size, enum bo_zone zone)
{
    if (size > MAX_SPARE_BYTES)
        return NULL;

    pthread_mutex_lock(&spares.lock);
    struct bo *spare = LIST_FIRST(spares_like(size, zone));
    if (spare)
        unlist_spare(spare);
    pthread_mutex_unlock(&spares.lock);
    if (!spare || !bo_is_inherited(spare))
        return spare;
    bo_free(spare);
    bo_drop_spares();
    return NULL;
}

static void keep_spare(struct bo *bo)
{
    atomic_init(&bo->holds, 1);
    bo->is_recycled = true;
    bo->relocations.count = 0;

    pthread_mutex_lock(&spares.lock);
    TAILQ_INSERT_TAIL(&spares.oldest_first, bo, by_age);
    LIST_INSERT_HEAD(spares_like(bo->size, bo->zone), bo, by_size);
    spares.bytes += bo->size;
    bool is_too_much = spares.bytes > MAX_SPARE_BYTES;
    pthread_mutex_unlock(&spares.lock);
    if (is_too_much)
        trim_spares(MAX_SPARE_BYTES);
}

/* Gives the object its handle, if it got its pages and its address. Otherwise frees it. */
static struct bo *finish(struct bo *bo)
{
    struct drm_i915_gem_userptr userptr = {.user_ptr = (uintptr_t)bo->map, .user_size = bo->size};

    if (bo->map && bo->address && drmIoctl(bo->node->fd, DRM_IOCTL_I915_GEM_USERPTR, &userptr) == 0) {
        bo->handle = userptr.handle;
        return bo;
    }
    bo_free(bo);
    return NULL;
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
}

/* In a small address space the process may have memory of its own where the pool is free: its heap, if it is
 * not position-independent. Each attempt holds its range until the end and the next takes one twice as long,
 * so a few pass any obstacle. */
static void map_shared_pages(struct bo *bo)
{
    struct address_space *addresses = bo->node->addresses;
    uint64_t starts[GEN_ADDRESS_BITS], least = UINT64_C(1) << log2_ceil(bo->size);
    unsigned attempts = 0;

    while (!bo->map && (starts[attempts] = address_take(addresses, least << attempts, bo->zone)))
        map_pages(bo, (void *)starts[attempts++]);
    if (bo->map) {
        bo->address = starts[--attempts];
        for (uint64_t excess = least; excess < least << attempts; excess *= 2)
            address_return(addresses, bo->address + excess, excess);
    }
    for (unsigned i = 0; i < attempts; i++)
        address_return(addresses, starts[i], least << i);
}

static struct bo *allocate(const struct i915_node *node, uint64_t size, enum bo_zone zone)
{
    struct address_space *addresses = node->addresses;
    struct bo *bo = bo_new(node, BO_OWNED, zone, size);

    if (!bo)
        return NULL;

    /* A GPU that cannot reach as high as Linux maps memory chooses the place of shared pages. */
    if (zone == BO_ZONE_SHARED && addresses->reaches_host_addresses) {
        map_pages(bo, NULL);
        bo->address = (uintptr_t)bo->map >= addresses->data.end ? (uintptr_t)bo->map : 0;
    } else if (zone == BO_ZONE_SHARED) {
        map_shared_pages(bo);
    } else {
        bo->address = address_take(addresses, size, zone);
        map_pages(bo, NULL);
    }
    return finish(bo);
}

struct bo *bo_create(const struct i915_node *node, size_t size, enum bo_zone zone)
{
    size = round_size(size);

    struct bo *bo = take_spare(size, zone);
    if (!bo)
        bo = allocate(node, size, zone);
    if (!bo && bo_drop_spares())
        bo = allocate(node, size, zone);
    return bo;
}

struct bo *bo_wrap(const struct i915_node *node, void *memory, size_t size)
{
    size_t lead = (uintptr_t)memory % GEN_PAGE_BYTES;
    struct bo *bo = bo_new(node, BO_USER_POINTER, BO_ZONE_DATA, align_up(lead + size, GEN_PAGE_BYTES));

    if (!bo)
        return NULL;
    bo->map = (uint8_t *)memory - lead;
    bo->address = address_take(node->addresses, bo->size, bo->zone);
    if (!finish(bo))
        return NULL;

    /* This makes i915 try to pin the pages now. Otherwise bad ones would fail a whole batch later. */
    struct drm_i915_gem_set_domain domain = {bo->handle, I915_GEM_DOMAIN_CPU, I915_GEM_DOMAIN_CPU};
    if (drmIoctl(node->fd, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain) == 0)
        return bo;
    bo_free(bo);
    return NULL;
}

struct bo *bo_hold(struct bo *bo)
{
    atomic_fetch_add_explicit(&bo->holds, 1, memory_order_relaxed);
    return bo;
}

void bo_drop(struct bo *bo)
{
    if (!bo)
        return;
    if (bo->kind == BO_IMPORTED) {
        bo_drop_import(bo);
        return;
    }
    if (--bo->holds)
        return;
    if (bo->kind == BO_OWNED && bo->size <= MAX_SPARE_BYTES && !bo_is_inherited(bo))
        keep_spare(bo);
    else
        bo_free(bo);
}

bool bo_discard_pages(const struct bo *bo)
{
    return bo->size >= HUGE_PAGE_BYTES && madvise(bo->map, bo->size, MADV_DONTNEED) == 0;
}

/* Two objects share memory only if the application wraps pages that are in an object already. */
bool locations_overlap(struct location first, uint64_t first_size, struct location second,
                       uint64_t second_size)
{
    uint64_t first_start = first.offset, second_start = second.offset;

    if (first.bo != second.bo) {
        if (first.bo->kind == BO_IMPORTED || second.bo->kind == BO_IMPORTED)
            return false;
        first_start += (uintptr_t)first.bo->map;
        second_start += (uintptr_t)second.bo->map;
    }
    return first_start < second_start + second_size && second_start < first_start + first_size;
}
