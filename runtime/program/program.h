#pragma once

#include <pthread.h>

#include "runtime/platform/context.h"
#include "runtime/program/executable.h"

struct _cl_program {
    struct object object;
    cl_context context;
    bool has_source;
    struct text source;

    pthread_mutex_t lock; /* For the rest. */
    cl_build_status build_status;
    struct text options, log;
    struct executable *executable;
    unsigned kernel_count; /* While it has kernels, it cannot be built again. */
};

extern const struct object_class program_class;

typedef void(CL_CALLBACK *program_notify)(cl_program program, void *user_data);
