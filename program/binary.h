/* Program binaries: ELF64 files. docs/internals/binary-format.md describes them. */
#pragma once

#include <cruller/program.h>

#include "hw/commands.h"
#include "hw/isa.h"
#include "hw/messages.h"
#include "hw/state.h"
#include "support/arena.h"
#include "support/text.h"

/* What a kernel may ask of the driver. */
enum {
    PROGRAM_MAX_SURFACES = GEN_BINDING_TABLE_ENTRIES,
    PROGRAM_MAX_SAMPLERS = 320, /* As many as the arguments can be, and each literal. */
    PROGRAM_MAX_PAYLOAD_BYTES = (GEN_GRF_COUNT - 1) * GEN_GRF_BYTES,
    PROGRAM_MAX_FAR_BYTES = 16 << 20,
    PROGRAM_MAX_SCRATCH_BYTES = GEN_MAX_SCRATCH_BYTES,
    PROGRAM_MAX_SAMPLED_BYTES = GEN_MAX_TYPED_ELEMENTS * sizeof(uint32_t), /* Under a surface of dwords. */
    PROGRAM_MAX_VARIANTS = 256,
};

static inline bool program_arg_is_buffer(const struct cruller_arg *arg)
{
    return arg->kind == CRULLER_ARG_GLOBAL || arg->kind == CRULLER_ARG_CONSTANT ||
           arg->kind == CRULLER_ARG_PIPE || arg->kind == CRULLER_ARG_QUEUE;
}

static inline bool program_surface_is_sampled(const struct cruller_surface *surface)
{
    return surface->kind == CRULLER_SURFACE_ARG_WORDS || surface->kind == CRULLER_SURFACE_DATA_WORDS;
}

#define PROGRAM_ANY_INDEX UINT32_MAX

/* In its payload or among its far fields. */
bool program_reads_field(const struct cruller_kernel *code, enum cruller_field_kind kind, uint32_t index);

/* The index of the kernel of that name, or else the number of kernels. */
uint32_t program_find_kernel(const struct cruller_program *program, const char *name);

/* Gives `code` what all variants of `kernel` have in common. */
void program_share_interface(const struct cruller_kernel *kernel, struct cruller_kernel *code);

/* Number 0 is the general code, and variants count from 1. */
static inline struct cruller_kernel *program_code(struct cruller_kernel *kernel, uint32_t number)
{
    return number ? &kernel->variants[number - 1].code : kernel;
}

/* The result is on the heap; NULL when memory ran out. */
void *program_write(const struct cruller_program *program, size_t *size);

/* Whether it starts as a binary does, rather than as source text. */
bool program_is_binary(const void *binary, size_t size);

/* Of a binary that has been read. With its size, it tells it from others. */
uint64_t program_checksum(const void *binary);

/* Checks all of the file, and copies what `program` needs into `arena`. Says in `log` why it refused. */
bool program_read(const void *binary, size_t size, struct arena *arena, struct cruller_program *program,
                  struct text *log);
