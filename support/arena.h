/* A bump allocator whose memory is freed all at once. Not thread-safe. */
#pragma once

#include <setjmp.h>
#include <stddef.h>

#include "support/util.h"

/* Zero-initialise, then set `out_of_memory`. Allocation never returns NULL: it jumps there instead. */
struct arena {
    struct arena_chunk *chunks;
    char *next, *end;
    jmp_buf *out_of_memory;
};

void *arena_alloc(struct arena *arena, size_t size); /* Zeroed, and aligned for any scalar. */
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
void arena_free(struct arena *arena);  /* Leaves it empty and ready for use. */
void arena_clear(struct arena *arena); /* The same, but it may keep some memory until arena_free. */

#define arena_new(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define arena_array(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))
