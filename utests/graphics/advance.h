/* One step that OpenCL, Vulkan and GL each take on shared dwords. The result shows every step and their
 * order. */
#pragma once

#include "utests/runtime/helpers.h"

static inline cl_uint advanced(cl_uint value, size_t x, cl_uint k)
{
    return value * 3 + x + k;
}

/* Rows of `width` dwords, with no gaps. */
void advance_on_host(cl_uint *dwords, size_t count, size_t width, cl_uint k);

/* Enqueues the step on a buffer, or on an image of R32UI. */
void advance_in_opencl(cl_mem mem, cl_uint k);

void *new_noise(size_t size, unsigned seed); /* On the heap. */

void image_region(cl_mem image, size_t region[3]);
void expect_contents(cl_mem mem, const void *bytes); /* As OpenCL reads it, with no gaps. */
void write_contents(cl_mem mem, const void *bytes);  /* Does not wait. */
unsigned count_descriptors(void);
