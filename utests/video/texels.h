/* Comparing what kernels and the host see of an image. */
#pragma once

#include "utests/runtime/helpers.h"

/* The kernel's view, in order of rows, as codes up to `largest`. On the heap. */
cl_ushort4 *sample_image(cl_command_queue queue, cl_mem image, unsigned largest);

/* The host's view, without gaps between rows. On the heap. */
uint8_t *read_whole_image(cl_command_queue queue, cl_mem image);

/* The only kernel of the source, for the queue's context. The caller releases it. */
cl_kernel build_kernel(cl_command_queue queue, const char *source);

void launch_over(cl_command_queue queue, cl_kernel kernel, cl_mem image); /* Does not wait. */

static inline size_t width_of(cl_mem image)
{
    return INFO(size_t, clGetImageInfo, image, CL_IMAGE_WIDTH);
}

static inline size_t height_of(cl_mem image)
{
    return INFO(size_t, clGetImageInfo, image, CL_IMAGE_HEIGHT);
}

static inline void assert_texel(cl_ushort4 texel, unsigned red, unsigned green, unsigned blue, unsigned alpha)
{
    const cl_ushort4 expected = {{red, green, blue, alpha}};

    if (memcmp(texel.s, expected.s, sizeof(texel.s)) != 0)
        ck_abort_msg("a texel is (%u, %u, %u, %u), not (%u, %u, %u, %u)", texel.s[0], texel.s[1], texel.s[2],
                     texel.s[3], red, green, blue, alpha);
}
