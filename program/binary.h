/* Program binaries: ELF64 files. docs/binary-format.md describes them. */
#pragma once

#include <cruller/program.h>

#include "support/arena.h"
#include "support/text.h"

/* What a kernel may ask of the driver. */
enum {
    PROGRAM_MAX_SURFACES = 240,
    PROGRAM_MAX_SAMPLERS = 320, /* As many as the arguments can be, and each literal. */
    PROGRAM_MAX_PAYLOAD_BYTES = 127 * 32,
    PROGRAM_MAX_FAR_BYTES = 16 << 20,
    PROGRAM_MAX_SCRATCH_BYTES = 2 << 20,
    PROGRAM_MAX_WORDS_BYTES = 512 << 20, /* Under a surface of words. */
};

static inline bool program_arg_is_buffer(const struct cruller_arg *arg)
{
    return arg->kind == CRULLER_ARG_GLOBAL || arg->kind == CRULLER_ARG_CONSTANT ||
           arg->kind == CRULLER_ARG_PIPE || arg->kind == CRULLER_ARG_QUEUE;
}

/* The result is on the heap; NULL when memory ran out. */
void *program_write(const struct cruller_program *program, size_t *size);

/* Whether it starts as a binary does, rather than as source text. */
bool program_is_binary(const void *binary, size_t size);

/* Checks all of the file, and copies what `program` needs into `arena`. Says in `log` why it refused. */
bool program_read(const void *binary, size_t size, struct arena *arena, struct cruller_program *program,
                  struct text *log);
