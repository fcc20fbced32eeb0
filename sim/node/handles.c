/* After a fork, a number that one process closes is gone for the other too. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sim/node/node.h"

enum { MAX_HANDLES = 1 << 22 };

void handles_init(struct handles *handles)
{
    handles->creators = mmap(NULL, MAX_HANDLES * sizeof(pid_t), PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (handles->creators == MAP_FAILED)
        sim_stop("out of memory");
}

static void grow(struct handles *handles, uint32_t capacity)
{
    handles->items = sim_realloc(handles->items, capacity * sizeof(void *));
    handles->known_creators = sim_realloc(handles->known_creators, capacity * sizeof(pid_t));
    memset(handles->items + handles->capacity, 0, (capacity - handles->capacity) * sizeof(void *));
    handles->capacity = capacity;
}

uint32_t handles_add(struct handles *handles, void *item)
{
    uint32_t index = handles->lowest_free;

    while (!atomic_compare_exchange_strong(&handles->creators[index], &(pid_t){0}, node_process()))
        if (++index == MAX_HANDLES)
            sim_stop("more than %d handles are open", MAX_HANDLES);
    if (index >= handles->capacity)
        grow(handles, MAX(16, 2 * index));
    handles->items[index] = item;
    handles->known_creators[index] = node_process();
    handles->lowest_free = MIN(index + 1, MAX_HANDLES - 1);
    return index + 1;
}

void *handles_get(const struct handles *handles, uint32_t handle)
{
    uint32_t index = handle - 1;

    if (index >= handles->capacity || !handles->items[index])
        return NULL;
    return handles->creators[index] == handles->known_creators[index] ? handles->items[index] : NULL;
}

uint32_t handles_find(const struct handles *handles, const void *item)
{
    for (uint32_t handle = 1; handle <= handles->capacity; handle++)
        if (handles_get(handles, handle) == item)
            return handle;
    return 0;
}

void *handles_remove(struct handles *handles, uint32_t handle)
{
    void *item = handles_get(handles, handle);

    if (item) {
        handles->items[handle - 1] = NULL;
        handles->creators[handle - 1] = 0;
        handles->lowest_free = MIN(handles->lowest_free, handle - 1);
    }
    return item;
}

void handles_free(struct handles *handles, void (*release)(void *item))
{
    for (uint32_t i = 0; i < handles->capacity; i++)
        if (release && handles->items[i])
            release(handles->items[i]);
    free(handles->items);
    free(handles->known_creators);
    munmap((void *)handles->creators, MAX_HANDLES * sizeof(pid_t));
}
