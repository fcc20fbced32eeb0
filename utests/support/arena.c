#include "support/arena.h"

#include <string.h>

#include "utests/test.h"

static const size_t sizes[] = {1, 0, 3, 8, 16384, 16385, 5, 16000, 16000, 16000, 100000, 7};

static bool is_all(const char *bytes, size_t size, char value)
{
    while (size && bytes[size - 1] == value)
        size--;
    return size == 0;
}

static void fill(struct arena *arena, size_t count)
{
    char *objects[ARRAY_SIZE(sizes)];

    for (size_t i = 0; i < count; i++) {
        objects[i] = arena_alloc(arena, sizes[i]);
        ck_assert(objects[i] && (uintptr_t)objects[i] % _Alignof(double) == 0);
        ck_assert(is_all(objects[i], sizes[i], 0));
        memset(objects[i], (int)i + 1, sizes[i]);
    }
    for (size_t i = 0; i < count; i++)
        ck_assert(is_all(objects[i], sizes[i], (char)(i + 1)));
}

/* Clearing keeps a lone chunk, and frees several. */
TEST(objects_are_zeroed_aligned_and_apart_also_after_clearing)
{
    struct arena arena = {0};

    for (size_t count = 0; count <= ARRAY_SIZE(sizes); count++) {
        fill(&arena, count);
        arena_clear(&arena);
    }
    arena_free(&arena);
    fill(&arena, ARRAY_SIZE(sizes));
    arena_free(&arena);
}

TEST(strings_end_where_they_should)
{
    struct arena arena = {0};

    ck_assert_str_eq(arena_strndup(&arena, "abcdef", 3), "abc");
    ck_assert_str_eq(arena_strdup(&arena, ""), "");
    ck_assert_str_eq(arena_printf(&arena, "%s-%d", "a", 12), "a-12");
    ck_assert_uint_eq(strlen(arena_printf(&arena, "%70000d", 1)), 70000);
    ck_assert_mem_eq(arena_copy(&arena, "a\0b", 3), "a\0b", 3);
    arena_free(&arena);
}

#ifndef __SANITIZE_ADDRESS__ /* It ends the process at such a request. */
TEST(a_lack_of_memory_jumps)
{
    static jmp_buf out_of_memory;
    static struct arena arena = {.out_of_memory = &out_of_memory};

    if (!setjmp(out_of_memory)) {
        arena_alloc(&arena, SIZE_MAX);
        ck_abort_msg("it returned");
    }
    ck_assert_ptr_null(arena.chunks);
}
#endif
