/* The arguments of a kernel, as the command line gives them. `cruller run --help` has the syntax. */
#pragma once

#include <CL/cl.h>

#include "cli/gpu/array.h"

struct argument {
    const struct cruller_arg *parameter;
    bool is_given;

    struct array array;
    struct words numbers;
    const char *input, *output;
    bool has_type, is_ramp, is_printed, is_null, has_integer_texels;

    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;

    cl_mem mem;
    cl_sampler sampler;
};

/* One for each parameter. Files are read, and the sizes that they or the words imply are known. */
struct argument *parse_arguments(const struct cruller_kernel *kernel, const struct words *words);

/* Gives the buffers and images that still have no size one element for each work-item. */
void complete_argument(struct argument *argument, const size_t global_size[3]);

static inline bool is_memory(const struct cruller_arg *parameter)
{
    return parameter->kind == CRULLER_ARG_GLOBAL || parameter->kind == CRULLER_ARG_CONSTANT ||
           parameter->kind == CRULLER_ARG_IMAGE;
}
