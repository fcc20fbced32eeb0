#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 << 10, ALIGNMENT = 8 };

/* A poisoned gap after each object lets AddressSanitizer see overruns. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size)
enum { GAP_BYTES = 0 };
#endif

struct arena_chunk {
    struct arena_chunk *next;
    _Alignas(16) char data[];
};

static char *add_chunk(struct arena *arena, size_t size)
{
    struct arena_chunk *chunk = calloc(1, sizeof(*chunk) + size);

    if (!chunk)
        longjmp(*arena->out_of_memory, 1);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > CHUNK_BYTES / 4)
        return add_chunk(arena, MIN(size, SIZE_MAX / 4));

    size_t padded = align_up(size, ALIGNMENT) + GAP_BYTES;
    if (padded >= (size_t)(arena->end - arena->next)) {
        arena->next = add_chunk(arena, CHUNK_BYTES);
        arena->end = arena->next + CHUNK_BYTES;
        ASAN_POISON_MEMORY_REGION(arena->next, CHUNK_BYTES);
    }
    char *object = arena->next;
    arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(object, size);
    return object;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);

    return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);

    char *text = arena_alloc(arena, size);
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

void arena_clear(struct arena *arena)
{
    struct arena_chunk *chunk = arena->chunks;

    if (!chunk || chunk->next || !arena->end || GAP_BYTES) {
        arena_free(arena);
        return;
    }
    arena->next = memset(chunk->data, 0, arena->next - chunk->data);
}

void arena_free(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;

        arena->chunks = chunk->next;
        free(chunk);
    }
    arena->next = arena->end = NULL;
}
