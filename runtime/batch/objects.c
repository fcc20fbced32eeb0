#include "runtime/batch/objects.h"

#include <stdlib.h>
#include <string.h>

void object_list_free(struct object_list *list)
{
    free(list->items);
    free(list->places);
}

bool object_list_make_room(struct object_list *list, uint32_t handle)
{
    enum { MIN_CAPACITY = 64 };
    uint32_t capacity = MAX(2 * handle, MIN_CAPACITY);
    void *items = reallocarray(list->items, capacity, sizeof(*list->items));

    if (!items)
        return false;
    list->items = items;

    uint32_t *places = reallocarray(list->places, capacity, sizeof(*places));
    if (!places)
        return false;
    memset(places + list->capacity, 0, (capacity - list->capacity) * sizeof(*places));
    list->places = places;
    list->capacity = capacity;
    return true;
}
