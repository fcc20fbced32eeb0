/* Ranges come in powers of two, each size with its own list. Halves are not joined again: the smallest
 * address space is still eight times the memory. */
#include "runtime/i915/addresses.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/i915/forks.h"

#define DATA_BASE (2 * BO_CODE_BASE)

struct range {
    struct range *next;
    uint64_t address;
};

/* Code has one block of 4 GiB, and data as many as it needs. */
enum { BLOCK_ORDER = 32 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct zone {
    uint64_t next_block;
    struct range *unused[BLOCK_ORDER + 1];
} code_zone = {.next_block = BO_CODE_BASE}, data_zone = {.next_block = DATA_BASE};

static void lock_zones(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_zones(void)
{
    pthread_mutex_unlock(&lock);
}

INNER_FORK_HANDLERS static void prepare_for_forks(void)
{
    pthread_atfork(lock_zones, unlock_zones, unlock_zones);
}

/* Without memory for the note, the range is lost. */
static void push(struct range **list, uint64_t address)
{
    struct range *range = malloc(sizeof(*range));

    if (range) {
        *range = (struct range){*list, address};
        *list = range;
    }
}

static uint64_t pop(struct range **list)
{
    struct range *range = *list;
    uint64_t address = range->address;

    *list = range->next;
    free(range);
    return address;
}

static uint64_t take(struct zone *zone, unsigned order, uint64_t end)
{
    unsigned found = order;

    while (found < BLOCK_ORDER && !zone->unused[found])
        found++;

    uint64_t address = zone->next_block;
    if (zone->unused[found])
        address = pop(&zone->unused[found]);
    else if (address < end)
        zone->next_block += UINT64_C(1) << BLOCK_ORDER;
    else
        return 0;
    while (found-- > order)
        push(&zone->unused[found], address + (UINT64_C(1) << found));
    return address;
}

uint64_t address_take(const struct i915_node *node, uint64_t size, enum bo_zone zone)
{
    /* The last block is left out, so that nothing is fetched ahead from beyond the end. */
    uint64_t end = MIN(zone == BO_ZONE_CODE ? DATA_BASE : ADDRESS_RANGES_END,
                       node->address_space_bytes - (UINT64_C(1) << BLOCK_ORDER));

    if (log2_ceil(size) > BLOCK_ORDER)
        return 0;
    pthread_mutex_lock(&lock);
    uint64_t address = take(zone == BO_ZONE_CODE ? &code_zone : &data_zone, log2_ceil(size), end);
    pthread_mutex_unlock(&lock);
    return address;
}

void address_return(uint64_t address, uint64_t size)
{
    if (address >= ADDRESS_RANGES_END)
        return;
    pthread_mutex_lock(&lock);
    push(&(address < DATA_BASE ? &code_zone : &data_zone)->unused[log2_ceil(size)], address);
    pthread_mutex_unlock(&lock);
}
