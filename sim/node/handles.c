#include <stdlib.h>
#include <string.h>

#include "sim/node/node.h"

uint32_t handles_add(struct handles *handles, void *item)
{
    uint32_t index = handles->lowest_free;

    while (index < handles->capacity && handles->items[index])
        index++;
    if (index == handles->capacity) {
        handles->capacity = MAX(16, 2 * index);
        handles->items = sim_realloc(handles->items, handles->capacity * sizeof(void *));
        memset(handles->items + index, 0, (handles->capacity - index) * sizeof(void *));
    }
    handles->items[index] = item;
    handles->lowest_free = index + 1;
    return index + 1;
}

void *handles_get(const struct handles *handles, uint32_t handle)
{
    return handle - 1 < handles->capacity ? handles->items[handle - 1] : NULL;
}

void *handles_remove(struct handles *handles, uint32_t handle)
{
    void *item = handles_get(handles, handle);

    if (item) {
        handles->items[handle - 1] = NULL;
        handles->lowest_free = MIN(handles->lowest_free, handle - 1);
    }
    return item;
}

void handles_free(struct handles *handles, void (*release)(void *item))
{
    for (uint32_t i = 0; i < handles->capacity; i++)
        if (handles->items[i])
            release(handles->items[i]);
    free(handles->items);
}
