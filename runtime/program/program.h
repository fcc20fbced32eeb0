#pragma once

#include <pthread.h>

#include "runtime/program/module.h"
#include "runtime/queue/context.h"

enum program_origin {
    PROGRAM_FROM_SOURCE,
    PROGRAM_FROM_SPIRV,
    PROGRAM_FROM_BITCODE,
    PROGRAM_FROM_BINARY,
    PROGRAM_FROM_LINK
};

struct _cl_program {
    struct object object;
    cl_context context;
    enum program_origin origin;
    struct text source; /* Or SPIR-V, or LLVM bitcode. */

    /* What it links: the inputs of clLinkProgram, or a binary that is not yet an executable. */
    struct module **parts;
    size_t part_count;

    pthread_mutex_t lock; /* For the rest. */
    cl_build_status build_status;
    struct text options, log;
    struct text constants; /* Build options for the specialisation constants that have been set. */
    struct module *module;
    unsigned kernel_count; /* While it has kernels, it cannot be built again. */
};

extern const struct object_class program_class;

/* NULL when memory ran out. */
cl_program program_new(cl_context context, enum program_origin origin, size_t max_parts);

/* The program's binary, held; NULL if it has none, or is being built. */
struct module *program_hold_module(cl_program program);

bool has_option(const char *options, const char *option); /* As a whole word. */
