/* An OpenCL device, reached through the ICD loader. */
#pragma once

#include <CL/cl.h>

#include "support/text.h"

struct device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    unsigned features; /* enum feature */
};

/* Opens the first device whose platform has `platform` in its name. What the driver reports of the context
 * goes to standard error. */
bool open_device(struct device *device, const char *platform, struct text *report);

/* As after a reset of the GPU. */
bool device_is_lost(const struct device *device);

void append_build_log(const struct device *device, cl_program program, struct text *report);
