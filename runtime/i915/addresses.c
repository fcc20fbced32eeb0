/* A buddy allocator for each pool. A request is rounded up to a power of two, and takes the smallest free
 * range that holds it; the halves that it does not need become free ranges. A returned range goes on the
 * stack of its size as it is, since that size is likely to be wanted again. Buddies are joined only when a
 * request finds no range. */
#include "runtime/i915/addresses.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/i915/forks.h"

#define MIB (UINT64_C(1) << 20)
#define GIB (UINT64_C(1) << 30)

/* Linux maps memory far above this, yet below the addresses that i915 wants sign-extended. */
#define POOLS_END (UINT64_C(1) << 44)

/* The first that fits applies. Where there is room, a pointer that was cut to 32 bits reaches no object. */
static const struct layout {
    uint64_t least_space;
    uint64_t code_start, data_start;
    uint64_t unused_tail; /* Nothing must be fetched ahead from beyond the end. */
} layouts[] = {
    {.least_space = 64 * GIB, .code_start = 4 * GIB, .data_start = 8 * GIB, .unused_tail = 4 * GIB},
    {.least_space = 0, .code_start = 16 * MIB, .data_start = 256 * MIB, .unused_tail = MIB},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_pools(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_pools(void)
{
    pthread_mutex_unlock(&lock);
}

INNER_FORK_HANDLERS static void prepare_for_forks(void)
{
    pthread_atfork(lock_pools, unlock_pools, unlock_pools);
}

/* Without memory for the note, the range is lost. */
static void push(struct range_stack *stack, uint64_t address)
{
    if (stack->count == stack->capacity) {
        size_t capacity = MAX(2 * stack->capacity, 4);
        uint64_t *addresses = reallocarray(stack->addresses, capacity, sizeof(*addresses));

        if (!addresses)
            return;
        stack->addresses = addresses;
        stack->capacity = capacity;
    }
    stack->addresses[stack->count++] = address;
}

static void pool_init(struct address_pool *pool, uint64_t start, uint64_t end)
{
    *pool = (struct address_pool){.start = start, .end = end};
    for (uint64_t address = start; address < end;) {
        unsigned alignment_order = __builtin_ctzll(address);
        unsigned order = MIN(alignment_order, log2_floor(end - address));

        push(&pool->free[order], address);
        address += UINT64_C(1) << order;
    }
}

void address_space_init(struct address_space *space, uint64_t bytes)
{
    const struct layout *layout = layouts;

    while (bytes < layout->least_space)
        layout++;
    pool_init(&space->code, layout->code_start, layout->data_start);
    pool_init(&space->data, layout->data_start, MIN(bytes - layout->unused_tail, POOLS_END));
    space->reaches_host_addresses = bytes > POOLS_END;
}

void address_space_destroy(struct address_space *space)
{
    for (unsigned order = 0; order < GEN_ADDRESS_BITS; order++) {
        free(space->code.free[order].addresses);
        free(space->data.free[order].addresses);
    }
}

static int compare_addresses(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;

    return (a > b) - (a < b);
}

static void join_buddies(struct address_pool *pool, unsigned order)
{
    struct range_stack *stack = &pool->free[order];
    uint64_t size = UINT64_C(1) << order;
    size_t kept = 0;

    if (stack->count < 2)
        return;
    qsort(stack->addresses, stack->count, sizeof(*stack->addresses), compare_addresses);
    for (size_t i = 0; i < stack->count; i++) {
        uint64_t address = stack->addresses[i];

        if (kept && stack->addresses[kept - 1] == (address ^ size)) {
            kept--;
            push(&pool->free[order + 1], address - size);
        } else {
            stack->addresses[kept++] = address;
        }
    }
    stack->count = kept;
}

static uint64_t take(struct address_pool *pool, unsigned order)
{
    unsigned found = order;

    while (found < GEN_ADDRESS_BITS && !pool->free[found].count)
        found++;
    if (found >= GEN_ADDRESS_BITS)
        return 0;

    struct range_stack *stack = &pool->free[found];
    uint64_t address = stack->addresses[--stack->count];
    for (unsigned half = order; half < found; half++)
        push(&pool->free[half], address + (UINT64_C(1) << half));
    return address;
}

uint64_t address_take(struct address_space *space, uint64_t size, enum bo_zone zone)
{
    struct address_pool *pool = zone == BO_ZONE_CODE ? &space->code : &space->data;
    unsigned order = log2_ceil(size);

    pthread_mutex_lock(&lock);
    uint64_t address = take(pool, order);
    if (!address && order < GEN_ADDRESS_BITS) {
        for (unsigned smaller = 0; smaller < order; smaller++)
            join_buddies(pool, smaller);
        address = take(pool, order);
    }
    pthread_mutex_unlock(&lock);
    return address;
}

void address_return(struct address_space *space, uint64_t address, uint64_t size)
{
    struct address_pool *pool = address < space->code.end ? &space->code : &space->data;

    if (address < pool->start || address >= pool->end)
        return;
    pthread_mutex_lock(&lock);
    push(&pool->free[log2_ceil(size)], address);
    pthread_mutex_unlock(&lock);
}
