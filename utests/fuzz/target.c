#include "utests/fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>

void fail_to_ensure(const char *condition)
{
    fprintf(stderr, "does not hold: %s\n", condition);
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    jmp_buf out_of_memory;
    struct arena arena = {.out_of_memory = &out_of_memory};
    struct text text = {0};

    if (setjmp(out_of_memory))
        fail_to_ensure("a small input needs little memory");

    uint8_t *copy = memcpy(malloc(size), data, size);
    fuzz(copy, size, &arena, &text);
    free(copy);
    text_free(&text);
    arena_free(&arena);
    return 0;
}
