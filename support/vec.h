/* Growable arrays in an arena. Zero-initialise. Growing moves the items. */
#pragma once

#include <string.h>

#include "support/arena.h"

#define VEC(type)                 \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

static inline void *vec_grow(struct arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    uint32_t count = *capacity;

    *capacity = count ? count * 2 : 4;
    void *grown = arena_alloc(arena, *capacity * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

#define vec_push(arena, vec, ...)                                                              \
    do {                                                                                       \
        __auto_type vec_ = vec;                                                                \
        __typeof__(*vec_->items) item_ = __VA_ARGS__;                                          \
        if (vec_->count == vec_->capacity)                                                     \
            vec_->items = vec_grow(arena, vec_->items, &vec_->capacity, sizeof(*vec_->items)); \
        vec_->items[vec_->count++] = item_;                                                    \
    } while (0)

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])

/* `item` points to each item in turn. The vector must not grow meanwhile. */
#define vec_foreach(item, vec) \
    for (__auto_type item = (vec)->items; item && item < (vec)->items + (vec)->count; item++)
