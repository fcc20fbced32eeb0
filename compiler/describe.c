/* The description of a program binary, for users of the library. */
#include <cruller/compiler.h>
#include <stdlib.h>

#include "program/binary.h"

/* Callers index arrays of these, so a new member must come out of `reserved`. */
_Static_assert(sizeof(struct cruller_arg) == 64, "its size is part of the ABI");
_Static_assert(sizeof(struct cruller_kernel) == 280, "its size is part of the ABI");

struct description {
    struct cruller_program program; /* First, since its address is that of the whole. */
    struct arena arena;
};

static enum cruller_status read_binary(struct description *description, const void *binary, size_t size,
                                       struct text *log)
{
    jmp_buf out_of_memory;

    description->arena.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory))
        return CRULLER_OUT_OF_MEMORY;
    return program_read(binary, size, &description->arena, &description->program, log) ? CRULLER_OK
                                                                                       : CRULLER_BAD_PROGRAM;
}

enum cruller_status cruller_describe(const void *binary, size_t size, const struct cruller_program **program,
                                     char **log)
{
    struct description *description = calloc(1, sizeof(*description));
    struct text complaints = {0};
    enum cruller_status status =
        description ? read_binary(description, binary, size, &complaints) : CRULLER_OUT_OF_MEMORY;

    *program = (struct cruller_program *)description;
    if (status != CRULLER_OK) {
        cruller_program_free(*program);
        *program = NULL;
    }
    if (log)
        *log = complaints.data;
    else
        text_free(&complaints);
    return status;
}

void cruller_program_free(const struct cruller_program *program)
{
    struct description *description = (struct description *)program;

    if (description)
        arena_free(&description->arena);
    free(description);
}
