#pragma once

#include "runtime/queue/context.h"

struct _cl_sampler {
    struct object object;
    cl_context context;
    struct property_list properties;
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    uint32_t bits; /* The same, as OpenCL C writes it. */
};

extern const struct object_class sampler_class;
