/* The objects that a launch can reach, and which of them it may write. */
#pragma once

#include "runtime/program/kernel.h"

/* The room that kernel_use_objects needs, both in the launch and among what its work holds. */
size_t kernel_max_objects(const struct _cl_kernel *kernel);

/* Lists them in the work's launch, and has the work hold them. Fails if one is not acquired. */
cl_int kernel_use_objects(const struct _cl_kernel *kernel, struct work *work,
                          const struct launch_buffers *buffers);
